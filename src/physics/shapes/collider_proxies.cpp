#include "physics/shapes/collider_proxies.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// The key of a row that does not match the query. It sorts last, where such rows are cut off.
constexpr std::uint64_t unmatched_key = UINT64_MAX;

}  // namespace

void declare_collider_reads(ParameterContext binding) {
    std::vector<DataAccess>& uses = binding.needs.access.uses;
    binding.declare(collider_query<>(binding.world));
    uses.push_back(singleton_use<const PhysicsSettings>());
    uses.push_back(singleton_use<const SimdTarget>());
    uses.push_back(singleton_use<const Time>());
}

void ColliderChunks::update(const StepContext& context, bool layered) {
    resize_uninitialized(entries_, 0);
    row_count_ = 0;
    colliders_.clear();
    meshes_.drop_expired();
    const Collider* last_valid = nullptr;
    lister_([&](const ColliderRows& rows) {
        if (layered && rows.collider->layers == 0) return;
        const auto shared_value = [&](const TypeInfo& type) {
            const untyped::ArchetypeView archetype = untyped::archetype_of(world_, rows.chunk.entities.front());
            return archetype.shared_value(type);
        };
        if (colliders_.empty() || colliders_.back().get() != rows.collider)
            colliders_.push_back(shared_value(type_info<Collider>));
        Entry& entry = *entries_.extend(1);
        static_cast<ColliderRows&>(entry) = rows;
        entry.chunk.first = std::exchange(row_count_, row_count_ + rows.chunk.size());
        std::ranges::copy(rows.chunk.mask, entry.mask.begin());
        entry.valid = rows.collider == last_valid || check_sizes(*rows.collider);
        if (entry.valid) last_valid = rows.collider;
        entry.triangles = nullptr;
        if (rows.collider->shape != Shape::mesh) return;
        if (rows.mesh)
            entry.triangles = meshes_.find(shared_value(type_info<CollisionMesh>), context.jobs, context.simd);
        entry.valid &= entry.triangles != nullptr;
    });
    // The query's own masks last only as long as each visit.
    for (Entry& entry : std::span(entries_.data(), entries_.size())) {
        entry.chunk.mask = std::span(entry.mask).first(entry.chunk.mask.size());
    }
}

Proxy ColliderChunks::make_proxy(const Entry& entry, std::size_t row, const StepContext& context) const {
    const Entity entity = entry.chunk.entities[row];
    EntityPose pose;
    if (entry.positions) pose.position = entry.positions[row].value;
    if (entry.rotations) pose.rotation = entry.rotations[row].value;
    if (entry.scales) pose.scale = entry.scales[row].value;
    const Entity root = entry.parents ? poses_.to_world(entity, pose) : entity;
    const std::uint64_t key = key_of(entity, entry.keys ? &entry.keys[row] : nullptr);
    vec3 velocity = entry.collider->swept && entry.velocities ? entry.velocities[row].value : vec3(0);
    if (!entry.valid || !is_valid(pose) || !within_limit(velocity)) {
        return {WorldShape::sphere(vec3(0), 0), nullptr, key, entity, root, vec3(0)};
    }
    pose.rotation = normalized_rotation(pose.rotation);
    if (context.planar) velocity.z = 0;
    return {WorldShape::of(*entry.collider, pose, entry.triangles, context.planar),
            entry.collider,
            key,
            entity,
            root,
            velocity * context.dt};
}

void ColliderChunks::in_parallel(JobSystem& jobs, std::size_t rows_a_batch,
                                 FunctionRef<void(const Entry&)> visit) const {
    const std::size_t batch = entries_.size() * rows_a_batch / (row_count_ + 1) + 1;
    jobs.parallel_for(entries_.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) visit(entries_[i]);
    });
}

void ProxyList::update(const ColliderChunks& chunks, const StepContext& context,
                       FunctionRef<void(std::size_t, Proxy&)> placed) {
    const std::span<const ColliderChunks::Entry> entries = chunks.entries();
    std::span<Source> sources = resize_uninitialized(sources_, chunks.row_count());
    chunks.in_parallel(context.jobs, 8192, [&](const ColliderChunks::Entry& entry) {
        for (std::uint32_t row = 0; row < entry.chunk.size(); ++row) {
            const std::uint64_t key = key_of(entry.chunk.entities[row], entry.keys ? &entry.keys[row] : nullptr);
            sources[entry.chunk.first + row] = {entry.chunk.matches(row) ? key : unmatched_key,
                                                static_cast<std::uint32_t>(&entry - entries.data()), row};
        }
    });
    radix_sort(sources, spare_, context.jobs, [](const Source& source) { return source.key; });
    while (!sources.empty() && sources.back().key == unmatched_key) sources = sources.first(sources.size() - 1);

    const std::span<Proxy> proxies = resize_uninitialized(proxies_, sources.size());
    context.jobs.parallel_for(sources.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            proxies[i] = chunks.make_proxy(entries[sources[i].entry], sources[i].row, context);
            placed(i, proxies[i]);
        }
    });
}

}  // namespace shoal::detail
