#pragma once

#include <shoal/ecs/entity.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// The first field in which two values differ.
struct ValueDifference {
    /// The way to the field from the whole value, such as ".path[2].cost".
    std::string path;
    /// What completes a sentence about that field, such as "is 3, and not 4".
    std::string predicate;
};

/// Compares two encoded values of one schema, whose depth the caller has checked. All NaNs are equal, as in a hash.
std::optional<ValueDifference> value_difference(const StoredTypes& types, std::uint32_t schema, std::string_view a,
                                                std::string_view b);

/// An entity as messages name it: "entity 12:1", or "no entity".
std::string entity_phrase(Entity entity);

}  // namespace shoal::detail
