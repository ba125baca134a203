#include "physics/solid.hpp"

#include "physics/triangle_mesh.hpp"

namespace shoal::detail {
namespace {

vec3 nearest_on_segment(vec3 from, vec3 to, vec3 point) {
    const vec3 along = to - from;
    return from + along * std::clamp(glm::dot(point - from, along) / length_squared(along), 0.0F, 1.0F);
}

vec3 nearest_on_triangle(const mat3& corners, vec3 point) {
    const vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    vec3 best = point - normal * (glm::dot(point - corners[0], normal) / length_squared(normal));
    float best_distance = endless;
    for (int i = 0; i < 3; ++i) {
        const vec3 from = corners[i];
        const vec3 to = corners[(i + 1) % 3];
        if (glm::dot(glm::cross(to - from, point - from), normal) >= 0) continue;
        const vec3 on_edge = nearest_on_segment(from, to, point);
        const float distance = length_squared(on_edge - point);
        if (distance < best_distance || best_distance == endless) {
            best = on_edge;
            best_distance = distance;
        }
    }
    return best;
}

/// The half size of the axis-aligned box around a rotated box.
vec3 turned_half(const mat3& axes, vec3 half) {
    return glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z;
}

/// The bounds of a half-space. They have no end, except on one side where the normal lies along an axis.
Aabb plane_bounds(vec3 point, vec3 normal) {
    Aabb all = Aabb::around(vec3(0), vec3(endless));
    for (int axis = 0; axis < 3; ++axis) {
        if (normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
        (normal[axis] > 0 ? all.high : all.low)[axis] = point[axis];
    }
    return all;
}

}  // namespace

Solid Solid::of(const Collider& collider, const Stance& stance, const TriangleMesh* mesh, bool planar) {
    Solid solid = ball(stance.position, 0, planar);
    if (planar) solid.centre.z = 0;
    const vec3 scale = glm::abs(stance.scale);
    if (collider.shape != Shape::sphere) solid.axes = glm::mat3_cast(stance.rotation);
    switch (collider.shape) {
        case Shape::sphere: solid.radius = collider.radius * largest(scale); break;
        case Shape::capsule:
            solid.radius = collider.radius * std::max(scale.x, scale.z);
            solid.half.y = std::max(collider.height * 0.5F * scale.y - solid.radius, 0.0F);
            if (solid.half.y > 1e-4F * solid.radius) solid.kind = Kind::capsule;
            break;
        case Shape::box:
            solid.kind = Kind::box;
            solid.half = collider.size * 0.5F * scale;
            break;
        case Shape::plane: solid.kind = Kind::plane; break;
        case Shape::mesh:
            solid.kind = Kind::mesh;
            solid.half = stance.scale;
            solid.mesh = mesh;
            break;
    }
    return solid;
}

vec3 Solid::support(vec3 direction) const {
    const vec3 along = direction * axes;
    if (kind == Kind::triangle) {
        const float most = largest(along);
        if (along.x == most) return centre + axes[0];
        return centre + axes[along.y == most ? 1 : 2];
    }
    return to_world({std::copysign(half.x, along.x), std::copysign(half.y, along.y), std::copysign(half.z, along.z)});
}

vec3 Solid::nearest_in_core(vec3 point) const {
    if (kind == Kind::sphere) return centre;
    if (kind == Kind::triangle) return centre + nearest_on_triangle(axes, point - centre);
    // The result is an offset from the point, so that the size of a box adds no rounding where the point is over its
    // face.
    const vec3 local = to_local(point);
    return point + axes * (glm::clamp(local, -half, half) - local);
}

Aabb Solid::bounds() const {
    switch (kind) {
        case Kind::sphere: return Aabb::around(centre, vec3(radius));
        case Kind::plane: return plane_bounds(centre, axes[1]);
        case Kind::mesh: {
            const Aabb& local = mesh->bounds();
            return Aabb::around(to_world(local.centre() * half),
                                turned_half(axes, glm::abs(local.size() * half) * 0.50001F));
        }
        case Kind::triangle:
            return {centre + glm::min(glm::min(axes[0], axes[1]), axes[2]),
                    centre + glm::max(glm::max(axes[0], axes[1]), axes[2])};
        default: return Aabb::around(centre, turned_half(axes, half) + radius);
    }
}

}  // namespace shoal::detail
