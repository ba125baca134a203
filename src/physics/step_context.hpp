#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/jobs/job_system.hpp>
#include <shoal/simd/target.hpp>

namespace shoal::detail {

/// The jobs and singletons that a physics step or a search reads from its world, or defaults where the world has none.
struct StepContext {
    explicit StepContext(const World& world);

    JobSystem& jobs;
    SimdTarget simd;
    float dt;
    bool planar;
};

}  // namespace shoal::detail
