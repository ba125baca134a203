#include "physics/events/collider_chunks.hpp"

#include "physics/validation.hpp"

namespace shoal::detail {

void ColliderChunks::update(const StepContext& context) {
    resize_uninitialized(entries_, 0);
    row_count_ = 0;
    const Collider* last_valid = nullptr;
    ShapeCache* shapes = nullptr;
    lister_([&](const ColliderRows& rows) {
        Entry& entry = *entries_.extend(1);
        static_cast<ColliderRows&>(entry) = rows;
        entry.chunk.first = std::exchange(row_count_, row_count_ + rows.chunk.size());
        std::ranges::copy(rows.chunk.mask, entry.mask.begin());
        entry.valid = rows.collider == last_valid || check_sizes(*rows.collider);
        if (entry.valid) last_valid = rows.collider;
        entry.prepared = nullptr;
        if (!needs_preparing(rows.collider->shape)) return;
        shapes = &world_.cache<ShapeCache>();
        entry.prepared = shapes->find(rows.chunk.entities.front(), rows.collider->shape, context);
        entry.valid &= entry.prepared != nullptr;
    });
    if (shapes) shapes->drop_expired();
    // The query's own masks last only as long as each visit.
    for (Entry& entry : std::span(entries_.data(), entries_.size())) {
        entry.chunk.mask = std::span(entry.mask).first(entry.chunk.mask.size());
    }
}

std::optional<ColliderChunks::Placed> ColliderChunks::place(const Entry& entry, std::size_t row,
                                                            const StepContext& context) const {
    vec3 velocity = entry.collider->swept && entry.velocities ? entry.velocities[row].value : vec3(0);
    if (!entry.valid || !entry.chunk.matches(row) || !within_limit(velocity)) return std::nullopt;
    if (context.planar) velocity.z = 0;

    const Entity entity = entry.chunk.entities[row];
    WorldFrame frame;
    if (entry.positions && !entry.parents) {
        frame.pose.position = entry.positions[row].value;
        if (entry.rotations) frame.pose.rotation = entry.rotations[row].value;
        if (entry.scales) frame.pose.scale = entry.scales[row].value;
    } else {
        frame = poses_.world_frame(entity);
    }
    const std::optional<Proxy> proxy = Proxy::of(entity, *entry.collider, entry.keys ? &entry.keys[row] : nullptr,
                                                 frame, entry.prepared, context.planar);
    if (!proxy) return std::nullopt;
    return Placed{*proxy, velocity * context.dt};
}

void ColliderChunks::in_parallel(JobSystem& jobs, std::size_t rows_a_batch,
                                 FunctionRef<void(const Entry&)> visit) const {
    const std::size_t batch = entries_.size() * rows_a_batch / (row_count_ + 1) + 1;
    jobs.parallel_for(entries_.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) visit(entries_[i]);
    });
}

}  // namespace shoal::detail
