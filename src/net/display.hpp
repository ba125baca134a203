#pragma once

#include "net/replicas.hpp"

namespace shoal::detail::net {

/// A moment of the server's past, in ticks.
struct Moment {
    double tick = 0;
    /// Since the last that was shown.
    double step = 1;
    float dt = 0;
};

/// Makes a client's world show its replicas as they were at a moment, but for its avatar. Returns how many entities
/// they have.
///
/// Each number goes in straight legs, from what is shown now towards the next sample, and not from the last sample. So
/// whatever comes late, or has been guessed wrong for want of a sample, bends its path and never makes it jump.
std::size_t display(World& world, const Contract& contract, Replicas& replicas, const Moment& moment);

/// Gives a rotation's four numbers the length 1, and the sign that is nearer to `near`.
void align_rotation(double* rotation, const double* near);

}  // namespace shoal::detail::net
