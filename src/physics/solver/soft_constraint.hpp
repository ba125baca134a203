#pragma once

#include <cstdint>

namespace shoal::detail {

/// The coefficients of a soft constraint: a stiff, damped spring, solved implicitly over one substep. Unlike a rigid
/// constraint it stays calm when the solver has not converged. The default is rigid, and corrects no position error.
struct SoftConstraint {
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
        // `phase` is the angle through which the undamped spring would swing in a substep. `damping` is the damping
        // ratio, of which 1 is critical.
        constexpr float phase = 1.35F;
        constexpr float damping = 2;
        const float resistance = 2 * damping + phase;
        const float impulse_scale = 1 / (1 + phase * resistance);
        return {phase / (resistance * substep), 1 - impulse_scale, impulse_scale};
    }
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
    /// Makes contacts bounce. It runs once, after the last substep.
    restitution
};

}  // namespace shoal::detail
