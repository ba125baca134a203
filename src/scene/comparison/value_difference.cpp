#include "scene/comparison/value_difference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace shoal::detail {
namespace {

bool is_nan(const StoredSchema& schema, std::uint64_t bits) {
    if (schema.kind != Schema::Kind::real) return false;
    return schema.size == sizeof(float) ? std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                                        : std::isnan(std::bit_cast<double>(bits));
}

std::string number_phrase(const StoredSchema& schema, std::uint64_t bits) {
    if (schema.kind == Schema::Kind::real) {
        return schema.size == sizeof(float) ? concat({std::bit_cast<float>(static_cast<std::uint32_t>(bits))})
                                            : concat({std::bit_cast<double>(bits)});
    }
    const std::size_t unused_bits = schema.kind == Schema::Kind::integer ? 64 - 8 * schema.size : 0;
    const std::int64_t whole = static_cast<std::int64_t>(bits << unused_bits) >> unused_bits;
    const auto named = std::ranges::find(schema.enumerators, whole, &Enumerator::value);
    if (named != schema.enumerators.end()) return std::string(named->name);
    if (schema.kind == Schema::Kind::boolean && bits <= 1) return bits == 1 ? "true" : "false";
    return schema.kind == Schema::Kind::integer ? concat({whole}) : concat({bits});
}

/// Quotes the part of a text around the byte `at`, without cutting a UTF-8 sequence.
std::string excerpt(std::string_view text, std::size_t at) {
    constexpr std::size_t reach = 30;
    const auto boundary = [&](std::size_t place) {
        while (place < text.size() && (text[place] & 0xc0) == 0x80 && place < at + 2 * reach) ++place;
        return std::min(place, text.size());
    };
    const std::size_t first = boundary(at - std::min(at, reach));
    const std::size_t end = boundary(at + reach);
    return concat({first > 0 ? "\"..." : "\"", text.substr(first, end - first), end < text.size() ? "...\"" : "\""});
}

/// Reads two values side by side until they differ.
class ValueComparison {
public:
    ValueComparison(const StoredTypes& types, std::string_view a, std::string_view b) : types_(types), a_(a), b_(b) {}

    std::optional<ValueDifference> compare(const StoredSchema& schema) {
        switch (schema.kind) {
            case Schema::Kind::record: return compare_records(schema);
            case Schema::Kind::list: return compare_lists(schema);
            case Schema::Kind::string: {
                const std::string_view a = a_.text();
                const std::string_view b = b_.text();
                if (a == b) return std::nullopt;
                const std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
                return contrast(excerpt(a, at), excerpt(b, at));
            }
            case Schema::Kind::entity: {
                const Entity a = any_entity(a_);
                const Entity b = any_entity(b_);
                return a == b ? std::nullopt : contrast(entity_phrase(a), entity_phrase(b));
            }
            default: {
                const std::uint64_t a = a_.fixed(schema.size);
                const std::uint64_t b = b_.fixed(schema.size);
                if (a == b || (is_nan(schema, a) && is_nan(schema, b))) return std::nullopt;
                return contrast(number_phrase(schema, a), number_phrase(schema, b));
            }
        }
    }

private:
    static Entity any_entity(ByteReader& in) {
        return {static_cast<std::uint32_t>(in.number(UINT32_MAX)), static_cast<std::uint32_t>(in.number(UINT32_MAX))};
    }

    static std::optional<ValueDifference> contrast(const std::string& a, const std::string& b) {
        return ValueDifference{"", concat({"is ", a, ", and not ", b})};
    }

    std::optional<ValueDifference> compare_records(const StoredSchema& record) {
        if (record.fields.empty()) {
            a_.number(0);
            b_.number(0);
        }
        for (const StoredSchema::StoredField& field : record.fields) {
            std::optional<ValueDifference> found = compare(types_.schemas[field.schema]);
            if (!found) continue;
            found->path.insert(0, concat({".", field.name}));
            return found;
        }
        return std::nullopt;
    }

    std::optional<ValueDifference> compare_lists(const StoredSchema& list) {
        const std::size_t count = list.length != 0 ? list.length : a_.count();
        const std::size_t other = list.length != 0 ? list.length : b_.count();
        if (count != other) return ValueDifference{"", concat({"has a length of ", count, ", and not ", other})};
        for (std::size_t i = 0; i < count; ++i) {
            std::optional<ValueDifference> found = compare(types_.schemas[list.element]);
            if (!found) continue;
            found->path.insert(0, concat({"[", i, "]"}));
            return found;
        }
        return std::nullopt;
    }

    const StoredTypes& types_;
    ByteReader a_;
    ByteReader b_;
};

}  // namespace

std::optional<ValueDifference> value_difference(const StoredTypes& types, std::uint32_t schema, std::string_view a,
                                                std::string_view b) {
    if (a == b) return std::nullopt;
    return ValueComparison(types, a, b).compare(types.schemas[schema]);
}

std::string entity_phrase(Entity entity) {
    return entity == Entity{} ? "no entity" : concat({"entity ", entity.index, ":", entity.generation});
}

}  // namespace shoal::detail
