#pragma once

#include <shoal/physics/collider.hpp>

#include "physics/shapes/entity_pose.hpp"
#include "physics/shapes/hull.hpp"

namespace shoal::detail {

class ConcaveShape;

/// A collision shape in world space. The kinds up to `hull` are convex: a *core*, such as a point or a segment, with
/// `radius` of padding around it. Only spheres and capsules have any.
struct WorldShape {
    enum class Kind : std::uint8_t { sphere, capsule, box, triangle, cylinder, hull, plane, concave };

    /// The origin of the shape. That of a hull is its centroid.
    vec3 center;
    float radius;
    /// Half the core's size along each of its axes. For a hull or a concave shape, its scale, and for a
    /// triangle, its unit normal.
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
    /// The geometry of a hull or a concave shape, and null for any other kind.
    const PreparedShape* prepared;

    /// Places a collider. `pose.rotation` must have length 1.
    static WorldShape of(const Collider& collider, const EntityPose& pose, const PreparedShape* prepared, bool planar);
    static WorldShape sphere(vec3 center, float radius, bool planar = false) {
        return {center, radius, vec3(0), Kind::sphere, planar, 0, mat3(1), nullptr};
    }
    /// A triangle whose edges are all active, from its first corner and the offsets of the others. If it is too small
    /// to have a normal, the result is a sphere with no radius.
    static WorldShape triangle(vec3 first, vec3 to_second, vec3 to_third, bool planar);

    bool is_convex() const { return kind <= Kind::hull; }
    /// Whether the shape is a cylinder or a hull, which have no closed forms against most others.
    bool needs_gjk() const { return kind == Kind::cylinder || kind == Kind::hull; }
    const Hull& hull() const { return static_cast<const Hull&>(*prepared); }
    const ConcaveShape& concave() const;
    /// Whether the scale of a hull or a concave shape turns it inside out.
    bool is_mirrored() const { return half.x * half.y * half.z < 0; }

    /// The radius of a ball about the center that fits in a convex solid.
    float inner_radius() const {
        if (kind == Kind::hull) return hull().inner_radius() * min_component(abs_of(half));
        return kind <= Kind::capsule ? radius : min_component(half);
    }
    /// How far a point of a convex solid's core is from the center, at most.
    float core_radius() const {
        if (kind == Kind::hull) return hull().outer_radius() * max_component(abs_of(half));
        return glm::length(kind == Kind::cylinder ? vec3(half.x, half.y, 0) : half);
    }

    /// `to_local` and `to_world` convert between world space and the shape's own. A triangle has no axes for them.
    vec3 to_local(vec3 point) const { return (point - center) * axes; }
    vec3 to_world(vec3 point) const { return center + axes * point; }

    WorldShape moved(vec3 offset) const {
        WorldShape result = *this;
        result.center += offset;
        return result;
    }

    /// The support function: the point of a convex core that is furthest in a direction.
    vec3 support(vec3 direction) const { return center + support_offset(direction); }
    /// That point relative to the center, where it has more precision.
    vec3 support_offset(vec3 direction) const {
        const vec3 along = direction * axes;
        if (kind == Kind::hull) return axes * (hull().vertices()[hull().support(along * half)] * half);
        if (kind == Kind::triangle) {
            const float most = max_component(along);
            return axes[along.x == most ? 0 : along.y == most ? 1 : 2];
        }
        if (kind == Kind::cylinder) {
            const float across = std::sqrt(along.x * along.x + along.z * along.z);
            const float to_rim = across > 1e-15F ? half.x / across : 0;
            return axes * vec3(along.x * to_rim, std::copysign(half.y, along.y), along.z * to_rim);
        }
        return axes *
               vec3(std::copysign(half.x, along.x), std::copysign(half.y, along.y), std::copysign(half.z, along.z));
    }
    /// The point of a convex core, but for a hull, that is closest to `point`.
    vec3 closest_in_core(vec3 point) const;

    /// A triangle's unit normal.
    vec3 face_normal() const { return half; }

    Bounds bounds() const;
};

}  // namespace shoal::detail
