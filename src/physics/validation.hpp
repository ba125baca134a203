#pragma once

#include <shoal/physics/body.hpp>

#include "physics/shapes/world_shape.hpp"
#include "physics/tracking/faults.hpp"

// The checks by which the step decides to leave an entity out. They allocate only when they have an error to word.
namespace shoal::detail {

/// The range of a collider's sizes, and of a scale.
inline constexpr float min_size = 1e-6F;
inline constexpr float max_size = 1e6F;

/// Checks a collider's shape, sizes and material.
Status check_sizes(const Collider& collider);
/// Checks that each point is finite, and within `max_size` of the origin.
Status check_vertices(std::span<const vec3> vertices);
/// Whether a body may have a collider of this shape on its own entity.
inline bool may_have(const Body& body, Shape shape) {
    return is_convex(shape) || (body.kinematic && shape != Shape::terrain);
}
/// Checks that each field of a body is in its range.
Status check_numbers(const Body& body);

/// What physics cannot do for a valid collider, or null if there is nothing.
const char* doubt_about(const Collider& collider, const WorldFrame& frame, const World& world, Entity entity);

/// The message that names an entity and its fault of this kind. It is empty if there is none.
std::string describe_fault(const World& world, Entity entity, Fault fault);

/// Whether a rotation is finite, and near enough to length 1 to be normalised.
inline bool is_valid(quat rotation) {
    const float length_squared = glm::dot(rotation, rotation);
    return length_squared > min_size && length_squared < max_size;
}

inline bool is_valid_scale(vec3 scale) {
    return within_limit(scale) && min_component(abs_of(scale)) >= min_size && max_component(abs_of(scale)) <= max_size;
}

inline bool is_valid(const EntityPose& pose) {
    return within_limit(pose.position) && is_valid(pose.rotation) && is_valid_scale(pose.scale);
}

/// Scales a valid rotation to length 1. One that has that length but for rounding keeps its bits.
inline quat normalized_rotation(quat rotation) {
    const float length_squared = glm::dot(rotation, rotation);
    return std::abs(length_squared - 1) < 1e-6F ? rotation : rotation / std::sqrt(length_squared);
}

/// Places a shape that a user has given for a search or a terrain. The result is empty if it has a wrong value. A
/// Collider must be a sphere, a capsule, a box or a cylinder.
std::optional<WorldShape> place_convex(const Collider& shape, vec3 position, quat rotation, bool planar);
std::optional<WorldShape> place_convex(const ConvexHull& shape, vec3 position, quat rotation, bool planar);

}  // namespace shoal::detail
