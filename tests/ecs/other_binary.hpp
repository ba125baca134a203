#pragma once

#include "components.hpp"

// A shared library with hidden symbols, so it has a TypeInfo of its own for every type.
namespace other_binary {

/// Spawns Health{7}, Position{1, 2, 3}, and that library's own `Local` of 9.
[[gnu::visibility("default")]] shoal::Entity spawn(shoal::World& world);
[[gnu::visibility("default")]] int total_health(shoal::World& world);
[[gnu::visibility("default")]] const shoal::TypeInfo& health_type();
/// Spawns a `::Disputed` of 24 bytes.
[[gnu::visibility("default")]] void spawn_disputed(shoal::World& world);

}  // namespace other_binary
