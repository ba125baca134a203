#pragma once

#include <shoal/visual/draw_list.hpp>
#include <shoal/visual/playback.hpp>

#include <algorithm>

#include "visual/model_asset.hpp"

namespace shoal::detail {

/// Finds a model's baked keyframes by time, without a search. The frames are unevenly spaced, and a binary search for
/// each member of a crowd would cost more than all the rest of drawing it. So each clip's time is cut into even
/// *buckets*, each of which knows its first frame.
class KeyframeLookup {
public:
    /// The asset must outlive the lookup.
    explicit KeyframeLookup(const ModelAsset& asset);

    /// The keyframes and blend weights that a playback showed `seconds_ago`, which is less than a tick.
    AnimationSample sample(const Playback& playback, float seconds_ago) const {
        const float time = playback.time - (playback.finished ? 0 : playback.speed * seconds_ago);
        const FramePosition now = locate(playback.clip, time, playback.loop);
        const Playback::Fade& fade = playback.fade;
        if (!(fade.weight > 0 && fades_)) return {now.frame, AnimationSample::rest, now.fraction, 0};
        const FramePosition then = locate(fade.clip, fade.time - fade.speed * seconds_ago, fade.loop);
        return {now.frame, then.frame, now.fraction | then.fraction << 16,
                std::min(1.0F, fade.weight + fade.rate * seconds_ago)};
    }

private:
    /// One clip's range of time, and where its buckets begin.
    struct Track {
        ClipRange range;
        float buckets_per_second;
        std::uint32_t first_bucket;
    };

    /// The stretch of time in which one frame is blended towards the next.
    struct FrameInterval {
        float begins;
        float ends;
        float fraction_per_second;
        std::uint32_t frame;
    };

    /// A keyframe, and the interpolation fraction towards the next one, from 0 to 65,535.
    struct FramePosition {
        std::uint32_t frame;
        std::uint32_t fraction;
    };

    static std::uint32_t bucket_of(const Track& track, float time) {
        return track.first_bucket + static_cast<std::uint32_t>(time * track.buckets_per_second);
    }

    FramePosition locate(std::uint32_t clip, float time, bool loop) const {
        if (clip >= tracks_.size()) return {AnimationSample::rest, 0};
        const Track& track = tracks_[clip];
        time = track.range.within(time, loop);
        const FrameInterval* interval = &intervals_[buckets_[bucket_of(track, time)]];
        // The first step to the next interval is branchless: it is often needed, and a branch would mispredict.
        interval += time >= interval->ends ? 1 : 0;
        while (time >= interval->ends) ++interval;
        return {interval->frame, static_cast<std::uint32_t>(
                                     std::min((time - interval->begins) * interval->fraction_per_second, 65'535.0F))};
    }

    /// Whether clips cross-fade, which those of a sprite do not.
    bool fades_;
    std::vector<Track> tracks_;
    /// One interval for each frame of each clip. The last of a clip never ends.
    std::vector<FrameInterval> intervals_;
    /// For each bucket, the index of the earliest interval that overlaps it.
    std::vector<std::uint32_t> buckets_;
};

}  // namespace shoal::detail
