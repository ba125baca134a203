#include <shoal/animation/ragdoll.hpp>

#include <shoal/animation/pose.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>
#include <shoal/physics/body.hpp>
#include <shoal/physics/character.hpp>
#include <shoal/physics/joint.hpp>

#include "animation/layers.hpp"
#include "animation/systems.hpp"
#include "animation/world_access.hpp"

namespace shoal {
namespace detail {
namespace {

/// The friction of a joint, in newton metres for each kilogram and metre of its part. Without it a limb swings for
/// ever.
constexpr float joint_friction = 0.6F;

/// The system "animation.ragdolls".
void follow_bodies(Query<Ragdoll> ragdolls, Lookup<const Position> positions, Lookup<const Rotation> rotations,
                   Lookup<const Scale> scales, Lookup<Position> own_positions, Lookup<Rotation> own_rotations) {
    ragdolls.each([&](Entity entity, Ragdoll& ragdoll) {
        const auto is_placed = [&](Entity each) { return positions.has(each) && rotations.has(each); };
        if (ragdoll.parts.empty() || !is_placed(entity) || !is_placed(ragdoll.parts[0].body)) return;
        const Entity first = ragdoll.parts[0].body;
        const BoneTransform owner{positions[first].value + rotations[first].value * ragdoll.position,
                                  glm::normalize(rotations[first].value * ragdoll.rotation),
                                  scales.has(entity) ? scales[entity].value : vec3(1)};
        if (positions[entity].value != owner.translation) own_positions[entity].value = owner.translation;
        if (rotations[entity].value != owner.rotation) own_rotations[entity].value = owner.rotation;
        const mat4x3 to_model = math::inverse_or_identity(owner.matrix());
        for (Ragdoll::Part& part : ragdoll.parts) {
            if (!is_placed(part.body)) continue;
            const mat4x3 body = BoneTransform{positions[part.body].value, rotations[part.body].value}.matrix();
            part.matrix = math::compose(to_model, math::compose(body, part.bone_to_body));
        }
    });
}

void destroy_bodies(Entity entity, const Ragdoll& ragdoll, Commands& commands) {
    commands.call([entity, parts = ragdoll.parts](World& world) {
        // Replacing the component calls this too, and must spare the bodies that the new value has.
        const auto* const next = world.try_get<const Ragdoll>(entity);
        for (const Ragdoll::Part& part : parts) {
            if (next && std::ranges::count(next->parts, part.body, &Ragdoll::Part::body) > 0) continue;
            if (auto* const linked = world.try_get<Linked>(entity))
                linked->members.resize(std::ranges::remove(linked->members, part.body).begin() -
                                       linked->members.begin());
            world.destroy(part.body);
        }
    });
}

Status check_ragdoll(const World& world, Entity entity, const Model& model, const RagdollPlan& plan) {
    if (world.has<Ragdoll>(entity)) return Error{"the entity is a ragdoll already"};
    if (world.has<Parent>(entity) || world.has<Body>(entity) || world.has<CharacterController>(entity))
        return Error{"a ragdoll moves its entity, which so must have no parent, Body or CharacterController"};
    if (plan.parts.empty()) return Error{"the plan of the ragdoll has no parts"};
    for (std::size_t i = 0; i < plan.parts.size(); ++i) {
        const RagdollPlan::Part& part = plan.parts[i];
        if (part.bone >= model.skeleton.bones.size() ||
            (i > 0 && (part.parent >= i || part.bone <= plan.parts[i - 1].bone)))
            return Error{
                "the plan of the ragdoll is not of this model, or its parts are not in the order of their bones"};
    }
    return {};
}

/// The pose that the animation would have after some seconds, with its root motion.
SkeletonPose pose_after(const Model& model, Animator animator, const Playback* playing, float seconds) {
    std::optional<Playback> playback = playing ? std::optional(*playing) : std::nullopt;
    if (playback) playback->advance(model.clips, seconds);
    for (AnimationLayer& layer : animator.layers)
        advance_layer(layer, LayerClips(layer, model).step(layer, seconds), seconds);
    SkeletonPose pose;
    sample_pose(model, {&animator, playback ? &*playback : nullptr}, pose);
    const RootMotion& root = animator.root_motion;
    const mat4x3 travel = BoneTransform{root.moved, math::angle_axis(root.turned, {0, 1, 0})}.matrix();
    for (mat4x3& bone : root.moves_entity ? pose.bones : std::span<mat4x3>()) bone = math::compose(travel, bone);
    return pose;
}

/// The angular velocity that turns from one rotation to another in some seconds.
vec3 spin_between(quat from, quat to, float seconds) {
    const quat change = to * glm::conjugate(from);
    return vec3(change.x, change.y, change.z) * ((change.w < 0 ? -2 : 2) / seconds);
}

Joint joint_of(const RagdollPlan::Part& part, const BoneTransform& own, const BoneTransform& parent, vec3 pivot) {
    const vec3 axis = glm::conjugate(parent.rotation) * (own.rotation * vec3(0, 1, 0));
    const vec3 cone_axis = math::normalize_or(part.cone_axis, axis);
    // IK or a blend may have taken the limb out of its cone, from where the joint would fling it.
    const float swing = math::acos(std::clamp(glm::dot(axis, cone_axis), -1.0F, 1.0F));
    return {.anchor_a = glm::conjugate(own.rotation) * (pivot - own.translation),
            .anchor_b = glm::conjugate(parent.rotation) * (pivot - parent.translation),
            .axis = {0, 1, 0},
            .motor_torque = joint_friction * part.mass * part.collider.height * own.scale.y,
            .cone = std::min(std::max(part.cone, swing), math::pi),
            .cone_axis = cone_axis,
            .twist_low = -std::max(part.twist, 0.001F),
            .twist_high = std::max(part.twist, 0.001F)};
}

/// Keeps the colliders of an entity's group from meeting its ragdoll. A hit box follows the parts, and so would push
/// them on for ever.
void ignore_parts(World& world, Entity entity, const RagdollPlan& plan) {
    std::uint32_t layers = 0;
    for (const RagdollPlan::Part& part : plan.parts) layers |= part.collider.layers;
    const auto group = world.group_of(entity);
    for (const Entity member : std::vector(group.begin(), group.end())) {
        if (!world.has<Collider>(member)) continue;
        Collider collider = world.get<const Collider>(member);
        collider.mask &= ~layers;
        world.add(member, collider);
    }
}

}  // namespace

void add_ragdolls(App& app) {
    app.world().on_remove<Ragdoll>(destroy_bodies);
    app.add_system("animation.ragdolls", follow_bodies).last().before("transform").idles_when_empty();
}

}  // namespace detail

Status Ragdoll::shoal_validate() const {
    const auto is_finite = [](const mat4x3& matrix) { return std::isfinite(glm::dot(matrix * vec4(1), vec3(1))); };
    const auto is_whole = [&](const Part& part) { return is_finite(part.bone_to_body) && is_finite(part.matrix); };
    if (is_finite(BoneTransform{position, rotation}.matrix()) && std::ranges::all_of(parts, is_whole)) return {};
    return Error{"its transforms must be finite"};
}

Status make_ragdoll(World& world, Entity entity, const RagdollPlan& plan, vec3 velocity) {
    using namespace detail;
    const DefaultFloatMode float_mode;
    const Result<const Model*> model = model_of(world, entity);
    if (!model) return model.error();
    if (Status fits = check_ragdoll(world, entity, **model, plan); !fits) return fits;

    const PoseInputs inputs = PoseInputs::of(world, entity);
    const Animator animator = inputs.animator ? *inputs.animator : Animator();
    const float seconds = world.singleton<const Time>().dt;
    SkeletonPose now;
    sample_pose(**model, {&animator, inputs.playback}, now);
    const SkeletonPose next = pose_after(**model, animator, inputs.playback, seconds);
    const mat4x3 to_world = Placements(world).to_world(entity);
    if (const auto* const own = world.try_get<const Velocity>(entity)) velocity += own->value;

    Ragdoll ragdoll;
    std::vector<BoneTransform> bodies;
    for (const RagdollPlan::Part& part : plan.parts) {
        const auto body_in = [&](const SkeletonPose& pose) {
            return BoneTransform::from(math::compose(to_world, math::compose(pose.bones[part.bone], part.to_bone)));
        };
        const BoneTransform& own = bodies.emplace_back(body_in(now));
        const BoneTransform later = body_in(next);
        const mat4x3 bone = math::compose(to_world, now.bones[part.bone]);
        const Entity body = world.spawn(
            part.collider,
            Body{.mass = part.mass, .spin_damping = 0.5F, .spin = spin_between(own.rotation, later.rotation, seconds)},
            Position{own.translation}, Rotation{own.rotation}, Scale{vec3(std::max(own.scale.y, 1e-6F))},
            Velocity{velocity + (later.translation - own.translation) / seconds});
        if (!ragdoll.parts.empty()) {
            Joint joint = joint_of(part, own, bodies[part.parent], bone[3]);
            joint.a = body;
            joint.b = ragdoll.parts[part.parent].body;
            world.add(body, joint);
        }
        const mat4x3 to_body = math::inverse_or_identity(BoneTransform{own.translation, own.rotation}.matrix());
        ragdoll.parts.push_back({part.bone, body, math::compose(to_body, bone), now.bones[part.bone]});
    }

    const BoneTransform owner = BoneTransform::from(to_world);
    if (!world.has<Scale>(entity) && !world.has<Position>(entity)) world.add(entity, Scale{owner.scale});
    if (!world.has<Position>(entity)) world.add(entity, Position{owner.translation});
    if (!world.has<Rotation>(entity)) world.add(entity, Rotation{owner.rotation});
    ragdoll.position =
        glm::conjugate(bodies[0].rotation) * (world.get<const Position>(entity).value - bodies[0].translation);
    ragdoll.rotation = glm::conjugate(bodies[0].rotation) * world.get<const Rotation>(entity).value;
    if (auto* const playback = world.try_get<Playback>(entity)) {
        playback->speed = 0;
        playback->fade = {};
    }
    ignore_parts(world, entity, plan);
    if (!world.has<Animator>(entity)) world.add(entity, Animator{});
    if (!world.has<Linked>(entity)) world.add(entity, Linked{});
    for (const Ragdoll::Part& part : ragdoll.parts) world.get<Linked>(entity).members.push_back(part.body);
    world.add(entity, std::move(ragdoll));
    return {};
}

}  // namespace shoal
