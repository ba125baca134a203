#include "visual/animation/keyframe_lookup.hpp"

namespace shoal::detail {

KeyframeLookup::KeyframeLookup(const ModelAsset& asset) : fades_(!asset.sheet) {
    constexpr std::size_t buckets_per_frame = 4;
    constexpr float shortest = 1e-20F;
    for (const Clip& clip : asset.model.clips) {
        const std::uint32_t first_frame = asset.first_frames[tracks_.size()];
        const std::size_t frames = clip.times.size() - (asset.sheet ? 1 : 0);
        const Track track{ClipRange::of(clip),
                          static_cast<float>(buckets_per_frame * frames) / std::max(clip.duration(), shortest),
                          static_cast<std::uint32_t>(buckets_.size())};
        tracks_.push_back(track);
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            const float begins = clip.times[frame];
            const float ends = frame + 1 < frames ? clip.times[frame + 1] : INFINITY;
            // Fill the buckets with the very arithmetic that looks them up, so that rounding cannot skip a frame.
            buckets_.resize(bucket_of(track, std::min(ends, track.range.end)) + 1,
                            static_cast<std::uint32_t>(intervals_.size()));
            intervals_.push_back(
                {begins, ends, asset.sheet ? 0 : 65'535 / std::max(ends - begins, shortest), first_frame + frame});
        }
    }
}

}  // namespace shoal::detail
