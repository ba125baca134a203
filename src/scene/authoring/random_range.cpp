#include "scene/authoring/random_range.hpp"

#include <shoal/core/reflect.hpp>
#include <shoal/math/random.hpp>
#include <shoal/scene/bakers.hpp>
#include <shoal/transform/components.hpp>

#include <algorithm>

#include "scene/authoring/angles.hpp"

namespace shoal::detail {
namespace {

/// A random integer between `a` and `b`, both included. The arithmetic is unsigned, so a wide range cannot overflow.
template <class T>
T sample_integer(T a, T b, Random& random) {
    const auto low = static_cast<std::uint64_t>(std::min(a, b));
    const std::uint64_t choices = static_cast<std::uint64_t>(std::max(a, b)) - low + 1;
    return static_cast<T>(low + (choices == 0 ? random.bits() : random.bits() % choices));
}

void sample_number(const Schema& schema, void* value, const void* low, const void* high, Random& random) {
    if (schema.read_natural(low) == schema.read_natural(high)) return;
    if (schema.kind == Schema::Kind::real) {
        const double share = static_cast<double>(random.bits() >> 11) * 0x1p-53;
        schema.write(value, schema.read_real(low) * (1 - share) + schema.read_real(high) * share);
    } else if (schema.kind == Schema::Kind::integer) {
        schema.write(value, sample_integer(schema.read_integer(low), schema.read_integer(high), random));
    } else {
        schema.write(value, sample_integer(schema.read_natural(low), schema.read_natural(high), random));
    }
}

void sample_between(const Schema& schema, void* value, const void* low, const void* high, Random& random) {
    if (schema.kind <= Schema::Kind::real) return sample_number(schema, value, low, high, random);
    for (const Field& field : schema.fields)
        sample_between(field.schema(), field.in_writable(value), field.in(low), field.in(high), random);
    if (schema.kind != Schema::Kind::list) return;
    const Schema::Elements lows = schema.elements(low);
    const Schema::Elements highs = schema.elements(high);
    const std::size_t size = schema.element().size;
    for (std::size_t i = 0; i < std::min({schema.elements(value).count, lows.count, highs.count}); ++i) {
        sample_between(schema.element(), schema.element_at(value, i),
                       static_cast<const std::byte*>(lows.first) + i * size,
                       static_cast<const std::byte*>(highs.first) + i * size, random);
    }
}

}  // namespace

const TypeInfo& RandomRange::component_type() const {
    return low.type() == type_info<Angles> ? type_info<Rotation> : low.type();
}

void RandomRange::sample(std::size_t instance, void* component) const {
    Random random(seed, instance);
    if (low.type() == type_info<Angles>) {
        Angles angles = *reinterpret_cast<const Angles*>(low.at(0));
        sample_between(schema_of<Angles>(), &angles, low.at(0), high.at(0), random);
        static_cast<Rotation*>(component)->value = rotation_of(angles);
        return;
    }
    sample_between(low.type().schema(), component, low.at(0), high.at(0), random);
    if (uniform_scale) static_cast<Scale*>(component)->value = vec3(static_cast<Scale*>(component)->value.x);
}

}  // namespace shoal::detail
