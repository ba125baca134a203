#include "visual/batching/live_poses.hpp"

#include <shoal/core/detail/per_thread.hpp>

namespace shoal::detail {

void LivePoses::begin(const SkinTextures& skin) {
    added_.clear();
    texels_per_pose_ = skin.texels_per_pose;
    texels_.resize(std::max(texels_.size(), texels_per_pose_));
    std::copy_n(skin.poses.begin(), texels_per_pose_, texels_.begin());
}

std::uint32_t LivePoses::add(Entity entity) {
    History& history = histories_[entity.index];
    if (std::exchange(history.entity, entity) != entity) history = {entity};
    added_.push_back(&history);
    return static_cast<std::uint32_t>(added_.size() - 1);
}

void LivePoses::finish_adding(std::uint64_t glide) {
    for (History* history : added_) history->added_in = glide;
    // One that this camera does not see may be in the picture of the next.
    std::erase_if(histories_, [&](const auto& each) { return each.second.added_in + 1 < glide; });
    texels_.resize((1 + added_.size()) * texels_per_pose_);
}

void LivePoses::sample(std::uint32_t number, const BatchingContext& context, const Model& model,
                       const SkinTextures& skin, bool interpolates) {
    History& history = *added_[number];
    if (const std::uint64_t last = std::exchange(history.sampled_in, context.glide); last != context.glide) {
        const bool follows_on = interpolates && !history.current.empty() && last + 1 == context.glide;
        history.ticks_between = follows_on ? std::max(context.glide_ticks, 0) : 0;
        history.previous.swap(history.current);
    }
    // It is sampled again between ticks too, since an edit or a rollback may have changed it.
    auto& pose = per_thread<SkeletonPose>([] {});
    context.poses->sample(*context.world, history.entity, model, pose);
    history.current.resize(texels_per_pose_);
    skin.write_pose(model.skin, pose, history.current.data());

    const bool blends = history.ticks_between > 0;
    const std::vector<vec4>& earlier = blends ? history.previous : history.current;
    const float back = blends ? context.lag_ticks / static_cast<float>(history.ticks_between) : 0;
    vec4* const shown = &texels_[(1 + number) * texels_per_pose_];
    for (std::size_t i = 0; i < texels_per_pose_; ++i)
        shown[i] = history.current[i] + (earlier[i] - history.current[i]) * back;
}

}  // namespace shoal::detail
