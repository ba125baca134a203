#pragma once

#include <shoal/physics/collider.hpp>

#include "physics/shapes/entity_pose.hpp"
#include "physics/support/geometry.hpp"

namespace shoal::detail {

class TriangleMesh;

/// A collision shape in world space. The first four kinds are convex: a *core* (a point, segment, box or triangle) with
/// `radius` of padding around it.
struct WorldShape {
    enum class Kind : std::uint8_t { sphere, capsule, box, triangle, plane, mesh };

    vec3 center;
    float radius;
    /// Half the core's size along each of its axes. For a mesh, its scale, and for a triangle, its unit normal.
    vec3 half;
    Kind kind;
    /// Whether the shape lies in a 2D game, where z is no separating direction.
    bool planar;
    /// For a triangle: a bit for each edge, from corner 0 to 1 first, that is convex as seen from the front, and three
    /// more bits for the back. The others are internal edges, which must not catch what slides over them (ghost
    /// collisions).
    std::uint8_t active_edges;
    /// The shape's rotation, as columns. For a triangle, its corners relative to `center`, which is the first corner.
    mat3 axes;
    /// The triangles of a mesh, and null for any other kind.
    const TriangleMesh* mesh;

    /// Places a collider. `pose.rotation` must have length 1.
    static WorldShape of(const Collider& collider, const EntityPose& pose, const TriangleMesh* mesh, bool planar);
    static WorldShape sphere(vec3 center, float radius, bool planar = false) {
        return {center, radius, vec3(0), Kind::sphere, planar, 0, mat3(1), nullptr};
    }

    bool is_convex() const { return kind <= Kind::triangle; }

    /// The radius of the largest ball that fits in a sphere, a capsule or a box.
    float inner_radius() const { return kind == Kind::box ? min_component(half) : radius; }

    /// `to_local` and `to_world` convert between world space and the shape's own. A triangle has no axes for them.
    vec3 to_local(vec3 point) const { return (point - center) * axes; }
    vec3 to_world(vec3 point) const { return center + axes * point; }

    WorldShape moved(vec3 offset) const {
        WorldShape result = *this;
        result.center += offset;
        return result;
    }

    /// The support function: the point of a convex core that is furthest in a direction.
    vec3 support(vec3 direction) const {
        const vec3 along = direction * axes;
        if (kind != Kind::triangle)
            return to_world(
                {std::copysign(half.x, along.x), std::copysign(half.y, along.y), std::copysign(half.z, along.z)});
        const float most = max_component(along);
        return center + axes[along.x == most ? 0 : along.y == most ? 1 : 2];
    }
    /// The point of a convex core that is closest to `point`.
    vec3 closest_in_core(vec3 point) const;

    /// A triangle's unit normal.
    vec3 face_normal() const { return half; }

    Bounds bounds() const;
};

}  // namespace shoal::detail
