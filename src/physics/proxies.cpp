#include "physics/proxies.hpp"

#include <shoal/ecs/untyped.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

template <class T>
T value_or_default(const T* value) {
    return value ? *value : T();
}

/// The key of a row that does not match the query. It sorts last, where such rows are cut off.
constexpr std::uint64_t switched_off = UINT64_MAX;

}  // namespace

void declare_collider_reads(Binding binding) {
    std::vector<Use>& uses = binding.needs.access.uses;
    binding.declare(collider_query<>(binding.world));
    uses.push_back(singleton_use<const PhysicsSettings>());
    uses.push_back(singleton_use<const SimdTarget>());
    uses.push_back(singleton_use<const Time>());
}

Ambience::Ambience(const World& world)
    : jobs(world.jobs()),
      simd(value_or_default(world.try_singleton<SimdTarget>())),
      dt(value_or_default(world.try_singleton<Time>()).dt),
      planar(value_or_default(world.try_singleton<PhysicsSettings>()).planar) {}

Ancestry::Ancestry(const World& world)
    : parents_(world.lookup<Parent>()),
      positions_(world.lookup<Position>()),
      rotations_(world.lookup<Rotation>()),
      scales_(world.lookup<Scale>()) {}

Stance Ancestry::own_stance(Entity entity) const {
    return {value_or_default(positions_.try_get(entity)).value, value_or_default(rotations_.try_get(entity)).value,
            value_or_default(scales_.try_get(entity)).value};
}

Stance Ancestry::world_stance(Entity entity) const {
    Stance stance = own_stance(entity);
    lift(entity, stance);
    return stance;
}

Entity Ancestry::lift(Entity entity, Stance& stance) const {
    for (const Parent* link = parents_.try_get(entity); link && link->entity; link = parents_.try_get(entity)) {
        entity = link->entity;
        const Stance above = own_stance(entity);
        stance = {above.position + above.rotation * (above.scale * stance.position), above.rotation * stance.rotation,
                  above.scale * stance.scale};
    }
    return entity;
}

void ColliderChunks::update(const Ambience& ambience, bool layered) {
    sized(entries_, 0);
    row_count_ = 0;
    colliders_.clear();
    meshes_.drop_expired();
    const Collider* last_valid = nullptr;
    lister_([&](const ColliderRows& rows) {
        if (layered && rows.collider->layers == 0) return;
        const auto shared_value = [&](const TypeInfo& type) -> const SharedValue& {
            const untyped::ArchetypeView archetype = untyped::archetype_of(world_, rows.chunk.entities.front());
            return archetype.shared_value(archetype.column_of(type).value());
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
            entry.triangles = meshes_.find(shared_value(type_info<CollisionMesh>), ambience.jobs, ambience.simd);
        entry.valid &= entry.triangles != nullptr;
    });
    // The query's own masks last only as long as each visit.
    for (Entry& entry : std::span(entries_.data(), entries_.size())) {
        entry.chunk.mask = std::span(entry.mask).first(entry.chunk.mask.size());
    }
}

Proxy ColliderChunks::place(const Entry& entry, std::size_t row, const Ambience& ambience) const {
    const Entity entity = entry.chunk.entities[row];
    Stance stance;
    if (entry.positions) stance.position = entry.positions[row].value;
    if (entry.rotations) stance.rotation = entry.rotations[row].value;
    if (entry.scales) stance.scale = entry.scales[row].value;
    const Entity root = entry.parents ? ancestry_.lift(entity, stance) : entity;
    const std::uint64_t key = key_of(entity, entry.keys ? &entry.keys[row] : nullptr);
    vec3 velocity = entry.collider->swept && entry.velocities ? entry.velocities[row].value : vec3(0);
    if (!entry.valid || !is_sound(stance) || !within_limit(velocity)) {
        return {Solid::ball(vec3(0), 0), nullptr, key, entity, root, vec3(0)};
    }
    stance.rotation = unit(stance.rotation);
    if (ambience.planar) velocity.z = 0;
    return {Solid::of(*entry.collider, stance, entry.triangles, ambience.planar),
            entry.collider,
            key,
            entity,
            root,
            velocity * ambience.dt};
}

void ColliderChunks::in_parallel(JobSystem& jobs, std::size_t rows_a_batch,
                                 FunctionRef<void(const Entry&)> visit) const {
    const std::size_t batch = entries_.size() * rows_a_batch / (row_count_ + 1) + 1;
    jobs.parallel_for(entries_.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) visit(entries_[i]);
    });
}

void ProxyList::update(const ColliderChunks& chunks, const Ambience& ambience,
                       FunctionRef<void(std::size_t, Proxy&)> placed) {
    const std::span<const ColliderChunks::Entry> entries = chunks.entries();
    std::span<Source> sources = sized(sources_, chunks.row_count());
    chunks.in_parallel(ambience.jobs, 8192, [&](const ColliderChunks::Entry& entry) {
        for (std::uint32_t row = 0; row < entry.chunk.size(); ++row) {
            const std::uint64_t key = key_of(entry.chunk.entities[row], entry.keys ? &entry.keys[row] : nullptr);
            sources[entry.chunk.first + row] = {entry.chunk.matches(row) ? key : switched_off,
                                                static_cast<std::uint32_t>(&entry - entries.data()), row};
        }
    });
    radix_sort(sources, spare_, ambience.jobs, [](const Source& source) { return source.key; });
    while (!sources.empty() && sources.back().key == switched_off) sources = sources.first(sources.size() - 1);

    const std::span<Proxy> proxies = sized(proxies_, sources.size());
    ambience.jobs.parallel_for(sources.size(), 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            proxies[i] = chunks.place(entries[sources[i].entry], sources[i].row, ambience);
            placed(i, proxies[i]);
        }
    });
}

}  // namespace shoal::detail
