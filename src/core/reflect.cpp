#include <shoal/core/reflect.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace shoal {
namespace {

template <class T>
T load(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T>
bool store(void* bytes, T value) {
    std::memcpy(bytes, &value, sizeof value);
    return true;
}

bool store_low_bits(void* bytes, std::size_t size, std::uint64_t bits) {
    switch (size) {
        case 1: return store(bytes, static_cast<std::uint8_t>(bits));
        case 2: return store(bytes, static_cast<std::uint16_t>(bits));
        case 4: return store(bytes, static_cast<std::uint32_t>(bits));
        default: return store(bytes, bits);
    }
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
    const std::size_t unused_bits = kind == Kind::integer ? 64 - 8 * size : 0;
    return static_cast<std::int64_t>(read_natural(value) << unused_bits) >> unused_bits;
}

double Schema::read_real(const void* value) const { return size == 4 ? load<float>(value) : load<double>(value); }

bool Schema::write(void* value, std::uint64_t number) const {
    if (kind > Kind::real) return false;
    if (kind == Kind::real) return write(value, static_cast<double>(number));
    const std::size_t bits = kind == Kind::boolean ? 1 : 8 * size - (kind == Kind::integer ? 1 : 0);
    return number <= UINT64_MAX >> (64 - bits) && store_low_bits(value, size, number);
}

bool Schema::write(void* value, std::int64_t number) const {
    if (number >= 0) return write(value, static_cast<std::uint64_t>(number));
    if (kind == Kind::real) return write(value, static_cast<double>(number));
    return kind == Kind::integer && number >= INT64_MIN >> (64 - 8 * size) &&
           store_low_bits(value, size, static_cast<std::uint64_t>(number));
}

bool Schema::write(void* value, double number) const {
    if (kind != Kind::real) {
        if (number != std::floor(number) || number < -0x1p63 || number >= 0x1p64) return false;
        return number < 0 ? write(value, static_cast<std::int64_t>(number))
                          : write(value, static_cast<std::uint64_t>(number));
    }
    if (size == sizeof(double)) return store(value, number);
    constexpr double rounds_to_infinity = 0x1.ffffffp127;
    return !(std::isfinite(number) && std::abs(number) >= rounds_to_infinity) &&
           store(value, static_cast<float>(number));
}

void* Schema::element_at(void* list, std::size_t index) const {
    return static_cast<std::byte*>(const_cast<void*>(elements(list).first)) + index * element().size;
}

bool same_value(const Schema& schema, const void* a, const void* b) {
    switch (schema.kind) {
        case Schema::Kind::string: return *static_cast<const std::string*>(a) == *static_cast<const std::string*>(b);
        case Schema::Kind::record:
            return std::ranges::all_of(schema.fields, [&](const Field& field) {
                return same_value(field.schema(), field.in(a), field.in(b));
            });
        case Schema::Kind::list: {
            const Schema& element = schema.element();
            const Schema::Elements left = schema.elements(a);
            const Schema::Elements right = schema.elements(b);
            bool same = left.count == right.count;
            if (!same || left.first == right.first || left.count == 0) return same;
            if (element.kind <= Schema::Kind::real || element.kind == Schema::Kind::entity)
                return std::memcmp(left.first, right.first, left.count * element.size) == 0;
            for (std::size_t at = 0; same && at < left.count * element.size; at += element.size) {
                same = same_value(element, static_cast<const std::byte*>(left.first) + at,
                                  static_cast<const std::byte*>(right.first) + at);
            }
            return same;
        }
        default: return std::memcmp(a, b, schema.size) == 0;
    }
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
            if (schema.sharing) return void(hasher.add(schema.sharing->digest(value)));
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
