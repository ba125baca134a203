#pragma once

#include "physics/support/geometry.hpp"

namespace shoal::detail {

struct WorldShape;

/// The mass, centre of mass and inertia of a solid.
struct MassProperties {
    double mass = 0;
    vec3 center{0};
    /// The principal moments of inertia about the centre, for each kilogram, and their axes as columns.
    vec3 moments{0};
    mat3 axes{1};

    /// Those of a sphere, a capsule, a box, a cylinder or a hull, at a density of 1.
    static MassProperties of(const WorldShape& shape);
    /// Finds the principal axes of a solid from its second moments about its centre, for each kilogram.
    static MassProperties of_covariance(double mass, vec3 center, const glm::dmat3& covariance);
};

/// Adds up the parts of a compound, by the parallel axis theorem.
class MassSum {
public:
    void add(const MassProperties& part, double density);
    double mass() const { return mass_; }
    /// The properties of the whole, whose mass must not be 0.
    MassProperties total() const;

private:
    double mass_ = 0;
    /// The first and second moments of the mass about the origin.
    glm::dvec3 first_{0};
    glm::dmat3 second_{0};
};

}  // namespace shoal::detail
