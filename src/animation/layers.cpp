#include "animation/layers.hpp"

#include <algorithm>

namespace shoal::detail {

LayerClips::LayerClips(const AnimationLayer& layer, const Model& model) {  // NOLINT(*-member-init): `count_` guards it.
    const std::span<const BlendClip> clips = std::span(layer.clips).first(std::min(layer.clips.size(), shares_.size()));
    if (layer.by_parameter) {
        add_by_parameter(model, clips, layer.parameter);
    } else {
        for (const BlendClip& clip : clips) add(model, clip, clip.weight);
    }
    float sum = 0;
    for (const Share& share : shares()) sum += share.weight;
    for (std::size_t i = 0; i < count_; ++i) shares_[i].weight /= sum;
}

void LayerClips::add(const Model& model, const BlendClip& clip, float weight) {
    if (!(weight > 0) || !model.has_skin()) return;
    if (const Result<std::size_t> index = model.find_clip(clip.clip))
        shares_[count_++] = {&model.clips[*index], std::min(weight, 1e30F)};
}

void LayerClips::add_by_parameter(const Model& model, std::span<const BlendClip> clips, float parameter) {
    const BlendClip* below = nullptr;
    const BlendClip* above = nullptr;
    for (const BlendClip& clip : clips) {
        if (clip.at <= parameter) {
            if (!below || clip.at > below->at) below = &clip;
        } else if (!above || clip.at < above->at) {
            above = &clip;
        }
    }
    const float share = !above ? 0 : !below ? 1 : unit_weight((parameter - below->at) / (above->at - below->at));
    if (below) add(model, *below, 1 - share);
    if (above) add(model, *above, share);
}

const Clip& LayerClips::heaviest() const { return *std::ranges::max(shares(), {}, &Share::weight).clip; }

ClipStep LayerClips::step(const AnimationLayer& layer, float seconds) const {
    float lap_seconds = 0;
    for (const Share& share : shares()) lap_seconds += share.weight * (share.clip->duration() - share.clip->start);
    const float played = empty() ? 0 : layer.speed * seconds;
    // Clips of one frame are over at once, and have nothing to loop through.
    const float by = lap_seconds > 0 ? played / lap_seconds : layer.loop ? 0 : glm::sign(played);
    return {{0, 1}, layer.phase, std::isfinite(by) ? by : 0, layer.loop, layer.finished};
}

void mask_weights(const AnimationLayer& layer, const Skeleton& skeleton, std::span<float> weights) {
    const float weight = unit_weight(layer.weight);
    if (!has_mask(layer)) return void(std::ranges::fill(weights, weight));

    constexpr float as_its_parent = -1;
    std::ranges::fill(weights, 0.0F);
    std::ranges::fill(weights.first(skeleton.bones.size()), as_its_parent);
    for (const auto& [names, value] : {std::pair(&layer.mask, weight), {&layer.except, 0.0F}}) {
        for (const std::string& name : *names) {
            if (const Result<std::uint32_t> bone = skeleton.find_bone(name)) weights[*bone] = value;
        }
    }
    for (std::size_t bone = 0; bone < skeleton.bones.size(); ++bone) {
        if (weights[bone] != as_its_parent) continue;
        const std::uint32_t parent = skeleton.bones[bone].parent;
        weights[bone] = parent != Skeleton::no_bone ? weights[parent] : layer.mask.empty() ? weight : 0;
    }
}

void advance_layer(AnimationLayer& layer, const ClipStep& step, float seconds) {
    layer.phase = step.to;
    layer.finished = step.is_at_end;
    if (!(layer.fade_rate > 0)) return;
    const float most = layer.fade_rate * seconds;
    const bool arrives = !(std::abs(layer.fade_target - layer.weight) > most);
    layer.weight = arrives ? layer.fade_target : layer.weight + (layer.fade_target > layer.weight ? most : -most);
    if (arrives) layer.fade_rate = 0;
}

Status check_names(const Animator& animator, const Model& model) {
    Status first;
    const auto note = [&](const auto& found) {
        if (first && !found) first = found.error();
    };
    if (!model.has_skin())
        return Error{"it has no skeleton. A baked model from Shoal 1.0 must be baked again to get one"};
    const Skeleton& skeleton = model.skeleton;
    for (const AnimationLayer& layer : animator.layers) {
        for (const BlendClip& clip : layer.clips) note(model.find_clip(clip.clip));
        for (const std::string& bone : layer.mask) note(skeleton.find_bone(bone));
        for (const std::string& bone : layer.except) note(skeleton.find_bone(bone));
    }
    for (const LookAtIk& look : animator.look_at) note(skeleton.find_bone(look.bone));
    for (const TwoBoneIk& reach : animator.reach) {
        const Result<std::uint32_t> end = skeleton.find_bone(reach.bone);
        note(end);
        const std::uint32_t middle = end ? skeleton.bones[*end].parent : Skeleton::no_bone;
        if (end && (middle == Skeleton::no_bone || skeleton.bones[middle].parent == Skeleton::no_bone))
            note(Status(Error{concat({"the bone '", reach.bone, "' needs a parent and a grandparent to reach"})}));
    }
    if (!animator.root_motion.bone.empty()) note(skeleton.find_bone(animator.root_motion.bone));
    return first;
}

}  // namespace shoal::detail
