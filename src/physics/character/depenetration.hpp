#pragma once

#include <shoal/physics/body.hpp>

#include "physics/character/surroundings.hpp"

namespace shoal::detail {

/// The dynamic Body that a collider belongs to, or null.
inline const Body* dynamic_body_of(const World& world, const Proxy& proxy) {
    const Body* const body = world.try_get<Body>(proxy.owner);
    return body && !body->kinematic ? body : nullptr;
}

/// Moves a character that something else shoves: it slides along the pieces that are not exempt, and heeds no other
/// character. Returns where it ends.
vec3 shove_character(Surroundings& near, vec3 from, vec3 way, Surroundings::Exemption is_exempt);

/// Moves a character out of the pieces that it overlaps, and never through one that it does not. Surfaces whose normal
/// has a y of `min_ground_y` or more lift it straight up. Returns false if it is left squeezed.
bool depenetrate(const World& world, Surroundings& near, float min_ground_y, vec3& position);

}  // namespace shoal::detail
