#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/visual/clip_time.hpp>

namespace shoal {

/// The animation player: it plays the clips of the model or sprite sheet of an entity's Look. Each tick advances it.
struct Playback {
    /// The clip that is fading out in a cross-fade.
    struct Fade {
        std::uint32_t clip = 0;
        float time = 0;
        float speed = 1;
        bool loop = true;
        /// The fading clip's share of the pose, and how much of that share it loses in a second.
        float weight = 0;
        float rate = 0;

        /// What the next `seconds` will play of the fading clip.
        ClipStep step(const Clip& fading, float seconds) const {
            return {ClipRange::of(fading), time, speed * seconds, loop, true};
        }
    };

    /// An index among the model's clips. An index that the model lacks leaves it in its rest pose.
    std::uint32_t clip = 0;
    /// The time in the clip, in seconds. It keeps between the clip's `start` and its `duration()`.
    float time = 0;
    /// The rate of playing, where 1 is as authored. A negative speed plays backwards.
    float speed = 1;
    bool loop = true;
    /// Whether a clip that does not loop is at its end.
    bool finished = false;
    Fade fade = {};

    /// Cross-fades to `next`, as `start` does. If that clip is the present one, even a finished one, only its speed and
    /// `loop` are taken, so a system may call this in every tick.
    void play(const Playback& next, float fade_seconds = 0.2F);

    /// Cross-fades to `next`, which starts at `next.time`.
    void start(const Playback& next, float fade_seconds = 0.2F);

    /// What the next `seconds` will play of the present clip.
    ClipStep step(const Clip& playing, float seconds) const {
        return {ClipRange::of(playing), time, speed * seconds, loop, finished};
    }

    /// Plays on for some seconds, as each tick does, and returns whether the clip has just finished.
    bool advance(std::span<const Clip> clips, float seconds);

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

/// Event: a clip has played past one of its markers (an animation event). A clip that is fading out sends none.
struct MarkerPassed {
    Entity entity;
    std::uint32_t clip = 0;
    std::string name;
};
SHOAL_REFLECT(MarkerPassed, entity, clip, name);

}  // namespace shoal
