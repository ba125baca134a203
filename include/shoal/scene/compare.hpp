#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/scene/save.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// One way in which a world differs from another (a state diff).
struct WorldDifference {
    /// The type's name without its namespaces. It is "Entity" for which entities exist, their order and the free ids.
    std::string type;
    /// The first entity that differs in this way, or the source of the pair. The default handle for a singleton.
    Entity entity;
    /// What the first world has, against the second: "Health.points of entity 12:1 is 3, and not 4", or "Burning of
    /// entity 7:2 is missing".
    std::string text;
    /// How many entities or pairs differ in this way.
    std::size_t count = 1;
};

/// The most telling difference between two worlds, or nothing if they agree in all that `World::state_hash` covers.
/// The worlds need not be saveable. The call takes about as long as saving both, so compare their hashes first.
///
/// Likely causes come before their effects: another tick or seed; an entity or a component that only one world has;
/// a value, of a game's type before one of Shoal's and the rarest first; and last the order of entities and free ids.
std::optional<WorldDifference> first_difference(const World& a, const World& b);

/// The differences between two saves, most telling first, with one entry for each type and way of differing. It needs
/// none of the types of the program that wrote them. Unlike `first_difference` it also covers transient components,
/// external state, unread events and which systems are switched off. `max_bytes` limits each file.
Result<std::vector<WorldDifference>> compare_saves(std::string_view path_a, std::string_view path_b,
                                                   std::uint64_t max_bytes = default_max_file_bytes);

}  // namespace shoal
