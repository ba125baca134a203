#include "assets/animation/clip_baker.hpp"

#include <shoal/assets/pose_layout.hpp>

#include <algorithm>

#include "assets/animation/pose_error.hpp"

namespace shoal::detail {
namespace {

/// The share of the tolerance that the error may reach at sampled times, which leaves room for the times in between.
constexpr float tolerance_margin = 0.8F;

/// How often the time between two keys may be halved. Only a curve that is flung about by its tangents needs more.
constexpr int max_subdivisions = 12;

void sort_unique(std::vector<float>& times) {
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

/// What the clips of one model share while they are baked.
struct BakingModel {
    Model& model;
    const SkinBuilder& builder;
    Budget& memory;
    Budget& work;
    PoseLayout layout{model.skeleton};
    std::vector<float> rest = layout.rest_row(model.skeleton);
    PoseErrorBound bound{model, work};
    float size_at_rest = model.mesh.bounds().size();
};

/// Bakes one animation with adaptive keyframes. It puts frames where blends between them stay within the tolerance: at
/// the ends and the jumps, and then in the middle of each stretch that strays too far. Evenly spaced frames would have
/// to be many more, and could not jump. Two blends must hold: that of local transforms, which live poses use, and that
/// of matrices, which crowds use.
class ClipBaker {
public:
    ClipBaker(BakingModel& shared, const Animation& animation)
        : shared_(shared), layout_(shared.layout), animation_(animation) {
        for (const KeyframeTrack& track : animation.tracks) {
            targets_.push_back(shared.builder.target_of(track));
            sample_cost_ += 8 + track.width();
            keys_.insert(keys_.end(), track.times.begin(), track.times.end());
            for (std::size_t key = 1; key < track.times.size(); ++key) {
                if (track.interpolation == KeyframeTrack::Interpolation::step ||
                    track.times[key] == track.times[key - 1])
                    discontinuities_.push_back(track.times[key]);
            }
        }
        sample_cost_ += 2 * layout_.size + 16 * shared.model.skin.joints.size();
        std::tie(clip_.start, keys_.emplace_back()) = animation.key_times();
        sort_unique(keys_);
        discontinuities_.push_back(keys_.back());
        sort_unique(discontinuities_);
        std::erase(discontinuities_, 0.0F);
    }

    Clip bake(float tolerance) && {
        tolerance_ = absolute_tolerance(tolerance);
        clip_.name = animation_.name;
        clip_.markers = animation_.markers;
        for (Clip::Marker& marker : clip_.markers) marker.time = std::clamp(marker.time, clip_.start, keys_.back());
        Frame from = frame_at(0, JumpSide::after);
        keep(from);
        for (const float time : discontinuities_) {
            const Frame to = frame_at(time, JumpSide::before);
            subdivide(from, to, 0);
            keep(to);
            from = frame_at(time, JumpSide::after);
            if (shared_.bound.distance(from.posed, to.posed) > noise_) keep(from);
        }
        clip_.error += noise_;
        clip_.bounds = clip_.bounds.padded(clip_.error);
        clip_.rows.shrink_to_fit();
        return std::move(clip_);
    }

private:
    struct Frame {
        float time;
        std::vector<float> row;
        PosedSkin posed = {};
    };

    void pose_between(const Frame& from, const Frame& to, float share, PosedSkin& out) {
        layout_.pose_between(shared_.model.skeleton, from.row.data(), to.row.data(), share, bones_);
        shared_.bound.pose(bones_, out);
    }

    Frame frame_at(float time, JumpSide side) {
        shared_.work.spend(sample_cost_);
        Frame frame{time, shared_.rest};
        for (std::size_t i = 0; i < targets_.size(); ++i) {
            const KeyframeTrack& track = animation_.tracks[i];
            value_.resize(track.width());
            track.sample(time, side, value_);
            constexpr std::size_t channels[] = {PoseLayout::translation, PoseLayout::rotation, PoseLayout::scale,
                                                PoseLayout::channels};
            const std::size_t first = channels[static_cast<std::size_t>(track.target)] * layout_.stride + targets_[i];
            const std::size_t step = track.target == KeyframeTrack::Target::weights ? 1 : layout_.stride;
            for (std::size_t part = 0; part < value_.size(); ++part) {
                require_near(vec3(value_[part]));
                frame.row[first + part * step] = value_[part];
            }
        }
        pose_between(frame, frame, 0, frame.posed);
        return frame;
    }

    /// The tolerance as a distance. A model that grows from next to nothing is measured at its largest, and the result
    /// is never under the rounding of floats, which no number of frames can beat.
    float absolute_tolerance(float tolerance) {
        Bounds whole;
        float largest = 0;
        for (const float key : keys_) {
            const Bounds bounds = shared_.bound.bounds(frame_at(key, JumpSide::after).posed);
            largest = std::max(largest, bounds.size());
            whole = whole.merged(bounds);
        }
        noise_ = 4 * FLT_EPSILON * glm::length(glm::max(-whole.low, whole.high));
        const float size = shared_.size_at_rest < largest / 100 ? largest : shared_.size_at_rest;
        return std::max(tolerance_margin * tolerance * size, noise_);
    }

    void keep(const Frame& frame) {
        // A renderer also needs the frame's palette.
        shared_.memory.spend(layout_.size * sizeof(float) + shared_.model.skin.joints.size() * sizeof(mat4x3) + 16);
        clip_.times.push_back(frame.time);
        clip_.bounds = clip_.bounds.merged(shared_.bound.bounds(frame.posed));
        shared_.model.skin.changes_winding |= shared_.bound.changes_winding(frame.posed);
        clip_.rows.insert(clip_.rows.end(), frame.row.begin(), frame.row.end());
        if (clip_.times.size() == 1) return;

        // Of q and -q, each rotation takes the one that is nearer to the frame before, so that sampling need not look.
        float* const row = clip_.rows.data() + clip_.rows.size() - layout_.size;
        for (std::size_t bone = 0; bone < layout_.stride; ++bone) {
            BoneTransform own = layout_.get(row, bone);
            if (glm::dot(own.rotation, layout_.get(row - layout_.size, bone).rotation) < 0)
                own.rotation = -own.rotation;
            layout_.set(row, bone, own);
        }
    }

    float error_at(float time, const Frame& from, const Frame& to) {
        const float share = (time - from.time) / (to.time - from.time);
        const Frame exact = frame_at(time, JumpSide::after);
        pose_between(from, to, share, blended_);
        return std::max(shared_.bound.distance(exact.posed, blended_),
                        shared_.bound.distance_to_blend(exact.posed, from.posed, to.posed, share));
    }

    /// The largest error of blending between two frames. The animation is smooth from key to key, so this samples each
    /// key, and three times between each two. It may stop early once the error is over `enough`.
    float error_between(const Frame& from, const Frame& to, std::span<const float> keys, float enough) {
        float most = 0;
        float start = from.time;
        for (std::size_t i = 0; i <= keys.size(); ++i) {
            const float end = i < keys.size() ? keys[i] : to.time;
            for (const float share : {0.5F, 0.25F, 0.75F, 1.0F}) {
                if (const float time = glm::mix(start, end, share); time < to.time)
                    most = std::max(most, error_at(time, from, to));
                if (most > enough) return most;
            }
            start = end;
        }
        return most;
    }

    /// Adds the frames that are needed between two frames, by recursive subdivision.
    void subdivide(const Frame& from, const Frame& to, int subdivisions) {
        const std::span<const float> keys(std::ranges::upper_bound(keys_, from.time),
                                          std::ranges::lower_bound(keys_, to.time));
        const float middle = keys.empty() ? glm::mix(from.time, to.time, 0.5F) : keys[keys.size() / 2];
        const bool can_split = subdivisions < max_subdivisions && middle > from.time && middle < to.time;
        const float error = error_between(from, to, keys, can_split ? tolerance_ : FLT_MAX);
        if (error <= tolerance_ || !can_split) {
            require_near(vec3(error));
            clip_.error = std::max(clip_.error, error);
            return;
        }
        const Frame frame = frame_at(middle, JumpSide::after);
        const int deeper = keys.empty() ? subdivisions + 1 : 0;
        subdivide(from, frame, deeper);
        keep(frame);
        subdivide(frame, to, deeper);
    }

    BakingModel& shared_;
    const PoseLayout& layout_;
    const Animation& animation_;
    /// For each track, its bone or its first morph weight.
    std::vector<std::uint32_t> targets_;
    /// The work of posing the model once, in steps of a few instructions.
    std::uint64_t sample_cost_ = 64;
    std::vector<float> keys_{0};
    /// The times after the start at which the animation may jump, and its end.
    std::vector<float> discontinuities_;
    float tolerance_ = 0;
    /// How far rounding alone may move a vertex.
    float noise_ = 0;
    Clip clip_;

    std::vector<float> value_;
    SkeletonPose bones_;
    PosedSkin blended_;
};

}  // namespace

void bake_clips(Model& model, const SkinBuilder& builder, std::span<const Animation> animations, float tolerance,
                Budget& memory, Budget& work) {
    if (animations.empty()) return;
    BakingModel shared{model, builder, memory, work};
    for (const Animation& animation : animations) {
        model.clips.push_back(insist(unless_refused({"the clip '", animation.name.substr(0, 100), "': "},
                                                    [&] { return ClipBaker(shared, animation).bake(tolerance); })));
    }
}

}  // namespace shoal::detail
