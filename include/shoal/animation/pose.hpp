#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/ecs/entity.hpp>
#include <shoal/simd/target.hpp>

// A pose follows from an entity's components alone, and is worked out when something asks for it. It has the same bits
// on every SIMD target. Any number of threads may ask at once.
namespace shoal {

class World;
struct Animator;
struct Playback;
struct Ragdoll;

/// The components that decide a pose. Any may be null.
struct PoseInputs {
    const Animator* animator = nullptr;
    const Playback* playback = nullptr;
    const Ragdoll* ragdoll = nullptr;

    /// Those of an entity.
    static PoseInputs of(const World& world, Entity entity);
};

/// Works out a model's pose, in the model's space. `pose` keeps its memory from one call to the next. With no Animator,
/// a fade blends the bones' matrices, as it does when a crowd is drawn.
void sample_pose(const Model& model, const PoseInputs& inputs, SkeletonPose& pose, SimdTarget simd = {});

/// The pose of an entity with a Look, in its model's space.
Result<SkeletonPose> pose_of(const World& world, Entity entity);

/// The matrix from a bone of an entity's model, or from any other named node of it, to the world.
Result<mat4x3> bone_to_world(const World& world, Entity entity, std::string_view bone);

}  // namespace shoal
