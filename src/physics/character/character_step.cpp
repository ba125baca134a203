#include "physics/character/character_step.hpp"

#include <shoal/math/rotation.hpp>

#include "physics/broad_phase/collider_index.hpp"
#include "physics/character/character_validation.hpp"
#include "physics/character/depenetration.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t character_batch = 64;
/// A body bears at most this many times its own weight from one character. More would squirt a pebble from underfoot.
constexpr float max_load_ratio = 10;

template <class T>
void give_characters(World& world, const T& value) {
    const auto lacking = world.query<With<CharacterController>, Without<T>>();
    if (lacking.empty()) return;
    for (const Entity entity : lacking.entities()) world.add(entity, value);
}

}  // namespace

void CharacterStep::prepare(World& world) {
    const auto by_matrix = world.query<With<CharacterController, LocalToWorld>, Without<Position, Parent>>();
    for (const Entity entity : by_matrix.entities())
        world.add(entity, Position{PoseResolver(world).world_pose(entity).position});
    give_characters(world, Collider{.shape = Shape::capsule});
    give_characters(world, Position{});
    give_characters(world, Rotation{});
    give_characters(world, Velocity{});

    // Scenery would stop a dynamic body that rises under it. So the rider of one goes ahead while the bodies move.
    lifted_.clear();
    const float dt = StepContext(world).dt;
    world.query<const CharacterController, const Position>().each(
        [&](Entity entity, const CharacterController& character, const Position& position) {
            if (!(character.ground_velocity.y > 0) || !within_limit(character.ground_velocity)) return;
            const Body* const body = world.try_get<Body>(PoseResolver(world).world_frame(character.ground).body);
            if (body && !body->kinematic) lifted_.emplace_back(entity, position.value);
        });
    // It goes twice the way of a tick, since a speculative contact brakes a body that would touch in one more substep.
    for (const auto& [entity, position] : lifted_)
        world.get<Position>(entity).value.y += 2 * dt * world.get<const CharacterController>(entity).ground_velocity.y;
}

std::span<Touch> CharacterStep::run(World& world, const PhysicsSettings& settings, std::span<Touch> of_bodies) {
    for (const auto& [entity, position] : lifted_) world.get<Position>(entity).value = position;
    const StepContext context(world);
    auto& index = world.cache<ColliderIndex>();
    const ColliderView colliders = index.view();
    list_characters(world);

    const CharacterScene scene{world, colliders, indices_};
    const CharacterMotor::Conditions conditions{scene, context.dt, settings.gravity.y, index.has_listeners()};
    motors_.resize((characters_.size() + character_batch - 1) / character_batch);
    context.jobs.parallel_for(characters_.size(), character_batch, [&](std::size_t begin, std::size_t end) {
        CharacterMotor& motor = motors_[begin / character_batch];
        motor.pushes.clear();
        motor.touches.clear();
        for (std::size_t i = begin; i < end; ++i) motor.move(characters_[i], conditions);
    });

    write_poses();
    apply_pushes(world, settings, context.dt);
    for (const auto& [entity, collider] : new_colliders_) world.add(entity, collider);
    return merge_touches(of_bodies, context.jobs);
}

void CharacterStep::list_characters(World& world) {
    characters_.clear();
    destinations_.clear();
    indices_.clear();
    Entity culprit;
    Buffer<CharacterController*, 8> left_out;
    world
        .query<CharacterController, const Collider, Position, Rotation, Velocity, Optional<const Scale>,
               Optional<const SortKey>, Optional<const Parent>, Optional<const Body>>()
        .each([&](Entity entity, CharacterController& controller, const Collider& collider, Position& position,
                  Rotation& rotation, Velocity& velocity, const Scale* scale, const SortKey* key, const Parent* parent,
                  const Body* body) {
            const EntityPose pose{position.value, rotation.value, scale ? scale->value : vec3(1)};
            if (parent || body || !is_valid(pose) || !within_limit(velocity.value) || !check_numbers(controller) ||
                !check_capsule(collider, pose.scale)) [[unlikely]] {
                if (!culprit || entity.index < culprit.index) culprit = entity;
                left_out.push_back(&controller);
                return;
            }
            characters_.push_back({entity, key_of(entity, key), &controller, &collider, &velocity.value, pose.scale,
                                   position.value, 0, collider.height});
            destinations_.push_back({&position, &rotation});
            indices_.insert(entity.index);
        });
    problem_ = culprit ? describe_character_fault(world, culprit) : "";
    // A wrong impulse so costs its character only one tick.
    for (CharacterController* controller : left_out) controller->impulse = vec3(0);
}

void CharacterStep::write_poses() {
    new_colliders_.clear();
    for (std::size_t i = 0; i < characters_.size(); ++i) {
        const MovingCharacter& character = characters_[i];
        destinations_[i].position->value = character.position;
        if (character.turn != 0) {
            quat& rotation = destinations_[i].rotation->value;
            rotation = normalized_rotation(math::angle_axis(character.turn, character_up) * rotation);
        }
        if (character.height != character.collider->height)
            new_colliders_.emplace_back(character.entity, *character.collider).second.height = character.height;
    }
}

void CharacterStep::apply_pushes(World& world, const PhysicsSettings& settings, float dt) {
    pushes_.clear();
    for (const CharacterMotor& motor : motors_) pushes_.insert(pushes_.end(), motor.pushes.begin(), motor.pushes.end());
    // One character's pushes add to different bodies or fields, so their order does not matter.
    std::ranges::sort(pushes_, {}, &CharacterPush::key);
    for (const CharacterPush& push : pushes_) {
        Body& body = world.get<Body>(push.body);
        const Velocity* const velocity = world.try_get<Velocity>(push.body);
        const Rotation* const rotation = world.try_get<const Rotation>(push.body);
        const float mass = body.total_mass();
        if (!velocity || !rotation || !check_numbers(body) || mass == 0) continue;
        if (push.direction == vec3(0)) {
            const float weight = std::min(push.force, max_load_ratio * mass * std::abs(settings.gravity.y));
            const vec3 center = body.center_of_mass(world.get<const Position>(push.body).value, rotation->value);
            body.add_force(-character_up * weight, push.point - center);
        } else {
            // The pushes so far count, so a crowd makes a body no faster than it walks.
            const float speed = glm::dot(velocity->value + body.impulse / mass, push.direction);
            body.impulse += push.direction * std::clamp((push.speed - speed) * mass, 0.0F, push.force * dt);
        }
    }
}

std::span<Touch> CharacterStep::merge_touches(std::span<Touch> of_bodies, JobSystem& jobs) {
    if (std::ranges::all_of(motors_, [](const CharacterMotor& motor) { return motor.touches.empty(); }))
        return of_bodies;

    // Of several touches of one pair the first is kept: that of the bodies, which has the impulse, or else that which
    // the character with the lower key has found.
    touches_.assign(of_bodies.begin(), of_bodies.end());
    for (const bool is_reversed : {false, true}) {
        for (const CharacterMotor& motor : motors_) {
            for (const Touch& touch : motor.touches) {
                if ((touch.key_b < touch.key_a) != is_reversed) continue;
                touches_.push_back(
                    is_reversed ? Touch{touch.key_b, touch.key_a, touch.collision.from(touch.collision.b)} : touch);
            }
        }
    }
    radix_sort(std::span(touches_), spare_touches_, jobs, [](const Touch& touch) { return touch.key_b; });
    radix_sort(std::span(touches_), spare_touches_, jobs, [](const Touch& touch) { return touch.key_a; });
    touches_.erase(std::ranges::unique(touches_, {}, &Touch::keys).begin(), touches_.end());
    return touches_;
}

}  // namespace shoal::detail
