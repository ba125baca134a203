#include <shoal/ecs/world.hpp>

#include <shoal/jobs/job_system.hpp>

#include "ecs/archetypes.hpp"

namespace shoal {

World::World() : own_jobs_(std::make_unique<JobSystem>(JobOptions{.threads = 1})), storage_(*own_jobs_) {}

World::World(JobSystem& jobs) : storage_(jobs) {}

World::~World() = default;

void World::each_entity(FunctionRef<void(Entity)> visit) const {
    const detail::Storage::Freeze freeze(storage_);
    for (const std::unique_ptr<detail::Archetype>& archetype : storage_.archetypes().all()) {
        for (std::size_t i = 0; i < archetype->used_chunks; ++i) {
            const Entity* entities = storage_.chunk(archetype->chunks[i]).entities();
            for (const Entity entity : std::span(entities, archetype->rows_in(i))) visit(entity);
        }
    }
}

void World::each_component(Entity entity, FunctionRef<void(const TypeInfo&, const void*)> visit) const {
    const detail::Storage::Freeze freeze(storage_);
    const detail::Place place = storage_.place_of(entity);
    const detail::Archetype& archetype = storage_.archetype_at(place);
    for (const TypeInfo* type : archetype.types) {
        detail::check_use(storage_, {.type = type}, &archetype);
        visit(*type, storage_.find(place, *type));
    }
}

}  // namespace shoal
