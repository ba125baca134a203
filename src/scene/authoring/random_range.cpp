#include "scene/authoring/random_range.hpp"

#include <shoal/math/random.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>

#include "scene/authoring/angles.hpp"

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

}  // namespace

const TypeInfo& Scatter::component_type() const {
    return low.type() == type_info<Angles> ? type_info<Rotation> : low.type();
}

void Scatter::draw(std::size_t instance, void* component) const {
    Random random(seed, instance);
    if (low.type() == type_info<Angles>) {
        Angles angles = *reinterpret_cast<const Angles*>(low.at(0));
        draw_between(schema_of<Angles>(), &angles, low.at(0), high.at(0), random);
        static_cast<Rotation*>(component)->value = rotation_of(angles);
        return;
    }
    draw_between(low.type().schema(), component, low.at(0), high.at(0), random);
    if (keeps_shape) static_cast<Scale*>(component)->value = vec3(static_cast<Scale*>(component)->value.x);
}

}  // namespace shoal::detail
