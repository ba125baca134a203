#include "physics/shapes/world_shape.hpp"

namespace shoal::detail {
namespace {

vec3 nearest_on_segment(vec3 from, vec3 to, vec3 point) {
    const vec3 along = to - from;
    return from + along * std::clamp(glm::dot(point - from, along) / length_squared(along), 0.0F, 1.0F);
}

vec3 nearest_on_triangle(const mat3& corners, vec3 normal, vec3 point) {
    vec3 best = point - normal * glm::dot(point - corners[0], normal);
    float best_distance = large_float;
    for (int i = 0; i < 3; ++i) {
        const vec3 from = corners[i];
        const vec3 to = corners[(i + 1) % 3];
        if (glm::dot(glm::cross(to - from, point - from), normal) >= 0) continue;
        const vec3 on_edge = nearest_on_segment(from, to, point);
        const float distance = length_squared(on_edge - point);
        if (distance < best_distance || best_distance == large_float) {
            best = on_edge;
            best_distance = distance;
        }
    }
    return best;
}

/// The half size of the axis-aligned box around a rotated box.
inline vec3 rotated_half(const mat3& axes, vec3 half) {
    return abs_of(axes[0]) * half.x + abs_of(axes[1]) * half.y + abs_of(axes[2]) * half.z;
}

/// The bounds of a half-space. They have no end, except on one side where the normal lies along an axis.
Bounds plane_bounds(vec3 point, vec3 normal) {
    Bounds all = Bounds::around(vec3(0), vec3(large_float));
    for (int axis = 0; axis < 3; ++axis) {
        if (normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
        (normal[axis] > 0 ? all.high : all.low)[axis] = point[axis];
    }
    return all;
}

}  // namespace

WorldShape WorldShape::of(const Collider& collider, const EntityPose& pose, const PreparedShape* prepared,
                          bool planar) {
    WorldShape shape = sphere(pose.position, 0, planar);
    const vec3 scale = abs_of(pose.scale);
    if (collider.shape != Shape::sphere) shape.axes = glm::mat3_cast(pose.rotation);
    switch (collider.shape) {
        case Shape::sphere: shape.radius = collider.radius * max_component(scale); break;
        case Shape::capsule:
            shape.radius = collider.radius * std::max(scale.x, scale.z);
            shape.half.y = std::max(collider.height * 0.5F * scale.y - shape.radius, 0.0F);
            if (shape.half.y > 1e-4F * shape.radius) shape.kind = Kind::capsule;
            break;
        case Shape::box:
            shape.kind = Kind::box;
            shape.half = collider.size * 0.5F * scale;
            break;
        case Shape::plane:
            shape.kind = Kind::plane;
            if (pose.scale.y < 0) shape.axes = {shape.axes[0], -shape.axes[1], -shape.axes[2]};
            break;
        case Shape::cylinder:
            shape.kind = Kind::cylinder;
            shape.half = vec3(collider.radius * std::max(scale.x, scale.z));
            shape.half.y = collider.height * 0.5F * scale.y;
            break;
        case Shape::hull:
            shape.kind = Kind::hull;
            shape.half = pose.scale;
            shape.prepared = prepared;
            shape.center = shape.to_world(shape.hull().centroid() * pose.scale);
            break;
        case Shape::mesh:
        case Shape::height_field:
            shape.kind = Kind::concave;
            shape.half = pose.scale;
            shape.prepared = prepared;
            break;
        case Shape::terrain: return {vec3(0), 0, vec3(1), Kind::concave, planar, 0, mat3(1), prepared};
    }
    if (planar) shape.center.z = 0;
    return shape;
}

WorldShape WorldShape::triangle(vec3 first, vec3 to_second, vec3 to_third, bool planar) {
    const vec3 area = glm::cross(to_second, to_third);
    if (!std::isnormal(length_squared(area))) return sphere(first, 0, planar);
    return {first, 0, glm::normalize(area), Kind::triangle, planar, 0b111'111, {vec3(0), to_second, to_third}, nullptr};
}

vec3 WorldShape::closest_in_core(vec3 point) const {
    if (kind == Kind::sphere) return center;
    if (kind == Kind::triangle) return center + nearest_on_triangle(axes, face_normal(), point - center);
    // The result is an offset from the point, so that the size of a box adds no rounding where the point is over its
    // face.
    const vec3 local = to_local(point);
    vec3 inside = glm::clamp(local, -half, half);
    if (kind == Kind::cylinder) {
        const float shrink = half.x / std::max(std::sqrt(local.x * local.x + local.z * local.z), half.x);
        inside = {local.x * shrink, inside.y, local.z * shrink};
    }
    return point + axes * (inside - local);
}

Bounds WorldShape::bounds() const {
    switch (kind) {
        case Kind::sphere: return Bounds::around(center, vec3(radius));
        case Kind::plane: return plane_bounds(center, axes[1]);
        case Kind::cylinder: {
            const vec3 rim = glm::sqrt(axes[0] * axes[0] + axes[2] * axes[2]) * half.x;
            return Bounds::around(center, rim + abs_of(axes[1]) * half.y);
        }
        case Kind::hull: {
            const Bounds own = hull().bounds_under({axes[0] * half.x, axes[1] * half.y, axes[2] * half.z});
            return {center + own.low, center + own.high};
        }
        case Kind::concave: {
            const Bounds& local = prepared->bounds();
            return Bounds::around(to_world(local.center() * half),
                                  rotated_half(axes, abs_of(local.sides() * half) * 0.50001F));
        }
        case Kind::triangle:
            return {center + glm::min(glm::min(axes[0], axes[1]), axes[2]),
                    center + glm::max(glm::max(axes[0], axes[1]), axes[2])};
        default: return Bounds::around(center, rotated_half(axes, half) + radius);
    }
}

}  // namespace shoal::detail
