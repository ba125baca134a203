#include "physics/character/character_validation.hpp"

#include <shoal/physics/detach.hpp>

#include "physics/character/character_motor.hpp"
#include "physics/support/range_check.hpp"
#include "physics/support/value_or_default.hpp"
#include "physics/validation.hpp"

namespace shoal {
namespace detail {

Status check_numbers(const CharacterController& character) {
    constexpr float fastest = CharacterController::max_speed;
    RangeCheck check;
    check("walk", character.walk, -fastest, fastest)("impulse", character.impulse);
    check("step_height", character.step_height, 0, 100)("max_slope, in radians,", character.max_slope, 0, 1.5F);
    check("acceleration", character.acceleration, 0)("air_acceleration", character.air_acceleration, 0);
    check("jump_speed", character.jump_speed, 0, fastest)("coyote_time", character.coyote_time, 0);
    check("crouch_scale", character.crouch_scale, 0, 1)("gravity", character.gravity, -1000, 1000);
    check("mass", character.mass, min_size, max_size)("push_force", character.push_force, 0);
    check("ground_normal", character.ground_normal, -1.001F, 1.001F);
    check("ground_velocity", character.ground_velocity, -fastest, fastest)("feet", character.feet);
    const CharacterMemory& memory = character.memory;
    check("memory", memory.ground_position)("memory", glm::dot(memory.ground_rotation, memory.ground_rotation), 0.5F,
                                            2);
    check("memory", memory.support_height, -fastest, fastest)("memory", memory.standing_height, 0, 2 * max_size);
    return check("memory", memory.coyote_left, 0).status();
}

Status check_capsule(const Collider& collider, vec3 scale) {
    if (collider.shape != Shape::capsule || collider.trigger)
        return Error{"its Collider must be a capsule, and no trigger"};
    if (Status sizes = check_sizes(collider); !sizes) return sizes;
    const CharacterCapsule capsule = capsule_of(collider, collider.height, scale);
    RangeCheck check;
    return check("its capsule's radius", capsule.radius, 0.01F, 100)("its capsule's height", 2 * capsule.tip(), 0, 400)
        .status();
}

std::string describe_character_fault(const World& world, Entity entity) {
    const Status status = world.get<CharacterController>(entity).shoal_validate(world, entity);
    if (status) return "";
    return concat({"entity ", entity.index, ":", entity.generation, ": CharacterController: ", status.error().message});
}

}  // namespace detail

Status CharacterController::shoal_validate(const World& world, Entity owner) const {
    if (Status numbers = detail::check_numbers(*this); !numbers) return numbers;
    if (world.has<Body>(owner)) return Error{"a character cannot have a Body too: remove one of the two"};
    if (world.has<Parent>(owner) && !world.has<DetachFromParent>(owner))
        return Error{"a character cannot have a parent: it rides what it stands on"};
    const auto* const own = world.try_get<Collider>(owner);
    const Collider collider = own ? *own : Collider{.shape = Shape::capsule};
    if (Status placed = collider.shoal_validate(world, owner); !placed) return placed;
    return detail::check_capsule(collider, detail::value_or_default(world.try_get<Scale>(owner)).value);
}

}  // namespace shoal
