#include <shoal/ecs/detail/archetype.hpp>

#include <shoal/core/check.hpp>
#include <shoal/ecs/relations.hpp>

#include <algorithm>
#include <numeric>

#include "ecs/structural/entity_references.hpp"

namespace shoal::detail {
namespace {

std::size_t value_bytes(const TypeInfo& type, std::size_t rows) {
    return align_up(type.kind == ComponentKind::chunk ? type.size : rows * stride_of(type));
}

std::size_t bit_bytes(std::size_t rows) { return align_up(words_for(rows) * sizeof(std::uint64_t)); }

std::size_t bytes_for(std::span<const ComponentKey> keys, std::size_t rows) {
    std::size_t bytes = align_up(rows * sizeof(Entity));
    for (const ComponentKey& key : keys) {
        bytes += value_bytes(*key.type, rows) + (key.type->kind == ComponentKind::enableable ? bit_bytes(rows) : 0);
    }
    return bytes;
}

[[noreturn]] void fail_too_large(std::span<const ComponentKey> keys) {
    std::string sizes;
    for (const ComponentKey& key : keys) {
        if (!key.shared) sizes += concat({sizes.empty() ? "" : ", ", key.type->name, " (", key.type->size, ")"});
    }
    fail({"one entity with these components needs ", bytes_for(keys, 1), " bytes, but a chunk has ", chunk_bytes, ": ",
          sizes, ". Keep the bulk of the largest in a std::vector"});
}

struct Fit {
    std::size_t rows;
    bool contiguous;
};

Fit fit_rows(std::span<const ComponentKey> keys) {
    std::size_t row_bytes = sizeof(Entity);
    std::size_t common_factor = sizeof(Entity);
    for (const ComponentKey& key : keys) {
        row_bytes += stride_of(*key.type);
        common_factor = std::gcd(common_factor, stride_of(*key.type));
    }
    std::size_t rows = chunk_bytes / row_bytes;
    while (rows > 0 && bytes_for(keys, rows) > chunk_bytes) --rows;
    if (rows == 0) fail_too_large(keys);

    // With a multiple of `step` rows, every array ends on a cache line and so joins that of the next chunk. Up to a
    // quarter of the rows is given up for that.
    const std::size_t step = cache_line / common_factor;
    const bool contiguous = rows >= step && 4 * (rows % step) <= rows;
    return {contiguous ? rows - rows % step : rows, contiguous};
}

}  // namespace

bool fits_a_chunk(std::span<const ComponentKey> keys) { return bytes_for(keys, 1) <= chunk_bytes; }

Archetype::Archetype(std::span<const ComponentKey> keys) {
    const Fit fit = fit_rows(keys);
    contiguous = fit.contiguous;
    capacity = last_rows = static_cast<std::uint32_t>(fit.rows);
    bits_bytes = static_cast<std::uint16_t>(bit_bytes(capacity));

    std::size_t used = 0;
    const auto take_region = [&](std::size_t bytes) {
        if (bytes == 0) return ChunkRegion{};
        return ChunkRegion{static_cast<std::uint16_t>(std::exchange(used, used + bytes)),
                           static_cast<std::uint16_t>(bytes)};
    };
    entity_region = take_region(align_up(capacity * sizeof(Entity)));

    const auto has_array = [](const ComponentKey& key) { return stride_of(*key.type) > 0; };
    std::vector<ComponentKey> ordered;
    std::ranges::copy_if(keys, std::back_inserter(ordered), has_array);
    const std::size_t array_count = ordered.size();
    std::ranges::remove_copy_if(keys, std::back_inserter(ordered), has_array);
    for (const ComponentKey& key : ordered) {
        const TypeInfo& type = *key.type;
        const bool enableable = type.kind == ComponentKind::enableable;
        const ColumnLayout layout{take_region(value_bytes(type, capacity)),
                                  take_region(enableable ? bits_bytes : 0).offset, column_count++};
        const Column column{key, layout, static_cast<std::uint32_t>(stride_of(type)), !type.operations.destroy,
                            may_refer(type)};
        layouts.insert(type, layout);
        columns.push_back(column);
        if (enableable) enableable_columns.push_back(column);
        has_cleanup = has_cleanup || type.kind == ComponentKind::cleanup;
        holds_entities = holds_entities || column.holds_entities;
        has_shared = has_shared || column.shared;
        trivial = trivial && !enableable && (column.trivial || column.shared);
    }
    arrays = std::span(columns).first(array_count);
    has_relations = has(type_info<Linked>) || has(type_info<Parent>) || has(type_info<Children>);
    dead = has(type_info<Destroyed>) || has(type_info<Parked>);
}

}  // namespace shoal::detail
