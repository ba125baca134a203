#pragma once

#include <shoal/ecs/serialization.hpp>

#include "scene/encoding/value_reader.hpp"
#include "scene/saves/save_contents.hpp"

namespace shoal::detail {

/// Decodes a block of `count` values. Their type must be one that `LoadOptions::renamed` does not drop.
ValueArray read_stored_values(const SaveContents::Values& stored, std::size_t count, ValueReader& values,
                              Budget& memory);

/// Rebuilds the entities of a save, with their ids, components, pairs and ranks. Throws a Refusal if they are
/// malformed, or do not suit this program's types.
void read_entities(SaveContents& save, ValueReader& values, Budget& memory, serialization::WorldBuilder& builder);

}  // namespace shoal::detail
