#include "visual/pose.hpp"

namespace shoal::detail {

Timetable::Timetable(const Drawable& drawable) : fades_(!drawable.sheet) {
    constexpr std::size_t slices_a_frame = 4;
    constexpr float shortest = 1e-20F;
    for (const Clip& clip : drawable.model.clips) {
        const std::uint32_t first_frame = drawable.first_frames[tracks_.size()];
        const std::size_t frames = clip.times.size() - (drawable.sheet ? 1 : 0);
        const Track track{&clip, clip.start, clip.duration(),
                          static_cast<float>(slices_a_frame * frames) / std::max(clip.duration(), shortest),
                          static_cast<std::uint32_t>(slices_.size())};
        tracks_.push_back(track);
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            const float begins = clip.times[frame];
            const float ends = frame + 1 < frames ? clip.times[frame + 1] : INFINITY;
            // Fill the buckets with the very arithmetic that looks them up, so that rounding cannot skip a frame.
            slices_.resize(slice_of(track, std::min(ends, track.end)) + 1, static_cast<std::uint32_t>(steps_.size()));
            steps_.push_back(
                {begins, ends, drawable.sheet ? 0 : 65'535 / std::max(ends - begins, shortest), first_frame + frame});
        }
    }
}

}  // namespace shoal::detail
