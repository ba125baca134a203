#include <shoal/ecs/snapshot.hpp>

#include "ecs/snapshots/snapshot_data.hpp"

namespace shoal {

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

Status Snapshot::capture(World& world) {
    const bool was_empty = empty();
    // The data is moved out during the capture, so that a copy that throws leaves an empty snapshot and not half of
    // one.
    std::unique_ptr<detail::SnapshotData> data =
        was_empty ? std::make_unique<detail::SnapshotData>() : std::move(data_);
    Status captured = detail::capture(world, *data, nullptr);
    if (captured || !was_empty) data_ = std::move(data);
    return captured;
}

void Snapshot::restore(World& world) const {
    SHOAL_REQUIRE(!empty(), "cannot restore a Snapshot that has captured nothing");
    detail::restore(*data_, world, false);
}

std::size_t Snapshot::bytes() const { return data_ ? data_->bytes : 0; }

Result<std::vector<Entity>> copy_entities(const World& from, std::span<const Entity> entities, World& to,
                                          const CopyOptions& options) {
    return detail::WorldInternals::structural_changes(to).copy_from(detail::WorldInternals::storage(from), entities,
                                                                    options.cleanup_components);
}

}  // namespace shoal
