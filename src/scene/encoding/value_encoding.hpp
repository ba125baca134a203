#pragma once

#include <shoal/container/detail/bytes.hpp>
#include <shoal/core/schema.hpp>
#include <shoal/ecs/entity.hpp>

#include <cstdint>

#include "scene/encoding/stored_types.hpp"

// The binary encoding of values in saves and replays. docs/formats.md describes it.
namespace shoal::detail {

/// The deepest nesting of records and lists that a stored value may have.
inline constexpr int max_value_depth = 256;

/// Writes an entity handle as two varints: its index, then its generation.
inline void write_entity(ByteWriter& out, Entity entity) {
    out.number(entity.index);
    out.number(entity.generation);
}

/// Reads what `write_entity` wrote. It refuses an index that only a placeholder from Commands could have.
inline Entity read_entity(ByteReader& in) {
    return {static_cast<std::uint32_t>(in.number(INT32_MAX)), static_cast<std::uint32_t>(in.number(UINT32_MAX))};
}

/// Serializes a reflected value field by field, so that no padding is written. Every value takes at least one byte, so
/// a file's size bounds its reader's work. Throws a Refusal for a value that ValueReader could not read back.
void write_value(ByteWriter& out, const Schema& schema, const void* value);

/// Like `write_value`, for bytes that are only compared: it refuses nothing.
void write_any_value(ByteWriter& out, const Schema& schema, const void* value);

/// Refuses a stored value that lies deeper than `max_value_depth`.
inline void check_depth(int depth) {
    if (depth > max_value_depth) ByteReader::malformed("its values lie too deep in each other");
}

/// Reads past one stored value, which lies `depth` deep in others. Throws a Refusal if it is malformed.
void skip_value(ByteReader& in, const StoredTypes& types, const StoredSchema& schema, int depth = 0);

}  // namespace shoal::detail
