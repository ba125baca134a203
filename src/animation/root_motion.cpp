#include "animation/root_motion.hpp"

#include <shoal/assets/pose_layout.hpp>
#include <shoal/core/detail/per_thread.hpp>
#include <shoal/math/affine.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include "animation/inverse_kinematics.hpp"
#include "animation/layers.hpp"

namespace shoal::detail {
namespace {

/// A move over the ground: a turn about +y, and then an offset.
struct GroundMove {
    vec3 offset{0};
    float angle = 0;

    quat turn() const { return math::angle_axis(angle, {0, 1, 0}); }

    /// This move, and then `next` from where it has led.
    GroundMove then(const GroundMove& next) const { return {offset + turn() * next.offset, angle + next.angle}; }
    GroundMove inverse() const { return {glm::conjugate(turn()) * -offset, -angle}; }
};

/// Finds the move over the ground that takes the root bone from its rest pose to another.
class RootGauge {
public:
    RootGauge(const Skeleton& skeleton, std::uint32_t bone, bool turns)
        : rest_(rest_matrix(skeleton, bone)), turns_(turns) {}

    GroundMove move_to(const mat4x3& matrix) const {
        GroundMove move;
        if (turns_) {
            // The twist about +y, which unlike a heading has no jump where the bone leans forward past the vertical.
            const quat change = BoneTransform::from(math::compose(matrix, math::inverse_or_identity(rest_))).rotation;
            move.angle = 2 * math::atan2(change.w < 0 ? -change.y : change.y, std::abs(change.w));
        }
        move.offset = (matrix[3] - move.turn() * rest_[3]) * vec3(1, 0, 1);
        return move;
    }

private:
    mat4x3 rest_;
    bool turns_;
};

/// The travel of one step of a clip. Each run between two seams is measured by itself, so a loop does not jump back.
GroundMove travel(const Model& model, const Clip& clip, const ClipStep& step, std::uint32_t bone,
                  const RootGauge& gauge) {
    GroundMove whole;
    step.each_run([&](float from, float to, bool /*reaches_edge*/) {
        GroundMove run = gauge.move_to(clip_matrix(model, clip, from, bone))
                             .inverse()
                             .then(gauge.move_to(clip_matrix(model, clip, to, bone)));
        if (std::abs(run.angle) > math::pi) run.angle -= std::copysign(2 * math::pi, run.angle);
        whole = whole.then(run);
    });
    return whole;
}

}  // namespace

mat4x3 clip_matrix(const Model& model, const Clip& clip, float seconds, std::uint32_t bone) {
    const PoseLayout layout(model.skeleton);
    const Clip::Between at = clip.locate(seconds);
    const float* const rows = clip.rows.data();
    return model.skeleton.chain_matrix(bone, [&](std::uint32_t each) {
        return layout.between(rows + at.frame * layout.size, rows + at.next * layout.size, at.share, each);
    });
}

void hold_root(const RootMotion& root, const Skeleton& skeleton, std::span<mat4x3> bones) {
    if (root.bone.empty()) return;
    const Result<std::uint32_t> bone = skeleton.find_bone(root.bone);
    if (!bone) return;
    const GroundMove back = RootGauge(skeleton, *bone, root.turns).move_to(bones[*bone]).inverse();
    const mat4x3 change = BoneTransform{back.offset, back.turn()}.matrix();
    for (mat4x3& matrix : bones) matrix = math::compose(change, matrix);
}

void measure_root_motion(Animator& animator, const Playback* playback, const Model& model, float seconds) {
    RootMotion& root = animator.root_motion;
    root.moved = vec3(0);
    root.turned = 0;
    if (root.bone.empty()) return;
    const Result<std::uint32_t> bone = model.skeleton.find_bone(root.bone);
    if (!bone) return;

    const RootGauge gauge(model.skeleton, *bone, root.turns);
    const auto add = [&](const Clip& clip, const ClipStep& step, float weight) {
        if (!(weight > 0)) return;
        const GroundMove move = travel(model, clip, step, *bone, gauge);
        root.moved += weight * move.offset;
        root.turned += weight * move.angle;
    };
    // From the top layer down, each takes its share of what those above have left.
    float left = 1;
    auto& weights = per_thread<std::vector<float>>([] {});
    weights.resize(model.skeleton.bones.size());
    for (std::size_t index = layer_count(animator); index-- > 0;) {
        const AnimationLayer& layer = animator.layers[index];
        const LayerClips clips(layer, model);
        if (layer.additive || clips.empty()) continue;
        mask_weights(layer, model.skeleton, weights);
        const ClipStep step = clips.step(layer, seconds);
        for (const auto& [clip, weight] : clips.shares())
            add(*clip, step.scaled_to(ClipRange::of(*clip)), left * weights[*bone] * weight);
        left *= 1 - weights[*bone];
    }
    if (!playback) return;
    const std::vector<Clip>& clips = model.clips;
    const Playback::Fade& fade = playback->fade;
    if (playback->clip < clips.size())
        add(clips[playback->clip], playback->step(clips[playback->clip], seconds),
            left * (1 - unit_weight(fade.weight)));
    if (fade.clip < clips.size())
        add(clips[fade.clip], fade.step(clips[fade.clip], seconds), left * unit_weight(fade.weight));
}

}  // namespace shoal::detail
