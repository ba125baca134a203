#include <shoal/core/reflect.hpp>

#include <cstring>

namespace shoal {
namespace {

template <class T>
T load(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// The sign and payload of a NaN depend on the processor and on the order of operands, so all NaNs hash alike.
std::uint64_t canonical_bits(const Schema& real, const void* value) {
    const std::uint64_t infinity = real.size == 4 ? 0x7f800000 : 0x7ff0000000000000;
    const std::uint64_t sign = std::uint64_t{1} << (8 * real.size - 1);
    const std::uint64_t bits = real.read_natural(value);
    return (bits & ~sign) > infinity ? infinity + 1 : bits;
}

}  // namespace

std::uint64_t Schema::read_natural(const void* value) const {
    switch (size) {
        case 1: return load<std::uint8_t>(value);
        case 2: return load<std::uint16_t>(value);
        case 4: return load<std::uint32_t>(value);
        default: return load<std::uint64_t>(value);
    }
}

std::int64_t Schema::read_integer(const void* value) const {
    const std::size_t unused_bits = 64 - 8 * size;
    return static_cast<std::int64_t>(read_natural(value) << unused_bits) >> unused_bits;
}

void hash_value(Hasher& hasher, const Schema& schema, const void* value) {
    switch (schema.kind) {
        case Schema::Kind::boolean:
        case Schema::Kind::natural: hasher.add(schema.read_natural(value)); break;
        case Schema::Kind::integer: hasher.add(static_cast<std::uint64_t>(schema.read_integer(value))); break;
        case Schema::Kind::real: hasher.add(canonical_bits(schema, value)); break;
        case Schema::Kind::string: hasher.add(*static_cast<const std::string*>(value)); break;
        case Schema::Kind::entity:
            for (const std::uint32_t half : load<std::array<std::uint32_t, 2>>(value)) hasher.add(half);
            break;
        case Schema::Kind::record:
            for (const Field& field : schema.fields) hash_value(hasher, field.schema(), field.in(value));
            break;
        case Schema::Kind::list: {
            const Schema& element = schema.element();
            const auto [first, count] = schema.elements(value);
            hasher.add(count);
            for (std::size_t i = 0; i < count; ++i) {
                hash_value(hasher, element, static_cast<const std::byte*>(first) + i * element.size);
            }
            break;
        }
    }
}

}  // namespace shoal
