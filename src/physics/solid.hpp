#pragma once

#include <shoal/physics/collider.hpp>

#include "physics/aabb.hpp"

namespace shoal::detail {

class TriangleMesh;

/// Where something is in the world.
struct Stance {
    vec3 position{0};
    quat rotation = no_rotation;
    vec3 scale{1};
};

/// A shape in world space. The first four kinds are a convex core with `radius` of padding around it.
struct Solid {
    enum class Kind : std::uint8_t { sphere, capsule, box, triangle, plane, mesh };

    vec3 centre;
    float radius;
    /// Half the core's size along each axis. Of a mesh, its scale.
    vec3 half;
    Kind kind;
    /// It lies in a 2D game, so z is no way out of it.
    bool planar;
    /// Of a triangle: a bit for each side, from corner 0 to 1 first, that sticks out as seen from the front, and three
    /// more for the back. The others are mere seams, and must not catch what slides over them.
    std::uint8_t ridges;
    /// Of a triangle, its corners in place of the axes. The first is zero: its `centre` is that corner.
    mat3 axes;
    const TriangleMesh* mesh;

    static Solid of(const Collider& collider, const Stance& stance, const TriangleMesh* mesh, bool planar);
    static Solid ball(vec3 centre, float radius, bool planar = false) {
        return {centre, radius, vec3(0), Kind::sphere, planar, 0, mat3(1), nullptr};
    }

    bool is_convex() const { return kind <= Kind::triangle; }

    /// These are for the kinds that have axes.
    vec3 to_local(vec3 point) const { return (point - centre) * axes; }
    vec3 to_world(vec3 point) const { return centre + axes * point; }

    Solid moved(vec3 offset) const {
        Solid result = *this;
        result.centre += offset;
        return result;
    }

    /// The point of a convex core that is furthest in a direction, and the one that is nearest to a point.
    vec3 support(vec3 direction) const;
    vec3 nearest_in_core(vec3 point) const;

    /// Of a triangle, of length 1.
    vec3 face_normal() const { return glm::normalize(glm::cross(axes[1] - axes[0], axes[2] - axes[0])); }

    Aabb bounds() const;
};

}  // namespace shoal::detail
