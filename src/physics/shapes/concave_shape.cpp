#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {
namespace {

/// Converts the half size of a box in world space to that of a box in a shape's own space that holds it.
vec3 local_half(const WorldShape& whole, vec3 half) {
    const mat3 spread(abs_of(whole.axes[0]), abs_of(whole.axes[1]), abs_of(whole.axes[2]));
    return half * spread / abs_of(whole.half);
}

}  // namespace

Bounds TriangleTree::local_box(const WorldShape& whole, const Bounds& box) {
    return Bounds::around(whole.to_local(box.center()) / whole.half, local_half(whole, box.sides() * 0.5F));
}

void TriangleTree::each_on_ray(const WorldShape& whole, const Ray& ray, vec3 half, float radius, float reach,
                               Test test) const {
    tree_.each_on_ray(whole.to_local(ray.origin) / whole.half, ray.direction * whole.axes / whole.half,
                      local_half(whole, half) + radius / abs_of(whole.half), reach, 1,
                      [&](std::uint32_t id) { return test_entry(whole, id, test); });
}

void TriangleTree::each_near(const WorldShape& whole, vec3 point, float reach, Test test) const {
    const float shrink = 1.0001F / min_component(abs_of(whole.half));
    tree_.each_near(whole.to_local(point) / whole.half, reach * shrink, 1,
                    [&](std::uint32_t id) { return test_entry(whole, id, test) * shrink; });
}

unsigned internal_sides(vec3 normal, vec3 edge, vec3 wing) {
    const vec3 onward = wing - edge * (glm::dot(wing, edge) / length_squared(edge));
    const float rise = glm::dot(onward, normal);
    if (rise * rise > min_active_bend * min_active_bend * length_squared(onward)) return rise > 0 ? 1U : 8U;
    // A triangle that is folded back onto this one does not hide the edge.
    return glm::dot(onward, glm::cross(edge, normal)) < 0 ? 0U : 9U;
}

}  // namespace shoal::detail
