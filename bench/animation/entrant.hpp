#pragma once

#include <array>
#include <functional>
#include <span>

#include "crowd/character.hpp"

namespace bench {

inline constexpr std::size_t characters = 1000;

/// What one character plays: the first three clips, in step.
struct Gait {
    std::array<float, 3> weights;
    float phase;
};

/// A way to pose all the characters, each into matrices of its own in the model's space.
struct Entrant {
    std::string name;
    std::function<void(std::span<const Gait> gaits)> pose;
    /// Where the last `pose` has put a bone of the last character.
    std::function<shoal::vec3(std::size_t bone)> place;
};

Entrant on_ozz(const crowd::Rigged& rigged);

}  // namespace bench
