#pragma once

#include <shoal/audio.hpp>

namespace horde {

/// Two loops over the same eight bars in A minor: a harp for the respite, and drums and horns for the assault.
shoal::Sound compose_respite();
shoal::Sound compose_assault();

/// A brass note, which also announces each wave. `key` is a MIDI note number.
shoal::Sound horn(int key, float seconds);

}  // namespace horde
