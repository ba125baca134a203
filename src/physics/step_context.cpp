#include "physics/step_context.hpp"

#include <shoal/app/app.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/support/value_or_default.hpp"

namespace shoal::detail {

StepContext::StepContext(const World& world)
    : jobs(world.jobs()),
      simd(value_or_default(world.try_singleton<SimdTarget>())),
      dt(value_or_default(world.try_singleton<Time>()).dt),
      planar(value_or_default(world.try_singleton<PhysicsSettings>()).planar) {}

}  // namespace shoal::detail
