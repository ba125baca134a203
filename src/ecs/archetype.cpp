#include <shoal/ecs/detail/archetype.hpp>

#include <shoal/core/check.hpp>

#include <numeric>

namespace shoal::detail {
namespace {

std::size_t bytes_for(std::size_t rows, TypeList types) {
    std::size_t bytes = align_up(rows * sizeof(Entity));
    for (const TypeInfo* type : types) bytes += align_up(rows * type->size);
    return bytes;
}

[[noreturn]] void fail_too_large(TypeList types) {
    std::string sizes;
    for (const TypeInfo* type : types) sizes += concat({sizes.empty() ? "" : ", ", type->name, " (", type->size, ")"});
    fail({"one entity with these components needs ", bytes_for(1, types), " bytes, but a chunk has ", chunk_bytes, ": ",
          sizes, ". Keep the bulk of the largest in a std::vector"});
}

}  // namespace

Archetype::Archetype(TypeList components) : types(components.begin(), components.end()) {
    std::size_t row_bytes = sizeof(Entity);
    std::size_t common_factor = sizeof(Entity);
    for (const TypeInfo* type : types) {
        row_bytes += type->size;
        common_factor = std::gcd(common_factor, type->size);
    }

    // With a multiple of `step` rows, every array ends on a cache line. That is worth up to a quarter of the rows.
    const std::size_t step = cache_line / common_factor;
    std::size_t rows = chunk_bytes / row_bytes;
    seamless = rows >= step && 4 * (rows % step) <= rows;
    if (seamless) rows -= rows % step;
    while (bytes_for(rows, types) > chunk_bytes) --rows;
    if (rows == 0) fail_too_large(types);
    capacity = last_rows = static_cast<std::uint32_t>(rows);

    std::uint32_t used = 0;
    const auto take_strip = [&](std::size_t size) {
        const auto bytes = static_cast<std::uint32_t>(align_up(rows * size));
        return Strip{std::exchange(used, used + bytes), bytes};
    };
    entity_strip = take_strip(sizeof(Entity));
    for (const TypeInfo* type : types) {
        const Strip strip = type->size == 0 ? Strip{} : take_strip(type->size);
        strips.insert(*type, strip);
        if (type->size > 0) {
            columns.push_back({type, strip, type->size, !type->lifetime.destroy});
        }
    }
}

}  // namespace shoal::detail
