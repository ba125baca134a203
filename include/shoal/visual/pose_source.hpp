#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/ecs/entity.hpp>

namespace shoal {

class World;
struct TypeInfo;

/// Singleton: the seam through which drawing gets live poses, as the AnimationPlugin gives them. An entity that has
/// `component`, and whose model has a skin, is drawn in the pose that `sample` writes, whatever its Playback says.
struct PoseSource {
    static constexpr bool shoal_transient = true;

    const TypeInfo* component = nullptr;
    /// Called in each frame for each such entity that is in view, on many threads at once.
    void (*sample)(const World& world, Entity entity, const Model& model, SkeletonPose& pose) = nullptr;
};

}  // namespace shoal
