#pragma once

#include <shoal/physics/character.hpp>
#include <shoal/physics/collider.hpp>

namespace shoal::detail {

/// Checks that each field of a character is in its range.
Status check_numbers(const CharacterController& character);
/// Checks that a collider can be a character's under this scale.
Status check_capsule(const Collider& collider, vec3 scale);

/// The message that names a character and the reason why it is left out.
std::string describe_character_fault(const World& world, Entity entity);

}  // namespace shoal::detail
