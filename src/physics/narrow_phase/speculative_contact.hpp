#pragma once

#include <optional>

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/solver_body.hpp"

namespace shoal::detail {

/// Where and how a convex shape may touch another in this tick.
///
/// Contacts are *speculative*: one is made before the surfaces touch, and lets them close just that gap. This is the
/// continuous collision detection (CCD) that stops a fast body at what it was heading for.
struct Approach {
    /// The distance between the shapes at the start of the tick.
    float distance;
    /// How far the first shape goes against the second before `gap` is measured.
    vec3 lead;
    DistanceResult gap;
    /// How far apart a point of the manifold may be.
    float margin;

    /// Finds the approach of `a` to `b`, which is convex or a plane. It is empty if they cannot touch in this tick.
    static std::optional<Approach> of(const WorldShape& a, const SolverBody& body_a, const WorldShape& b,
                                      const SolverBody& body_b);

    /// Sets the geometry of a blank contact from a manifold that was made at the `lead`. `origin_a` and `origin_b` are
    /// the points that the two sides turn about.
    void fill(Contact& contact, const Manifold& manifold, vec3 origin_a, vec3 origin_b) const;
};

/// How far apart two bodies may be and still get a contact, however they travel.
inline float contact_slack(const SolverBody& a, const SolverBody& b) {
    return contact_margin + a.spin_travel + b.spin_travel;
}

}  // namespace shoal::detail
