#pragma once

#include <shoal/visual/playback.hpp>

#include <algorithm>

#include "visual/clip_time.hpp"
#include "visual/drawable.hpp"

namespace shoal::detail {

/// Which baked frames an instance shows, or which cell of a sprite sheet, as the vertex shader reads it.
struct Pose {
    static constexpr std::uint32_t rest = UINT32_MAX;

    /// For the clip that plays and the one that fades out.
    std::uint32_t frame;
    std::uint32_t fading_frame;
    /// How far each is to its next frame, in 65,535ths. The first is in the low half.
    std::uint32_t shares;
    float fading_weight;
};

/// Finds the frames of a model by time. They are unevenly spaced, and a search for each of a crowd would cost more than
/// all the rest of drawing it. So each clip is cut into even *slices*, which know their first frames.
class Timetable {
public:
    /// The drawable must outlive it.
    explicit Timetable(const Drawable& drawable);

    /// As it was `seconds_ago`, which is less than a tick.
    Pose pose_of(const Playback& playback, float seconds_ago) const {
        const float time = playback.time - (playback.finished ? 0 : playback.speed * seconds_ago);
        const Spot now = locate(playback.clip, time, playback.loop);
        const Playback::Fade& fade = playback.fade;
        if (!(fade.weight > 0 && fades_)) return {now.frame, Pose::rest, now.share, 0};
        const Spot then = locate(fade.clip, fade.time - fade.speed * seconds_ago, fade.loop);
        return {now.frame, then.frame, now.share | then.share << 16,
                std::min(1.0F, fade.weight + fade.rate * seconds_ago)};
    }

private:
    struct Track {
        const Clip* clip;
        float start;
        float end;
        float slices_a_second;
        std::uint32_t first_slice;
    };

    struct Step {
        float begins;
        float ends;
        float share_a_second;
        std::uint32_t frame;
    };

    struct Spot {
        std::uint32_t frame;
        std::uint32_t share;
    };

    static std::uint32_t slice_of(const Track& track, float time) {
        return track.first_slice + static_cast<std::uint32_t>(time * track.slices_a_second);
    }

    Spot locate(std::uint32_t clip, float time, bool loop) const {
        if (clip >= tracks_.size()) return {Pose::rest, 0};
        const Track& track = tracks_[clip];
        if (!(time >= track.start && time < track.end)) time = time_within(*track.clip, time, loop);
        const Step* step = &steps_[slices_[slice_of(track, time)]];
        step += time >= step->ends ? 1 : 0;  // Often so, and a branch could not be predicted.
        while (time >= step->ends) ++step;
        return {step->frame,
                static_cast<std::uint32_t>(std::min((time - step->begins) * step->share_a_second, 65'535.0F))};
    }

    bool fades_;
    std::vector<Track> tracks_;
    /// One for each frame. The last of a clip never ends.
    std::vector<Step> steps_;
    /// The earliest step of any time in each.
    std::vector<std::uint32_t> slices_;
};

}  // namespace shoal::detail
