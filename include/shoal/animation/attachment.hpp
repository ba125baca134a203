#pragma once

#include <shoal/assets/skeleton.hpp>
#include <shoal/core/reflect.hpp>

namespace shoal {

class World;
struct Entity;

/// Fixes an entity to a bone of its parent's model. Each tick writes the entity's Position, Rotation and Scale, and
/// adds those that it lacks. The parent may have an Animator, only a Playback, or neither.
struct BoneAttachment {
    /// The name of a bone, or of any other node of the model's file.
    std::string bone;
    /// Where the entity is, in the bone's space.
    vec3 position{0};
    quat rotation = no_rotation;
    vec3 scale{1};

    Status shoal_validate() const;
};
SHOAL_REFLECT(BoneAttachment, bone, position, rotation, scale);

/// Makes `entity` a child of `owner` that follows a bone, and puts it there at once. On an error nothing has changed.
Status attach(World& world, Entity entity, Entity owner, BoneAttachment attachment);

}  // namespace shoal
