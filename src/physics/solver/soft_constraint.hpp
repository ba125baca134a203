#pragma once

#include <shoal/math/trig.hpp>

#include <algorithm>
#include <cstdint>

namespace shoal::detail {

/// The coefficients of a soft constraint: a stiff, damped spring, solved implicitly over one substep. Unlike a rigid
/// constraint it stays calm when the solver has not converged. The default is rigid, and corrects no position error.
struct SoftConstraint {
    /// The angle through which the undamped spring of a contact or a joint would swing in a substep.
    static constexpr float phase = 1.35F;

    /// The speed at which to correct each unit of position error, in 1/s.
    float bias_rate = 0;
    /// Scales the effective mass.
    float mass_scale = 1;
    /// The share of the accumulated impulse that the constraint gives up in each solve.
    float impulse_scale = 0;

    /// The softness of contacts and joints, for a substep of this many seconds.
    ///
    /// Warm starting each substep integrates the error, and only `impulse_scale` damps that. The two balance at a
    /// `phase` of about the root of 2: a stiffer spring keeps a stack trembling for ever.
    static SoftConstraint of(float substep) {
        // The damping ratio, of which 1 is critical.
        constexpr float damping = 2;
        const float resistance = 2 * damping + phase;
        const float impulse_scale = 1 / (1 + phase * resistance);
        return {phase / (resistance * substep), 1 - impulse_scale, impulse_scale};
    }
};

/// The coefficients of a spring that a user has asked for, solved implicitly over one substep. The default is none.
struct SoftSpring {
    /// The stiffness over the damping, in 1/s.
    float rate = 0;
    /// Times the inverse of the sprung mass, the speed that each unit of accumulated impulse lets through.
    float softness = 0;

    /// A spring of this many hertz. It is no stiffer than the solver's own.
    static SoftSpring of(float frequency, float damping_ratio, float substep) {
        const float phase = std::min(2 * math::pi * frequency * substep, SoftConstraint::phase);
        // An implicit step damps as a ratio of half the phase would, which counts towards the ratio that is asked for.
        const float resistance = std::max(2 * damping_ratio, phase);
        return {phase / (resistance * substep), 1 / (phase * resistance)};
    }
};

/// An island's substeps are halved at most this often.
inline constexpr std::uint8_t max_refinement = 4;

/// What all the constraints that are solved together share.
struct SolverParameters {
    /// The length of a substep, in seconds.
    float substep;
    /// How many of these substeps make one of the settings'. Stored impulses are those of the latter.
    float refinement_factor;
    SoftConstraint soft;
    /// An impact that is slower than this, in metres a second, does not bounce.
    float restitution_threshold;
    bool planar;
};

/// One pass of the solver over all contacts and joints. Each substep has the first three, in this order.
enum class SolverPass : std::uint8_t {
    /// The warm start: applies the accumulated impulses of the substep before.
    warm_start,
    /// Corrects the impulses with soft constraints, whose bias pushes position errors out.
    solve,
    /// After positions are integrated: solves without bias, to take back the speed that the bias added, and applies
    /// friction.
    relax,
    /// After the last substep, for contacts only: decides which points bounce.
    choose_bounces,
    /// Makes those points bounce. It runs several times, so that the contacts of one body come to agree.
    bounce
};

}  // namespace shoal::detail
