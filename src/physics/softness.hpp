#pragma once

#include <shoal/math/trig.hpp>

namespace shoal::detail {

/// A constraint as a stiff, damped spring, solved implicitly over one substep. Unlike a rigid one it stays calm when
/// the solver has not converged. The default is rigid, and corrects no error.
struct Softness {
    /// The speed to aim for, for each unit of error.
    float rate = 0;
    float mass_share = 1;
    /// The share of its impulse so far that it gives up.
    float yield = 0;

    /// `cycles` is how often the spring would swing in a substep, and `damping` is 1 where it just does not overshoot.
    static Softness of(float cycles, float damping, float substep) {
        const float phase = 2 * math::pi * cycles;
        const float resistance = 2 * damping + phase;
        const float give = 1 / (1 + phase * resistance);
        return {phase / (resistance * substep), 1 - give, give};
    }
};

/// What a sweep over the constraints does.
enum class Sweep : std::uint8_t {
    /// Applies the impulses of the substep before.
    warm,
    /// Corrects them, and pushes errors out.
    solve,
    /// After the move: takes back the speed which that pushing gave, and applies friction.
    relax,
    /// Once, at the end of the tick.
    bounce
};

}  // namespace shoal::detail
