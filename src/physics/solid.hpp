#pragma once

#include <shoal/physics/collider.hpp>

#include "physics/aabb.hpp"

namespace shoal::detail {

class TriangleMesh;

/// A position, a rotation and a scale, in world space unless a function says otherwise.
struct Stance {
    vec3 position{0};
    quat rotation = no_rotation;
    vec3 scale{1};
};

/// A collision shape in world space. The first four kinds are convex: a *core* (a point, segment, box or triangle) with
/// `radius` of padding around it.
struct Solid {
    enum class Kind : std::uint8_t { sphere, capsule, box, triangle, plane, mesh };

    vec3 centre;
    float radius;
    /// Half the core's size along each of its axes. For a mesh, its scale.
    vec3 half;
    Kind kind;
    /// Whether the shape lies in a 2D game, where z is no separating direction.
    bool planar;
    /// For a triangle: a bit for each edge, from corner 0 to 1 first, that is convex as seen from the front, and three
    /// more bits for the back. The others are internal edges, which must not catch what slides over them (ghost
    /// collisions).
    std::uint8_t ridges;
    /// The shape's rotation, as columns. For a triangle, its corners relative to `centre`, which is the first corner.
    mat3 axes;
    /// The triangles of a mesh, and null for any other kind.
    const TriangleMesh* mesh;

    /// Places a collider. `pose.rotation` must have length 1.
    static Solid of(const Collider& collider, const Stance& stance, const TriangleMesh* mesh, bool planar);
    static Solid ball(vec3 centre, float radius, bool planar = false) {
        return {centre, radius, vec3(0), Kind::sphere, planar, 0, mat3(1), nullptr};
    }

    bool is_convex() const { return kind <= Kind::triangle; }

    /// Convert a point between world space and the shape's own. Not for a triangle, which has no axes.
    vec3 to_local(vec3 point) const { return (point - centre) * axes; }
    vec3 to_world(vec3 point) const { return centre + axes * point; }

    Solid moved(vec3 offset) const {
        Solid result = *this;
        result.centre += offset;
        return result;
    }

    /// The support function: the point of a convex core that is furthest in a direction.
    vec3 support(vec3 direction) const;
    /// The point of a convex core that is closest to `point`.
    vec3 nearest_in_core(vec3 point) const;

    /// A triangle's unit normal.
    vec3 face_normal() const { return glm::normalize(glm::cross(axes[1] - axes[0], axes[2] - axes[0])); }

    Aabb bounds() const;
};

}  // namespace shoal::detail
