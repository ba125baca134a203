#include <shoal/ecs/detail/archetype.hpp>

#include <shoal/core/check.hpp>
#include <shoal/ecs/groups.hpp>

#include <algorithm>

#include "ecs/structural/entity_references.hpp"

namespace shoal::detail {
namespace {

std::size_t value_bytes(const TypeInfo& type, std::size_t rows) {
    return align_up(type.kind == ComponentKind::chunk ? type.size : rows * stride_of(type));
}

/// What one entity counts towards `max_entity_bytes`. Its id, and each enable bit, count as a cache line.
std::size_t entity_bytes(std::span<const ComponentKey> keys) {
    std::size_t bytes = cache_line;
    for (const ComponentKey& key : keys)
        bytes += value_bytes(*key.type, 1) + (key.type->kind == ComponentKind::enableable ? cache_line : 0);
    return bytes;
}

[[noreturn]] void fail_too_large(std::span<const ComponentKey> keys) {
    std::string sizes;
    for (const ComponentKey& key : keys) {
        if (!key.shared) sizes += concat({sizes.empty() ? "" : ", ", key.type->name, " (", key.type->size, ")"});
    }
    fail({"one entity with these components needs ", entity_bytes(keys), " bytes, but the limit is ", max_entity_bytes,
          ": ", sizes, ". Keep the bulk of the largest in a std::vector"});
}

}  // namespace

bool fits_a_chunk(std::span<const ComponentKey> keys) { return entity_bytes(keys) <= max_entity_bytes; }

Archetype::Archetype(std::span<const ComponentKey> keys) : chunk_bytes(entity_region.bytes) {
    if (!fits_a_chunk(keys)) fail_too_large(keys);
    // The enable bits come last, so that every array of values starts on a cache line.
    for (const ComponentKey& key : keys) chunk_bytes += static_cast<std::uint32_t>(value_bytes(*key.type, chunk_rows));
    std::uint32_t next_values = entity_region.bytes;
    const auto take_region = [](std::uint32_t& next, std::size_t size) {
        const auto bytes = static_cast<std::uint32_t>(size);
        return bytes == 0 ? ChunkRegion{} : ChunkRegion{std::exchange(next, next + bytes), bytes};
    };

    const auto has_array = [](const ComponentKey& key) { return stride_of(*key.type) > 0; };
    std::vector<ComponentKey> ordered;
    std::ranges::copy_if(keys, std::back_inserter(ordered), has_array);
    const std::size_t array_count = ordered.size();
    std::ranges::remove_copy_if(keys, std::back_inserter(ordered), has_array);
    for (const ComponentKey& key : ordered) {
        const TypeInfo& type = *key.type;
        const bool enableable = type.kind == ComponentKind::enableable;
        const ColumnLayout layout{take_region(next_values, value_bytes(type, chunk_rows)),
                                  take_region(chunk_bytes, enableable ? sizeof(RowMask) : 0).offset, column_count++};
        const Column column{key, layout, static_cast<std::uint32_t>(stride_of(type)), !type.operations.destroy,
                            may_refer(type)};
        layouts.insert(type, layout);
        columns.push_back(column);
        if (enableable) enableable_columns.push_back(column);
        cleanup_count += type.kind == ComponentKind::cleanup ? 1 : 0;
        holds_entities = holds_entities || column.holds_entities;
        has_shared = has_shared || column.shared;
        trivial = trivial && !enableable && (column.trivial || column.shared);
    }
    arrays = std::span(columns).first(array_count);
    has_links = has(type_info<Linked>) || has(type_info<Parent>) || has(type_info<Children>);
    dead = has(type_info<Destroyed>) || has(type_info<Parked>);
}

}  // namespace shoal::detail
