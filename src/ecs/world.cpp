#include <shoal/ecs/world.hpp>

#include <shoal/jobs/job_system.hpp>

#include "ecs/storage/archetype_graph.hpp"

namespace shoal {

// Registers the ECS's own components in the TypeRegistry. Their headers only describe them, to spare every other file
// the compile time.
[[maybe_unused]] constexpr const TypeRegistration* own_components[] = {
    &detail::registration_of<Prefab>,         &detail::registration_of<Disabled>, &detail::registration_of<Destroyed>,
    &detail::registration_of<detail::Parked>, &detail::registration_of<Linked>,   &detail::registration_of<Parent>,
    &detail::registration_of<Children>};

World::World() : own_jobs_(std::make_unique<JobSystem>(JobOptions{.threads = 1})), storage_(*own_jobs_) {}

World::World(JobSystem& jobs) : storage_(jobs) {}

World::~World() = default;

void World::each_child(Entity parent, FunctionRef<void(Entity)> visit) const {
    const detail::Storage::Freeze freeze(storage_);
    const auto* children = storage_.alive(parent) ? storage_.find<const Children>(parent) : nullptr;
    for (Entity child = children ? children->first : Entity{}; child;) {
        visit(child);
        child = storage_.find<const Parent>(child)->next_sibling;
    }
}

void World::each_entity(FunctionRef<void(Entity)> visit) const {
    const detail::Storage::Freeze freeze(storage_);
    for (const detail::Archetype* archetype : storage_.archetypes().occupied()) {
        if (archetype->has(type_info<detail::Parked>)) continue;
        storage_.each_chunk(*archetype, [&](const detail::RowRange& range) {
            for (const Entity entity : range.entities()) visit(entity);
        });
    }
}

void World::each_component(Entity entity, FunctionRef<void(const TypeInfo&, const void*)> visit) const {
    const detail::Storage::Freeze freeze(storage_);
    const detail::EntityLocation location = storage_.locate(entity);
    storage_.each_component(location, [&](const TypeInfo& type, const void* value) {
        detail::check_use(storage_, {.type = &type}, &storage_.archetype_at(location));
        visit(type, value);
    });
}

}  // namespace shoal
