#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/solver_body.hpp"

// Contact recycling (manifold caching): while two bodies hardly move against each other, their contact keeps its normal
// and its points, and only its distances follow them. Whether it does is decided from the state in the world alone.
namespace shoal::detail {

/// How far a contact may drift before its manifold is made anew, given the smaller inner radius of its bodies.
inline float max_drift(float inner_radius) { return std::min(inner_radius / 100, contact_margin / 4); }

/// The drift of the last tick's contact of two steady bodies, with what that tick has added. For scenery, `b` is slot
/// 0.
inline float drift_of(const Contact& old, const SolverBody& a, const SolverBody& b) {
    return old.drift + glm::length(b.memory.moved - a.memory.moved) + glm::length(a.memory.turned) * a.bounding_radius +
           glm::length(b.memory.turned) * b.bounding_radius;
}

/// Brings the last tick's contact up to the present poses of its bodies.
inline void advance(Contact& contact, const SolverBody& a, const SolverBody& b, float drift) {
    const vec3 shift = b.memory.moved - a.memory.moved;
    // The change of a point's distance is linear in its arm.
    const vec3 slope = glm::cross(contact.normal, b.memory.turned - a.memory.turned);
    const float base = glm::dot(contact.normal, shift - glm::cross(b.memory.turned, contact.apart));
    for (ContactPoint& point : std::span(contact.points.data(), contact.count))
        point.distance += base + glm::dot(slope, point.arm);
    contact.origin += a.memory.moved;
    contact.apart += shift;
    contact.drift = drift;
}

}  // namespace shoal::detail
