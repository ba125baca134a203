#include <shoal/ecs/snapshot.hpp>

#include "ecs/image.hpp"

namespace shoal {

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

Status Snapshot::capture(World& world) {
    const bool was_empty = empty();
    // Held here meanwhile, so that a copy that throws leaves no snapshot and not half of one.
    std::unique_ptr<detail::Image> image = was_empty ? std::make_unique<detail::Image>() : std::move(image_);
    Status captured = detail::capture(world, *image, nullptr);
    if (captured || !was_empty) image_ = std::move(image);
    return captured;
}

void Snapshot::restore(World& world) const {
    SHOAL_REQUIRE(!empty(), "cannot restore a Snapshot that has captured nothing");
    detail::restore(*image_, world);
}

std::size_t Snapshot::bytes() const { return image_ ? image_->bytes : 0; }

History::History(World& world, const HistoryOptions& options) : world_(world), options_(options) {
    SHOAL_REQUIRE(options.max_snapshots >= 1, "HistoryOptions::max_snapshots is 0; it must be at least 1");
}

History::~History() = default;

Status History::record(std::uint64_t tick) {
    const std::size_t earlier = std::ranges::lower_bound(ticks_, tick) - ticks_.begin();
    if (!spare_) spare_ = std::make_unique<detail::Image>();
    Status captured = detail::capture(world_, *spare_, earlier > 0 ? images_[earlier - 1].get() : nullptr);
    if (!captured) return captured;

    ticks_.resize(earlier + 1);
    images_.resize(earlier + 1);
    ticks_.back() = tick;
    std::swap(images_.back(), spare_);
    while (images_.size() > 1 && (images_.size() > options_.max_snapshots || bytes() > options_.max_bytes)) {
        forget_before(ticks_[1]);
    }
    return {};
}

std::optional<std::uint64_t> History::latest_until(std::uint64_t tick) const {
    const auto later = std::ranges::upper_bound(ticks_, tick);
    return later == ticks_.begin() ? std::nullopt : std::optional(later[-1]);
}

std::optional<std::uint64_t> History::restore(std::uint64_t tick) {
    const std::size_t until = std::ranges::upper_bound(ticks_, tick) - ticks_.begin();
    if (until == 0) return std::nullopt;
    detail::restore(*images_[until - 1], world_);
    return ticks_[until - 1];
}

void History::forget_before(std::uint64_t tick) {
    const std::ptrdiff_t count = std::ranges::lower_bound(ticks_, tick) - ticks_.begin();
    if (count > 0) spare_ = std::move(images_.front());
    images_.erase(images_.begin(), images_.begin() + count);
    ticks_.erase(ticks_.begin(), ticks_.begin() + count);
}

void History::clear() {
    ticks_.clear();
    images_.clear();
}

void History::forget_after(std::uint64_t tick) {
    ticks_.erase(std::ranges::upper_bound(ticks_, tick), ticks_.end());
    images_.resize(ticks_.size());
}

std::size_t History::bytes() const {
    std::size_t total = 0;
    for (const std::unique_ptr<detail::Image>& image : images_) {
        total += image == images_.front() ? image->bytes : image->own_bytes;
    }
    return total;
}

Result<std::vector<Entity>> copy_entities(const World& from, std::span<const Entity> entities, World& to,
                                          const CopyOptions& options) {
    return detail::Inside::editor(to).copy_from(detail::Inside::storage(from), entities, options.cleanup_components);
}

}  // namespace shoal
