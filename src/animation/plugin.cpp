#include <shoal/animation/plugin.hpp>

#include <shoal/animation/animator.hpp>
#include <shoal/animation/pose.hpp>
#include <shoal/visual/plugin.hpp>
#include <shoal/visual/pose_source.hpp>

#include "animation/systems.hpp"

namespace shoal {

void AnimationPlugin::build(App& app) {
    app.add_plugin(VisualPlugin{});
    app.world().set_singleton(
        PoseSource{&type_info<Animator>, [](const World& world, Entity entity, const Model& model, SkeletonPose& pose) {
                       sample_pose(model, PoseInputs::of(world, entity), pose, world.singleton<SimdTarget>());
                   }});
    detail::add_animators(app);
    detail::add_ragdolls(app);
    detail::add_attachments(app);
}

}  // namespace shoal
