#include <shoal/animation/pose.hpp>

#include <shoal/animation/ragdoll.hpp>
#include <shoal/core/detail/per_thread.hpp>
#include <shoal/core/float_mode.hpp>

#include "animation/blend_kernels.hpp"
#include "animation/inverse_kinematics.hpp"
#include "animation/layers.hpp"
#include "animation/root_motion.hpp"
#include "animation/world_access.hpp"

namespace shoal {
namespace detail {
namespace {

/// Blends the local transforms of one pose, layer by layer.
class RowBlender {
public:
    RowBlender(const Model& model, SimdTarget simd) : model_(model), layout_(model.skeleton), simd_(simd) {
        auto& memory = detail::per_thread<PoseRows>([] {});
        memory.resize(std::max(memory.size(), 3 * layout_.size + scratch_per_bone * layout_.stride));
        pose_ = memory.data();
    }

    /// Starts from a playback, or from the rest pose.
    void start(const Playback* playback) {
        const float fading = playback ? unit_weight(playback->fade.weight) : 0;
        std::array<RowSample, 2> samples{playback ? played(playback->clip, playback->time, 1 - fading) : at_rest(1)};
        if (fading > 0) samples[1] = played(playback->fade.clip, playback->fade.time, fading);
        blend_rows(simd_, layout_, std::span(samples).first(fading > 0 ? 2 : 1), pose_);
    }

    /// Starts from a layer that hides all under it.
    void start(const AnimationLayer& layer, const LayerClips& clips) { blend(clips, layer.phase, pose_); }

    void apply(const AnimationLayer& layer) {
        const LayerClips clips(layer, model_);
        if (!(layer.weight > 0) || clips.empty()) return;
        float* const own = pose_ + layout_.size;
        float* const reference = own + layout_.size;
        blend(clips, layer.phase, own);
        mask_weights(layer, model_.skeleton, {scratch(), layout_.stride});
        const float morph_weight = layer.mask.empty() ? unit_weight(layer.weight) : 0;
        if (!layer.additive) return overlay_row(simd_, layout_, own, scratch(), morph_weight, pose_);
        blend(clips, 0, reference);
        add_row(simd_, layout_, own, reference, scratch(), morph_weight, pose_);
    }

    void finish(SkeletonPose& pose) const {
        const Skeleton& skeleton = model_.skeleton;
        pose.bones.resize(skeleton.bones.size());
        row_to_model(simd_, layout_, skeleton, pose_, scratch(), pose.bones.data());
        const float* const morphs = pose_ + layout_.first_morph();
        pose.morph_weights.assign(morphs, morphs + skeleton.morph_weights.size());
    }

private:
    float* scratch() const { return pose_ + 3 * layout_.size; }

    RowSample sample(const Clip& clip, float seconds, float weight) const {
        const Clip::Between at = clip.locate(seconds);
        return {clip.rows.data() + at.frame * layout_.size, clip.rows.data() + at.next * layout_.size, at.share,
                weight};
    }

    RowSample at_rest(float weight) const {
        float* const rest = pose_ + layout_.size;
        layout_.write_rest(model_.skeleton, rest);
        return {rest, rest, 0, weight};
    }

    RowSample played(std::uint32_t clip, float seconds, float weight) const {
        return clip < model_.clips.size() ? sample(model_.clips[clip], seconds, weight) : at_rest(weight);
    }

    void blend(const LayerClips& clips, float phase, float* out) const {
        std::array<RowSample, AnimationLayer::max_clips> samples;  // NOLINT(*-member-init): only those filled are read.
        std::size_t count = 0;
        for (const auto& [clip, weight] : clips.shares())
            samples[count++] = sample(*clip, glm::mix(clip->start, clip->duration(), unit_weight(phase)), weight);
        blend_rows(simd_, layout_, std::span(samples).first(count), out);
    }

    const Model& model_;
    PoseLayout layout_;
    SimdTarget simd_;
    /// The pose's row, two more for a layer, and the scratch memory of the kernels.
    float* pose_;
};

void blend_layers(const Model& model, const Animator& animator, const Playback* playback, SkeletonPose& pose,
                  SimdTarget simd) {
    RowBlender blender(model, simd);
    // Nothing under the last layer that covers the whole pose needs to be sampled.
    std::size_t next = layer_count(animator);
    for (; next > 0; --next) {
        const AnimationLayer& layer = animator.layers[next - 1];
        if (!(layer.weight >= 1) || layer.additive || has_mask(layer)) continue;
        const LayerClips clips(layer, model);
        if (clips.empty()) continue;
        blender.start(layer, clips);
        break;
    }
    if (next == 0) blender.start(playback);
    for (; next < layer_count(animator); ++next) blender.apply(animator.layers[next]);
    blender.finish(pose);
}

/// The pose of a crowd member, whose fade blends matrices.
void blend_matrices(const Model& model, const Playback* playback, SkeletonPose& pose, SimdTarget simd) {
    if (!playback || !(playback->fade.weight > 0)) return blend_layers(model, {}, playback, pose, simd);
    const Playback present{.clip = playback->clip, .time = playback->time};
    const Playback fading{.clip = playback->fade.clip, .time = playback->fade.time};
    auto& other = detail::per_thread<SkeletonPose>([] {});
    blend_layers(model, {}, &present, pose, simd);
    blend_layers(model, {}, &fading, other, simd);
    const float share = unit_weight(playback->fade.weight);
    for (std::size_t i = 0; i < pose.bones.size(); ++i) pose.bones[i] += (other.bones[i] - pose.bones[i]) * share;
    for (std::size_t i = 0; i < pose.morph_weights.size(); ++i)
        pose.morph_weights[i] += (other.morph_weights[i] - pose.morph_weights[i]) * share;
}

}  // namespace

Result<const Model*> model_of(const World& world, Entity entity) {
    const auto* const look = world.try_get<const Look>(entity);
    const auto* const assets = world.try_singleton<Assets>();
    if (!look || !assets) return Error{"the entity has no Look, or its world no Assets"};
    return assets->model(look->model);
}

}  // namespace detail

PoseInputs PoseInputs::of(const World& world, Entity entity) {
    return {world.try_get<const Animator>(entity), world.try_get<const Playback>(entity),
            world.try_get<const Ragdoll>(entity)};
}

void sample_pose(const Model& model, const PoseInputs& inputs, SkeletonPose& pose, SimdTarget simd) {
    const DefaultFloatMode float_mode;
    const auto [animator, playback, ragdoll] = inputs;
    const Skeleton& skeleton = model.skeleton;
    if (!animator) return detail::blend_matrices(model, playback, pose, simd);
    detail::blend_layers(model, *animator, playback, pose, simd);
    detail::hold_root(animator->root_motion, skeleton, pose.bones);
    if (!ragdoll) return detail::solve_ik(*animator, skeleton, pose.bones);
    for (const Ragdoll::Part& part : ragdoll->parts) {
        if (part.bone >= pose.bones.size()) continue;  // The model has been replaced.
        const mat4x3 change = math::compose(part.matrix, math::inverse_or_identity(pose.bones[part.bone]));
        detail::move_subtree(skeleton, part.bone, change, pose.bones);
    }
}

Result<SkeletonPose> pose_of(const World& world, Entity entity) {
    const Result<const Model*> model = detail::model_of(world, entity);
    if (!model) return model.error();
    SkeletonPose pose;
    sample_pose(**model, PoseInputs::of(world, entity), pose, world.singleton<SimdTarget>());
    return pose;
}

Result<mat4x3> bone_to_world(const World& world, Entity entity, std::string_view bone) {
    const DefaultFloatMode float_mode;
    const Result<const Model*> model = detail::model_of(world, entity);
    const Result<Skeleton::Socket> socket = model ? (*model)->skeleton.find_socket(bone) : model.error();
    if (!socket) return socket.error();
    return math::compose(detail::Placements(world).to_world(entity), socket->matrix_in(*pose_of(world, entity)));
}

}  // namespace shoal
