#pragma once

#include <cstdint>

namespace shoal::detail {

/// A constraint as a stiff, damped spring, solved implicitly over one substep. Unlike a rigid one it stays calm when
/// the solver has not converged. The default is rigid, and corrects no error.
struct Softness {
    /// The speed to aim for, for each unit of error.
    float rate = 0;
    float mass_share = 1;
    /// The share of its impulse so far that it gives up.
    float yield = 0;

    /// That of contacts and joints. Each substep starts from the impulses of the last, which integrates the error, and
    /// only the yield damps that. The two balance at a `phase` of about the root of 2: a stiffer spring keeps a stack
    /// trembling for ever.
    static Softness of(float substep) {
        // Through which the spring would swing in a substep. A damping of 1 would just not overshoot.
        constexpr float phase = 1.35F;
        constexpr float damping = 2;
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
