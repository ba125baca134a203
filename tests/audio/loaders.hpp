#pragma once

#include <shoal/audio.hpp>

namespace loaders {

/// Gives any bytes to the loader of sounds, and returns whether it took them. What is taken is then played.
inline bool sound(std::string_view bytes) {
    shoal::Speaker speaker = shoal::Speaker::offline();
    if (!speaker.add_encoded("any", std::string(bytes))) return false;
    speaker.play("any", {.speed = 16, .loop = true});
    speaker.render(0.02);
    return true;
}

}  // namespace loaders
