#include "physics/step_context.hpp"

#include <shoal/app/app.hpp>
#include <shoal/physics/collision_model.hpp>
#include <shoal/physics/detail/collider_rows.hpp>
#include <shoal/physics/plugin.hpp>
#include <shoal/physics/terrain.hpp>

#include "physics/support/value_or_default.hpp"

namespace shoal::detail {

StepContext::StepContext(const World& world)
    : jobs(world.jobs()),
      simd(value_or_default(world.try_singleton<SimdTarget>())),
      dt(value_or_default(world.try_singleton<Time>()).dt),
      planar(value_or_default(world.try_singleton<PhysicsSettings>()).planar) {}

void declare_collider_reads(ParameterContext binding) {
    std::vector<DataAccess>& uses = binding.needs.access.uses;
    binding.declare(collider_query<Optional<const LocalToWorld>>(binding.world));
    binding.declare(
        binding.world.query<With<Collider>, Optional<const CollisionMesh>, Optional<const CollisionModel>>());
    uses.push_back(singleton_use<const PhysicsSettings>());
    uses.push_back(singleton_use<const SimdTarget>());
    uses.push_back(singleton_use<const Time>());
    TerrainSlot& terrain = TerrainSlot::of(binding.world);
    terrain.is_declared = true;
    uses.push_back(singleton_use<const TerrainSlot>());
    if (terrain.access) uses.push_back(*terrain.access);
    if (const std::optional<DataAccess> models = ModelSource::linked().access) uses.push_back(*models);
}

}  // namespace shoal::detail
