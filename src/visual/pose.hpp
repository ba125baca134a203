#pragma once

#include <shoal/visual/playback.hpp>

#include <algorithm>

#include "visual/clip_time.hpp"
#include "visual/drawable.hpp"

namespace shoal::detail {

/// Which baked frames an instance shows, or which cell of a sprite sheet, as the vertex shader reads it.
struct Pose {
    /// The frame number that stands for the rest pose.
    static constexpr std::uint32_t rest = UINT32_MAX;

    /// The frame of the clip that plays, and the frame of the clip that fades out.
    std::uint32_t frame;
    std::uint32_t fading_frame;
    /// How far each of the two clips is towards its next frame, in 65,535ths. The playing clip's is in the low half.
    std::uint32_t shares;
    float fading_weight;
};

/// Finds a model's baked keyframes by time, in constant time. The frames are unevenly spaced, and a binary search for
/// each member of a crowd would cost more than all the rest of drawing it. So each clip's time is cut into even
/// *buckets*, each of which knows its first frame.
class Timetable {
public:
    /// The asset must outlive the lookup.
    explicit Timetable(const Drawable& drawable);

    /// The frames that a playback showed `seconds_ago`, which is less than a tick.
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
    /// One clip's range of time, and where its buckets begin.
    struct Track {
        const Clip* clip;
        float start;
        float end;
        float slices_a_second;
        std::uint32_t first_slice;
    };

    /// The stretch of time in which one frame is blended towards the next.
    struct Step {
        float begins;
        float ends;
        float share_a_second;
        std::uint32_t frame;
    };

    /// A frame, and the way to the next one in 65,535ths.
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
        // The first advance is branchless: it is often needed, and could not be predicted.
        step += time >= step->ends ? 1 : 0;
        while (time >= step->ends) ++step;
        return {step->frame,
                static_cast<std::uint32_t>(std::min((time - step->begins) * step->share_a_second, 65'535.0F))};
    }

    /// Whether clips cross-fade, which those of a sprite do not.
    bool fades_;
    std::vector<Track> tracks_;
    /// One interval for each frame of each clip. The last of a clip never ends.
    std::vector<Step> steps_;
    /// For each bucket, the index of the earliest interval that overlaps it.
    std::vector<std::uint32_t> slices_;
};

}  // namespace shoal::detail
