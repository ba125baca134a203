#pragma once

#include <shoal/assets/model.hpp>
#include <shoal/physics/collider.hpp>

namespace shoal {

/// The options of `plan_ragdoll`.
struct RagdollOptions {
    /// The most bodies. The bones with the most of the skin on them get one, and the others move with their parents.
    int max_parts = 15;
    /// The mass of the whole, in kilograms.
    float mass = 70;
    /// How much further than in the model's clips a joint may swing, and how far it may twist, in radians.
    float slack = 0.6F;
    float twist = 0.4F;
    /// The parts' collision filter. By default they meet everything but the parts of ragdolls.
    std::uint32_t layers = 1U << 30;
    std::uint32_t mask = ~(1U << 30);
};

/// The bodies and joints for a model's ragdolls. One plan serves any number of them, and you may edit it.
struct RagdollPlan {
    struct Part {
        std::uint32_t bone = 0;
        /// The earlier part on which this one hangs, by a joint at the bone's origin. The first part has none.
        std::uint32_t parent = 0;
        /// The part's shape in the model's units, and the matrix from its space to the bone's.
        Collider collider = {};
        mat4x3 to_bone{1};
        float mass = 1;
        /// The limits of the joint. The part's +y keeps within `cone` of `cone_axis`, which is in its parent's space.
        vec3 cone_axis{0, 1, 0};
        float cone = 1;
        float twist = 0.4F;
    };

    std::vector<Part> parts;
};

/// Fits a capsule to the skin of each large bone, and takes the limits of each joint from how the model's clips move
/// it, so that a knee bends only the way that it does in a walk.
Result<RagdollPlan> plan_ragdoll(const Model& model, const RagdollOptions& options = {});

/// The component of an entity whose bones follow bodies. The entity itself follows the first. Removing the component
/// destroys the bodies. If you destroy the bodies instead, the entity keeps its pose and is yours to move.
struct Ragdoll {
    struct Part {
        std::uint32_t bone = 0;
        Entity body;
        /// From the bone's space to that of the body's Position and Rotation.
        mat4x3 bone_to_body{1};
        /// The bone's matrix in the model's space, as of the last tick.
        mat4x3 matrix{1};
    };

    std::vector<Part> parts;
    /// The entity's Position and Rotation, in the space of the first body.
    vec3 position{0};
    quat rotation = no_rotation;

    Status shoal_validate() const;
};
SHOAL_DETAIL_DESCRIBE(Ragdoll::Part, bone, body, bone_to_body, matrix);
SHOAL_REFLECT(Ragdoll, parts, position, rotation);

/// Hands an entity's skeleton over to physics. The bodies start in its present pose, at the speed of the animation plus
/// `velocity` and any Velocity of the entity's, and are members of its group. The animation stops, and the group's
/// other colliders no longer meet the parts' layers. The entity must have no parent, Body or CharacterController. On an
/// error nothing has changed.
Status make_ragdoll(World& world, Entity entity, const RagdollPlan& plan, vec3 velocity = vec3(0));

}  // namespace shoal
