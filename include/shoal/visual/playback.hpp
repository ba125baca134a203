#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>

namespace shoal {

/// Plays the clips of the model or sprite sheet of an entity's Look. Each tick moves it on.
struct Playback {
    /// A clip that is fading out.
    struct Fade {
        std::uint32_t clip = 0;
        float time = 0;
        float speed = 1;
        bool loop = true;
        /// Its share of the pose, and how much of that it loses in a second.
        float weight = 0;
        float rate = 0;
    };

    /// An index among the model's clips. One that it lacks leaves it at rest.
    std::uint32_t clip = 0;
    /// In seconds. It keeps between the clip's `start` and its `duration()`.
    float time = 0;
    /// Negative plays backwards.
    float speed = 1;
    bool loop = true;
    /// Whether a clip that does not loop is at its end.
    bool finished = false;
    Fade fade = {};

    /// Like `start`, but for the clip that it has already, even if that has finished, it takes just the speed and
    /// `loop`. So this may be called in every tick.
    void play(const Playback& next, float fade_seconds = 0.2F);

    /// Cross-fades to `next`, from the time that that has.
    void start(const Playback& next, float fade_seconds = 0.2F);

    Status shoal_validate() const;
};
SHOAL_DETAIL_DESCRIBE(Playback::Fade, clip, time, speed, loop, weight, rate);
SHOAL_REFLECT(Playback, clip, time, speed, loop, finished, fade);

/// Event: a clip that does not loop has reached its end, or played backwards, its start.
struct ClipFinished {
    Entity entity;
    std::uint32_t clip = 0;
};
SHOAL_REFLECT(ClipFinished, entity, clip);

}  // namespace shoal
