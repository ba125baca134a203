#include "assets/animation/clip_baker.hpp"

#include <algorithm>

#include "assets/animation/quantization.hpp"

namespace shoal::detail {
namespace {

/// The share of the tolerance that the error may reach at sampled times, which leaves room for the times in between.
constexpr float tolerance_margin = 0.8F;

/// How often the time between two keys may be halved. Only a curve that is flung about by its tangents needs more.
constexpr int max_subdivisions = 12;

/// The work that is allowed for each byte of `max_bytes`, in the measure of RigEvaluator::cost.
constexpr std::uint64_t work_per_byte = 16;

/// The furthest that a vertex may be from the origin: far enough from the limit of a float for sums and squares.
constexpr float max_coordinate = 1e15F;

void sort_unique(std::vector<float>& times) {
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
}

vec3 or_upwards(vec3 normal) { return normal == vec3(0) ? vec3(0, 1, 0) : normal; }

void require_in_range(const Rig::VertexArrays& shape) {
    const auto is_near = [](vec3 point) { return glm::all(glm::lessThanEqual(glm::abs(point), vec3(max_coordinate))); };
    if (std::ranges::all_of(shape.positions, is_near) && std::ranges::all_of(shape.normals, is_near)) return;
    refuse({"a vertex comes to lie more than ", max_coordinate, " from the origin"});
}

/// Bakes one animation with adaptive keyframes. It puts frames where straight lines between them stay within the
/// tolerance: at the ends and the jumps, and then in the middle of each stretch that strays too far. Evenly spaced
/// frames would have to be many more, and could not jump.
class ClipBaker {
public:
    ClipBaker(RigEvaluator& evaluator, const Animation& animation, Budget& memory, Budget& work)
        : evaluator_(evaluator), animation_(animation), memory_(memory), work_(work) {
        for (const KeyframeTrack& track : animation.tracks) {
            keys_.insert(keys_.end(), track.times.begin(), track.times.end());
            for (std::size_t key = 1; key < track.times.size(); ++key) {
                if (track.interpolation == KeyframeTrack::Interpolation::step ||
                    track.times[key] == track.times[key - 1])
                    discontinuities_.push_back(track.times[key]);
            }
        }
        if (keys_.size() > 1) clip_.start = std::ranges::min(std::span(keys_).subspan(1));
        sort_unique(keys_);
        discontinuities_.push_back(keys_.back());
        sort_unique(discontinuities_);
        std::erase(discontinuities_, 0.0F);
    }

    Clip bake(float tolerance, float size_at_rest, BakedFrames& frames) {
        tolerance_ = absolute_tolerance(tolerance, size_at_rest);
        clip_.name = animation_.name;
        Frame from = frame_at(0, JumpSide::after);
        keep(from);
        for (const float time : discontinuities_) {
            const Frame to = frame_at(time, JumpSide::before);
            subdivide(from, to, 0);
            keep(to);
            from = frame_at(time, JumpSide::after);
            if (from.positions != to.positions) keep(from);
        }
        store(frames);
        return std::move(clip_);
    }

private:
    struct Frame {
        float time;
        JumpSide side;
        std::vector<vec3> positions;
    };

    const Rig::VertexArrays& pose(float time, JumpSide side, bool with_normals = false) {
        evaluator_.set_pose(animation_, time, side);
        work_.spend(evaluator_.cost(animation_));
        evaluator_.skin_vertices(shape_, with_normals);
        require_in_range(shape_);
        return shape_;
    }

    /// The tolerance as a distance. A model that grows from next to nothing is measured at its largest, and the result
    /// is never under the quantisation error, which no number of frames can beat.
    float absolute_tolerance(float tolerance, float size_at_rest) {
        Bounds whole;
        float largest = 0;
        for (const float key : keys_) {
            Bounds bounds;
            for (const vec3 position : pose(key, JumpSide::after).positions) bounds.include(position);
            largest = std::max(largest, bounds.size());
            whole.include(bounds.low);
            whole.include(bounds.high);
        }
        const float noise = 4 * FLT_EPSILON * glm::length(glm::max(-whole.low, whole.high));
        return std::max({tolerance_margin * tolerance * (size_at_rest < largest / 100 ? largest : size_at_rest),
                         packing_error(whole), noise});
    }

    /// Repairs the normals of the frame that was posed last. Where the surface has shrunk to nothing, they are taken
    /// from a moment nearby.
    std::vector<vec3> repair_normals(std::size_t frame, std::vector<vec3> normals) {
        const std::vector<float>& times = clip_.times;
        if (std::ranges::count(normals, vec3(0)) == 0) return normals;
        const bool looks_back = frame > 0 && (sides_[frame] == JumpSide::before || frame + 1 == times.size());
        const float other = times[looks_back ? frame - 1 : std::min(frame + 1, times.size() - 1)];
        const std::vector<vec3>& nearby = pose(glm::mix(times[frame], other, 0.05F), JumpSide::after, true).normals;
        for (std::size_t i = 0; i < normals.size(); ++i)
            normals[i] = or_upwards(normals[i] == vec3(0) ? nearby[i] : normals[i]);
        return normals;
    }

    Frame frame_at(float time, JumpSide side) { return {time, side, pose(time, side).positions}; }

    void keep(const Frame& frame) {
        memory_.spend(frame.positions.size(), bytes_per_texel);
        clip_.times.push_back(frame.time);
        sides_.push_back(frame.side);
        for (const vec3 position : frame.positions) clip_.bounds.include(position);
    }

    float error_at(float time, const Frame& from, const Frame& to) {
        const float share = (time - from.time) / (to.time - from.time);
        const std::vector<vec3>& exact = pose(time, JumpSide::after).positions;
        float most = 0;
        for (std::size_t i = 0; i < exact.size(); ++i) {
            const vec3 off = exact[i] - glm::mix(from.positions[i], to.positions[i], share);
            most = std::max(most, glm::dot(off, off));
        }
        return std::sqrt(most);
    }

    /// The largest error of blending linearly between two frames. The animation is smooth from key to key, so this
    /// samples each key, and three times between each two. It may stop early once the error is over `enough`.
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
            clip_.error = std::max(clip_.error, error);
            return;
        }
        const Frame frame = frame_at(middle, JumpSide::after);
        const int deeper = keys.empty() ? subdivisions + 1 : 0;
        subdivide(from, frame, deeper);
        keep(frame);
        subdivide(frame, to, deeper);
    }

    /// Quantises the chosen frames into `frames`. This comes last, since it needs the bounds of the whole clip.
    void store(BakedFrames& frames) {
        if (frames.positions.size() + clip_.times.size() * shape_.positions.size() > BakedFrames::max_texels)
            refuse({"its frames come to more than the limit of ", BakedFrames::max_texels, " vertices"});
        for (std::size_t frame = 0; frame < clip_.times.size(); ++frame) {
            const Rig::VertexArrays& shape = pose(clip_.times[frame], sides_[frame], true);
            for (const vec3 position : shape.positions)
                frames.positions.push_back(pack_position(position, clip_.bounds));
            for (const vec3 normal : repair_normals(frame, shape.normals))
                frames.normals.push_back(pack_normal(normal));
        }
        clip_.error += packing_error(clip_.bounds);
    }

    RigEvaluator& evaluator_;
    const Animation& animation_;
    Budget& memory_;
    Budget& work_;
    std::vector<float> keys_{0};
    /// The times after the start at which the animation may jump, and its end.
    std::vector<float> discontinuities_;
    float tolerance_ = 0;

    Rig::VertexArrays shape_;
    Clip clip_;
    /// For each frame, the side of a jump that it shows.
    std::vector<JumpSide> sides_;
};

}  // namespace

void bake_clips(Model& model, const Rig& rig, std::span<const Animation> animations, const ModelOptions& options,
                Budget& memory) {
    Budget work(std::min(options.max_bytes, UINT64_MAX / work_per_byte) * work_per_byte, "steps of baking");
    RigEvaluator evaluator(rig);
    work.spend(evaluator.cost({}));
    Rig::VertexArrays rest;
    evaluator.skin_vertices(rest, true);
    require_in_range(rest);
    for (std::size_t i = 0; i < rest.positions.size(); ++i) {
        model.mesh.vertices[i].position = rest.positions[i];
        model.mesh.vertices[i].normal = or_upwards(rest.normals[i]);
    }

    const float size = model.mesh.bounds().size();
    for (const Animation& animation : animations) {
        model.clips.push_back(insist(unless_refused({"the clip '", animation.name.substr(0, 100), "': "}, [&] {
            return ClipBaker(evaluator, animation, memory, work).bake(options.tolerance, size, model.frames);
        })));
    }
}

}  // namespace shoal::detail
