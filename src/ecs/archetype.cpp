#include <shoal/ecs/detail/archetype.hpp>

#include <shoal/core/check.hpp>
#include <shoal/ecs/relations.hpp>

#include <algorithm>
#include <numeric>

#include "ecs/references.hpp"

namespace shoal::detail {
namespace {

std::size_t value_bytes(const TypeInfo& type, std::size_t rows) {
    return align_up(type.kind == ComponentKind::chunk ? type.size : rows * stride_of(type));
}

std::size_t bit_bytes(std::size_t rows) { return align_up(words_for(rows) * sizeof(std::uint64_t)); }

std::size_t bytes_for(std::span<const Part> parts, std::size_t rows) {
    std::size_t bytes = align_up(rows * sizeof(Entity));
    for (const Part& part : parts) {
        bytes += value_bytes(*part.type, rows) + (part.type->kind == ComponentKind::enableable ? bit_bytes(rows) : 0);
    }
    return bytes;
}

[[noreturn]] void fail_too_large(std::span<const Part> parts) {
    std::string sizes;
    for (const Part& part : parts) {
        if (!part.shared) sizes += concat({sizes.empty() ? "" : ", ", part.type->name, " (", part.type->size, ")"});
    }
    fail({"one entity with these components needs ", bytes_for(parts, 1), " bytes, but a chunk has ", chunk_bytes, ": ",
          sizes, ". Keep the bulk of the largest in a std::vector"});
}

struct Fit {
    std::size_t rows;
    bool seamless;
};

Fit fit_rows(std::span<const Part> parts) {
    std::size_t row_bytes = sizeof(Entity);
    std::size_t common_factor = sizeof(Entity);
    for (const Part& part : parts) {
        row_bytes += stride_of(*part.type);
        common_factor = std::gcd(common_factor, stride_of(*part.type));
    }
    std::size_t rows = chunk_bytes / row_bytes;
    while (rows > 0 && bytes_for(parts, rows) > chunk_bytes) --rows;
    if (rows == 0) fail_too_large(parts);

    // With a multiple of `step` rows, every array ends on a cache line. That is worth up to a quarter of the rows.
    const std::size_t step = cache_line / common_factor;
    const bool seamless = rows >= step && 4 * (rows % step) <= rows;
    return {seamless ? rows - rows % step : rows, seamless};
}

}  // namespace

bool fits_a_chunk(std::span<const Part> parts) { return bytes_for(parts, 1) <= chunk_bytes; }

Archetype::Archetype(std::span<const Part> parts) {
    const Fit fit = fit_rows(parts);
    seamless = fit.seamless;
    capacity = last_rows = static_cast<std::uint32_t>(fit.rows);
    bits_bytes = static_cast<std::uint16_t>(bit_bytes(capacity));

    std::size_t used = 0;
    const auto take_strip = [&](std::size_t bytes) {
        if (bytes == 0) return Strip{};
        return Strip{static_cast<std::uint16_t>(std::exchange(used, used + bytes)), static_cast<std::uint16_t>(bytes)};
    };
    entity_strip = take_strip(align_up(capacity * sizeof(Entity)));

    const auto has_array = [](const Part& part) { return stride_of(*part.type) > 0; };
    std::vector<Part> ordered;
    std::ranges::copy_if(parts, std::back_inserter(ordered), has_array);
    const std::size_t array_count = ordered.size();
    std::ranges::remove_copy_if(parts, std::back_inserter(ordered), has_array);
    for (const Part& part : ordered) {
        const TypeInfo& type = *part.type;
        const bool enableable = type.kind == ComponentKind::enableable;
        const Site site{take_strip(value_bytes(type, capacity)), take_strip(enableable ? bits_bytes : 0).offset,
                        column_count++};
        const Column column{part, site, static_cast<std::uint32_t>(stride_of(type)), !type.operations.destroy,
                            may_refer(type)};
        sites.insert(type, site);
        columns.push_back(column);
        if (enableable) switches.push_back(column);
        has_cleanup = has_cleanup || type.kind == ComponentKind::cleanup;
        refers = refers || column.refers;
        shares = shares || column.shared;
        plain = plain && !enableable && (column.plain || column.shared);
    }
    arrays = std::span(columns).first(array_count);
    related = has(type_info<Linked>) || has(type_info<Parent>) || has(type_info<Children>);
    dead = has(type_info<Destroyed>) || has(type_info<Parked>);
}

}  // namespace shoal::detail
