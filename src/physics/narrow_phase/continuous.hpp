#pragma once

#include "physics/broad_phase/broad_phase.hpp"

namespace shoal::detail {

/// The last guard against tunnelling, after the solver. Speculative contacts foresee only the motion that a body had at
/// the start of the tick, and a heavy body can press a light one through them. So each body that has gone far for its
/// size is swept, with its turn, against the scenery, and is taken back to where it first got well into that. It keeps
/// its velocity, for the next tick's contact to stop.
///
/// `scenery_depths` are those of the NarrowPhase.
void stop_at_scenery(const BroadPhase& broad, const SolverBodies& bodies, std::span<const float> scenery_depths,
                     JobSystem& jobs);

}  // namespace shoal::detail
