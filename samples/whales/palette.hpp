#pragma once

#include <shoal/math/vector.hpp>

// The colours of the HUD.
namespace whales {

inline constexpr shoal::vec4 white{1, 1, 1, 1};
inline constexpr shoal::vec4 mist{0.72F, 0.87F, 0.94F, 1};
inline constexpr shoal::vec4 gold{1, 0.85F, 0.35F, 1};
inline constexpr shoal::vec4 coral{1, 0.45F, 0.38F, 1};
inline constexpr shoal::vec4 aqua{0.45F, 0.92F, 1, 1};
inline constexpr shoal::vec4 glass{0, 0.06F, 0.14F, 0.5F};

}  // namespace whales
