#include <shoal/math/random.hpp>

#include <shoal/core/check.hpp>
#include <shoal/math/trig.hpp>

#include <cmath>

namespace shoal {

std::uint32_t Random::below(std::uint32_t bound) {
    SHOAL_REQUIRE(bound > 0, "Random::below(0) has no number to choose from");
    // Rejection sampling: the draws in the last, partial round of `bound` would favour the small results.
    const std::uint64_t fair = UINT64_MAX - UINT64_MAX % bound;
    std::uint64_t draw = bits();
    while (draw >= fair) draw = bits();
    return static_cast<std::uint32_t>(draw % bound);
}

vec3 Random::in_box(vec3 low, vec3 high) {
    const float x = uniform(low.x, high.x);
    const float y = uniform(low.y, high.y);
    const float z = uniform(low.z, high.z);
    return {x, y, z};
}

vec3 Random::direction() {
    // Slices of a sphere that are equally thick have equal areas.
    const float y = uniform(-1, 1);
    const float angle = uniform(-math::pi, math::pi);
    const float radius = std::sqrt(1 - y * y);
    return {radius * math::cos(angle), y, radius * math::sin(angle)};
}

}  // namespace shoal
