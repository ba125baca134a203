#include "physics/character/character_motor.hpp"

#include <shoal/math/trig.hpp>

#include "physics/character/depenetration.hpp"
#include "physics/solver/solver_body.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// A character that rises from its ground faster than this, in metres a second, has been thrown off it.
constexpr float lift_off_speed = 0.01F;
/// Characters that overlap part at up to this speed each.
constexpr float parting_speed = 3;
/// Ground that moves faster than this has been put elsewhere, and leaves its riders behind.
constexpr float max_ride_speed = 200;

}  // namespace

CharacterCapsule capsule_of(const Collider& collider, float height, vec3 scale) {
    scale = abs_of(scale);
    const float radius = collider.radius * std::max(scale.x, scale.z);
    const float half = height * 0.5F * scale.y - radius;
    return {radius, half > 1e-4F * radius ? half : 0};
}

/// The tick of one character.
class CharacterMotor::Tick {
public:
    Tick(CharacterMotor& motor, MovingCharacter& character, const Conditions& conditions)
        : motor_(motor),
          near_(motor.near_),
          character_(character),
          own_(*character.controller),
          conditions_(conditions),
          world_(conditions.scene.world),
          dt_(conditions.dt),
          free_axes_(1, 1, conditions.scene.colliders.planar ? 0 : 1),
          // The margin keeps a slope of just the limit walkable where the tolerance of a cast tilts its edges.
          min_ground_y_(math::cos(own_.max_slope + 0.005F)),
          capsule_(capsule_of(*character.collider, character.height, character.scale)),
          origin_(character.position * free_axes_) {}

    void run() {
        forget_ground_if_moved();
        const vec3 ride = find_ride();
        const vec3 way = accelerate(ride);
        if (own_.crouch != own_.crouched) change_stance();
        look_around(ride, way);

        Locomotion locomotion(near_, own_, min_ground_y_, get_free(ride), own_.memory.support_height);
        if (is_on_foot_) {
            const vec3 start = locomotion.position();
            if (locomotion.walk(way, own_.ground_normal.y >= min_ground_y_ ? own_.ground_normal : character_up))
                velocity_ = level_part(locomotion.position() - start) / dt_;
        } else {
            const ContactPlanes planes = locomotion.fly(way);
            // The way of the first tick in the air is relative to the ground, which has carried the character already.
            velocity_ = planes.clip(velocity_ + own_.ground_velocity);
            own_.ground_velocity = level_part(planes.clip(level_part(own_.ground_velocity)));
            velocity_ -= own_.ground_velocity;
        }
        list_pushes(locomotion);
        if (conditions_.has_listeners) list_touches(locomotion.position());
        finish(locomotion);
    }

private:
    vec3 feet_at(vec3 center) const { return center - character_up * capsule_.tip(); }

    /// A character that a system has put elsewhere is no longer on its ground.
    void forget_ground_if_moved() {
        if (!own_.ground || glm::distance(feet_at(character_.position), own_.feet) <= capsule_.radius) return;
        *character_.velocity -= own_.ground_velocity;
        own_.ground = {};
        own_.ground_normal = own_.ground_velocity = vec3(0);
        own_.memory.coyote_left = 0;
    }

    EntityPose pose_of_ground(Entity ground) const {
        const EntityPose pose = PoseResolver(world_).world_pose(ground);
        if (!is_valid(pose)) return {own_.memory.ground_position, own_.memory.ground_rotation};
        return {pose.position, normalized_rotation(pose.rotation)};
    }

    /// How far the ground has carried the character since the last tick. Going by poses rather than by speeds makes it
    /// exact on a turning platform, and serves for all that moves a collider.
    vec3 find_ride() {
        if (!own_.ground || !world_.has<Collider>(own_.ground)) return vec3(0);
        const EntityPose pose = pose_of_ground(own_.ground);
        const vec3 old_position = std::exchange(own_.memory.ground_position, pose.position);
        const quat old_rotation = std::exchange(own_.memory.ground_rotation, pose.rotation);
        vec3 ride = pose.position - old_position;
        // A character turns to look about, which must not swing one that stands on its head.
        if (pose.rotation != old_rotation && !conditions_.scene.characters.contains(own_.ground.index)) {
            const quat turn = glm::normalize(pose.rotation * glm::conjugate(old_rotation));
            const vec3 arm = feet_at(character_.position) + character_up * capsule_.radius - old_position;
            ride += turn * arm - arm;
            character_.turn = 2 * math::atan2(turn.y, turn.w);
        }
        return glm::length(ride) <= max_ride_speed * dt_ ? ride * free_axes_ : vec3(0);
    }

    /// Applies the wishes, the impulse and gravity to the velocity, and returns the way to go in this tick.
    vec3 accelerate(vec3 ride) {
        velocity_ = (*character_.velocity - own_.ground_velocity + own_.impulse / own_.mass) * free_axes_;
        if (own_.ground) {
            if (own_.memory.has_landed) velocity_ += level_part(own_.ground_velocity - ride / dt_);
            own_.ground_velocity = ride / dt_;
        }
        is_on_foot_ = own_.ground && velocity_.y <= lift_off_speed;
        if (is_on_foot_) velocity_.y = 0;

        vec3 change = level_part(own_.walk * free_axes_ - velocity_);
        if (const vec3 downhill = level_part(own_.ground_normal); !own_.ground && glm::dot(change, downhill) < 0) {
            // Steering against a steep slope would let the character cling to it.
            change -= downhill * (glm::dot(change, downhill) / std::max(length_squared(downhill), 1e-6F));
        }
        velocity_ += clamp_length(change, (is_on_foot_ ? own_.acceleration : own_.air_acceleration) * dt_);

        if (own_.jump && (is_on_foot_ || own_.memory.coyote_left > 0)) {
            velocity_.y = std::max(velocity_.y, own_.jump_speed);
            is_on_foot_ = false;
            own_.memory.coyote_left = 0;
        }
        velocity_ = clamp_length(velocity_, CharacterController::max_speed);
        if (is_on_foot_) return velocity_ * dt_;
        // Going at the tick's mean velocity makes a jump equally high at any tick rate.
        const vec3 gain = character_up * (conditions_.gravity * own_.gravity * dt_);
        const vec3 mean = velocity_ + gain / 2.0F + (own_.ground ? vec3(0) : own_.ground_velocity);
        velocity_ += gain;
        return clamp_length(mean, CharacterController::max_speed) * dt_;
    }

    /// Crouches, or stands up if there is room. The feet stay where they are.
    void change_stance() {
        const Collider& collider = *character_.collider;
        const float wanted = own_.crouch ? collider.height * own_.crouch_scale : own_.memory.standing_height;
        const float height = std::max(wanted, 2 * collider.radius);
        const CharacterCapsule capsule = capsule_of(collider, height, character_.scale);
        const vec3 rise = character_up * (capsule.tip() - capsule_.tip());
        if (rise.y > 0) {
            look_around(vec3(0), 2.0F * rise);
            if (near_.cast(vec3(0), 2.0F * rise)) return;
        }
        own_.memory.standing_height = own_.crouch ? collider.height : 0;
        own_.crouched = own_.crouch;
        character_.height = height;
        character_.position += rise;
        origin_ += rise;
        capsule_ = capsule;
    }

    void look_around(vec3 ride, vec3 way) {
        const float stride = glm::length(way);
        // A walk also probes for treads ahead, and for the ground below.
        const float aside = capsule_.radius * 0.3F;
        const float above = is_on_foot_ ? own_.step_height + 1.1F * stride + aside : aside;
        const Bounds path = Bounds{vec3(0), vec3(0)}.swept(ride).swept(way);
        const vec3 margin(aside, above, aside);
        near_.reset(conditions_.scene, character_.entity, *character_.collider, capsule_, origin_,
                    {path.low - margin, path.high + margin}, stride);
    }

    /// Rides along with the ground, and gets out of other characters and of all else. Returns the position then.
    vec3 get_free(vec3 ride) {
        vec3 position(0);
        if (ride != vec3(0)) {
            const Entity ground = own_.ground;
            const Entity body = PoseResolver(world_).world_frame(ground).body;
            position = shove_character(near_, position, ride, [&](const Proxy& proxy, std::uint32_t /*part*/) {
                return proxy.entity == ground || proxy.owner == body;
            });
        }
        if (near_.crowding() != vec3(0)) {
            position = shove_character(near_, position, clamp_length(near_.crowding(), parting_speed * dt_),
                                       [](const Proxy&, std::uint32_t) { return false; });
        }
        own_.squeezed = !depenetrate(world_, near_, min_ground_y_, position);
        if (position != vec3(0)) near_.shift_characters(position);
        return position;
    }

    void list_pushes(const Locomotion& locomotion) {
        for (const CharacterContact& wall : locomotion.walls()) {
            if (wall.is_character || !dynamic_body_of(world_, *wall.proxy)) continue;
            const vec3 direction = math::normalize_or(-level_part(wall.normal), vec3(0));
            if (const float speed = glm::dot(own_.walk, direction); speed > 0) {
                motor_.pushes.push_back({character_.key, wall.proxy->owner, direction,
                                         speed + glm::dot(own_.ground_velocity, direction), own_.push_force, vec3(0)});
            }
        }
        const std::optional<CharacterSupport>& support = locomotion.support();
        const float weight = -own_.mass * own_.gravity * conditions_.gravity;
        if (support && weight > 0 && dynamic_body_of(world_, *support->proxy)) {
            motor_.pushes.push_back(
                {character_.key, support->proxy->owner, vec3(0), 0, weight, origin_ + support->point});
        }
    }

    void list_touches(vec3 position) {
        near_.each_touch(
            position, [&](const Proxy& other) { return character_.collider->events || other.events; },
            [&](const CharacterContact& contact) {
                motor_.touches.push_back({character_.key,
                                          contact.proxy->key,
                                          {.a = character_.entity,
                                           .b = contact.proxy->entity,
                                           .point = origin_ + contact.point,
                                           .normal = -contact.normal,
                                           .depth = std::max(-contact.distance - capsule_.skin(), 0.0F)}});
            });
    }

    void finish(const Locomotion& locomotion) {
        const std::optional<CharacterSupport>& support = locomotion.support();
        CharacterMemory& memory = own_.memory;
        memory.has_landed = support && !is_on_foot_;
        memory.support_height = support ? locomotion.support_height() : 0;
        if (support) {
            if (const Entity ground = support->proxy->entity; ground != own_.ground) {
                const EntityPose pose = pose_of_ground(ground);
                memory.ground_position = pose.position;
                memory.ground_rotation = pose.rotation;
            }
            memory.coyote_left = own_.coyote_time;
            velocity_.y = 0;
        } else {
            memory.coyote_left = velocity_.y > lift_off_speed ? 0 : std::max(memory.coyote_left - dt_, 0.0F);
            velocity_.y += std::exchange(own_.ground_velocity.y, 0.0F);
        }
        own_.ground = support ? support->proxy->entity : Entity();
        own_.ground_normal = support ? support->normal : locomotion.steep_normal();
        own_.jump = false;
        own_.impulse = vec3(0);
        *character_.velocity = velocity_ + own_.ground_velocity;
        character_.position =
            glm::clamp(character_.position + locomotion.position() * free_axes_, -physics_limit, physics_limit);
        own_.feet = feet_at(character_.position);
    }

    CharacterMotor& motor_;
    Surroundings& near_;
    MovingCharacter& character_;
    CharacterController& own_;
    const Conditions& conditions_;
    const World& world_;
    float dt_;
    vec3 free_axes_;
    /// The least y of a normal on which the character can stand.
    float min_ground_y_;
    CharacterCapsule capsule_;
    /// The capsule's centre before it moves, to which the Surroundings are relative.
    vec3 origin_;
    /// The character's velocity relative to `ground_velocity`.
    vec3 velocity_{0};
    /// Whether the character starts this tick on the ground, and stays there by its own will.
    bool is_on_foot_ = false;
};

void CharacterMotor::move(MovingCharacter& character, const Conditions& conditions) {
    Tick(*this, character, conditions).run();
}

}  // namespace shoal::detail
