#pragma once

#include "physics/narrow_phase/contact.hpp"
#include "physics/solver/constraint_block.hpp"

namespace shoal::detail {

/// The constraints of contacts that have the same number of points.
struct alignas(64) ContactBlock : ConstraintBlock {
    /// The non-penetration constraint of one manifold point in each lane.
    struct Point {
        /// The angular parts of the Jacobian: the point's offset from each centre of mass, crossed with the normal.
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
        /// The relative normal velocity before the impact, for restitution. Negative while closing.
        Scalars approach_velocity;
        /// The distance from the point to the friction anchor: its lever arm for twist friction.
        Scalars twist_arm;
    };

    std::uint32_t point_count;
    /// Whether any lane has a restitution, and after `SolverPass::choose_bounces`, whether any bounces.
    bool has_restitution;
    /// Whether any lane has a rolling resistance. Only then are the `rolling` members set.
    bool resists_rolling;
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
    Scalars push_out_speed;
    /// The relative normal velocity of the bodies' origins at the start of the tick, and what gravity and forces add to
    /// it in one substep. They are set only if the block has restitution.
    Scalars linear_approach;
    Scalars approach_gain;
    Point points[Manifold::max_points];
    /// The accumulated angular impulse of rolling resistance, the inertia that it acts on, and `rolling_lever`.
    Vectors rolling_impulse;
    Scalars rolling_mass;
    Scalars rolling_lever;
    std::byte padding[cache_line];

    /// Starts to fetch the block's contacts and links, which lie far apart. Inlined by force, since GCC drops the calls
    /// of a function that does nothing but prefetch.
    [[gnu::always_inline]] void prefetch_sources(const Contact* contacts, const ContactLink* links) const {
        for (std::size_t lane = 0; lane < width && sources[lane] != none; ++lane) {
            const Contact& contact = contacts[sources[lane]];
            __builtin_prefetch(&contact.apart);
            __builtin_prefetch(&contact.points[0].impulse);
            __builtin_prefetch(&contact.points[point_count - 1].impulse);
            __builtin_prefetch(&links[sources[lane]]);
        }
    }
};
// Most blocks are only partly used. With an even stride, the parts in use would share half of the cache's sets.
static_assert(sizeof(ContactBlock) / cache_line % 2 == 1);

/// Computes the Jacobians and effective masses of blocks in which only `sources` and `point_count` are set, and loads
/// the impulses for the warm start.
void prepare_contacts(SimdTarget simd, std::span<ContactBlock> blocks, const Contact* contacts,
                      const ContactLink* links, const SolverBodies& bodies, const SolverParameters& parameters);

/// Runs one pass of the contact solver over some blocks. It changes their impulses, and the states of their dynamic
/// bodies.
void solve_contacts(SimdTarget simd, std::span<ContactBlock> blocks, BodyState* states, SolverPass pass,
                    const SolverParameters& parameters);

/// Copies the blocks' impulses back to the contacts, for the next tick's warm start, and to the links, for events.
void store_impulses(std::span<const ContactBlock> blocks, Contact* contacts, ContactLink* links,
                    const SolverParameters& parameters);

}  // namespace shoal::detail
