#pragma once

#include <shoal/audio/sound.hpp>
#include <shoal/core/function.hpp>
#include <shoal/math/random.hpp>

// A few parts for sounds that need no file. All work at `Sound::rate`.
namespace shoal {

/// A mono sound of `wave(t)`, which is called for each sample in turn with its time in seconds. The sound fades in and
/// out, so that it does not click.
Sound synthesize(float seconds, FunctionRef<float(float t)> wave);

/// A sine oscillator whose pitch may glide, with phase modulation for overtones.
class SineOscillator {
public:
    float next(float hertz, float overtones = 0);

private:
    float phase_ = 0;
};

/// White noise through a two-pole low-pass filter, at about the same loudness for any cutoff.
class LowPassNoise {
public:
    float next(float cutoff_hertz);

private:
    Random random_{5};
    float first_ = 0;
    float second_ = 0;
};

}  // namespace shoal
