#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/soft_constraint.hpp"
#include "physics/solver/solver_bodies.hpp"

namespace shoal::detail {

/// The contact constraints of up to eight contacts, one in each SIMD lane. They have the same number of points, and
/// share no dynamic body. Lanes never mix, so the bits are the same at any SIMD width. A lane without a contact has
/// slot 0 on both sides.
struct alignas(64) ContactBlock {
    static constexpr std::size_t width = 8;
    static constexpr std::uint32_t none = UINT32_MAX;

    struct alignas(32) Scalars {
        float lanes[width];
    };
    struct Vectors {
        Scalars x, y, z;
    };

    /// The first or the second body of each lane's contact.
    struct Side {
        std::uint32_t slots[width];
        Scalars inverse_mass;
        /// The symmetric inverse inertia tensor: `diagonal` has xx, yy and zz, and `off_diagonal` has yz, xz and xy.
        Vectors diagonal;
        Vectors off_diagonal;
        /// The offset from the body's origin to the point at which friction acts.
        Vectors friction_anchor;
    };

    /// The non-penetration constraint of one manifold point in each lane.
    struct Point {
        /// The angular parts of the Jacobian: the point's offset from each body's origin, crossed with the normal.
        Vectors lever_a;
        Vectors lever_b;
        /// The separation at the start of the tick.
        Scalars distance;
        /// The effective mass along the normal.
        Scalars mass;
        /// The accumulated normal impulse of the present substep.
        Scalars impulse;
        /// The normal impulse, summed over the substeps.
        Scalars total_impulse;
        /// The relative normal velocity just before the point first pushed, for restitution. Negative while closing.
        Scalars approach_velocity;
        /// The distance from the point to the friction anchor: its lever arm for twist friction.
        Scalars twist_arm;
    };

    /// The index of each lane's Contact, or `none`.
    std::uint32_t contacts[width];
    std::uint32_t point_count;
    bool has_restitution;
    Side a;
    Side b;
    Vectors normal;
    Vectors tangent;
    /// The accumulated friction impulses: x along the tangent, y along the bitangent, and z the twist about the normal.
    Vectors friction_impulse;
    /// The symmetric 2x2 effective mass of tangential friction: x for the tangent, y for the bitangent, and z off the
    /// diagonal.
    Vectors tangent_mass;
    /// The effective mass (an inertia) of twist friction about the normal.
    Scalars twist_mass;
    Scalars friction;
    Scalars restitution;
    /// What gravity and forces add to a point's `approach_velocity` in one substep.
    Scalars approach_gain;
    Point points[Manifold::max_points];
};

/// The solver parameters that all contacts of a tick share.
struct ContactParameters {
    /// The length of a substep, in seconds.
    float substep;
    SoftConstraint soft;
    /// An impact that is slower than this, in metres a second, does not bounce.
    float restitution_threshold;
};

/// Computes the Jacobians and effective masses of blocks in which only `contacts` and `point_count` are set, and loads
/// the impulses for the warm start.
void prepare_contacts(SimdTarget simd, std::span<ContactBlock> blocks, const Contact* contacts,
                      const ContactLink* links, const SolverBodies& bodies);

/// Runs one pass of the contact solver over some blocks. It changes their impulses, and the states of their dynamic
/// bodies.
void solve_contacts(SimdTarget simd, std::span<ContactBlock> blocks, BodyState* states, SolverPass pass,
                    const ContactParameters& parameters);

/// Copies the blocks' impulses back to the contacts, for the next tick's warm start, and to the links, for events.
void store_impulses(std::span<const ContactBlock> blocks, Contact* contacts, ContactLink* links);

}  // namespace shoal::detail
