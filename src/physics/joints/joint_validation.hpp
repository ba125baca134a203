#pragma once

#include <shoal/physics/joint.hpp>

namespace shoal::detail {

/// The range of a spring's frequency, in hertz, and its greatest damping ratio.
inline constexpr float min_frequency = 1e-3F;
inline constexpr float max_frequency = 1e3F;
inline constexpr float max_damping_ratio = 1e3F;

/// Checks that each field which a joint uses is in its range, and that its ends differ.
Status check_numbers(const Joint& joint);

/// Which field of a valid joint is set but ignored, or null if there is none.
const char* doubt_about(const Joint& joint);

}  // namespace shoal::detail
