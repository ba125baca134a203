#include "physics/narrow_phase/time_of_impact.hpp"

namespace shoal::detail {

// Conservative advancement: the shapes cannot touch before their gap along the normal has closed.
std::optional<TimeOfImpact> time_of_impact(const WorldShape& a, vec3 velocity, float until, const WorldShape& b) {
    constexpr int max_steps = 32;
    float time = 0;
    for (int step = 0;; ++step) {
        const WorldShape now = a.moved(velocity * time);
        const DistanceResult gap = shape_separation(now, b);
        const float near_enough = step == 0 ? 0 : 1e-5F + 1e-6F * max_component(abs_of(now.center));
        if (gap.distance <= near_enough || step == max_steps)
            return TimeOfImpact{
                time, {gap.distance, gap.normal, are_polytopes(a, b) ? witness_point(now, b, gap.normal) : gap.point}};
        const float closing = glm::dot(velocity, gap.normal);
        if (closing <= 0 || gap.distance > closing * (until - time)) return std::nullopt;
        time += gap.distance / closing;
    }
}

}  // namespace shoal::detail
