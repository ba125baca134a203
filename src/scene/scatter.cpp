#include "scene/scatter.hpp"

#include <algorithm>

namespace shoal::detail {
namespace {

/// It works on the bits, so that no span can overflow.
template <class T>
T draw_whole(T a, T b, Random& random) {
    const auto low = static_cast<std::uint64_t>(std::min(a, b));
    const std::uint64_t choices = static_cast<std::uint64_t>(std::max(a, b)) - low + 1;
    return static_cast<T>(low + (choices == 0 ? random.bits() : random.bits() % choices));
}

void draw_number(const Schema& schema, void* value, const void* low, const void* high, Random& random) {
    if (schema.read_natural(low) == schema.read_natural(high)) return;
    if (schema.kind == Schema::Kind::real) {
        const double share = static_cast<double>(random.bits() >> 11) * 0x1p-53;
        schema.write(value, schema.read_real(low) * (1 - share) + schema.read_real(high) * share);
    } else if (schema.kind == Schema::Kind::integer) {
        schema.write(value, draw_whole(schema.read_integer(low), schema.read_integer(high), random));
    } else {
        schema.write(value, draw_whole(schema.read_natural(low), schema.read_natural(high), random));
    }
}

}  // namespace

void draw_between(const Schema& schema, void* value, const void* low, const void* high, Random& random) {
    if (schema.kind <= Schema::Kind::real) return draw_number(schema, value, low, high, random);
    for (const Field& field : schema.fields)
        draw_between(field.schema(), field.in_writable(value), field.in(low), field.in(high), random);
    if (schema.kind != Schema::Kind::list) return;
    const Schema::Elements lows = schema.elements(low);
    const Schema::Elements highs = schema.elements(high);
    const std::size_t size = schema.element().size;
    for (std::size_t i = 0; i < std::min({schema.elements(value).count, lows.count, highs.count}); ++i) {
        draw_between(schema.element(), schema.element_at(value, i),
                     static_cast<const std::byte*>(lows.first) + i * size,
                     static_cast<const std::byte*>(highs.first) + i * size, random);
    }
}

}  // namespace shoal::detail
