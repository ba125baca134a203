#include "learn/bounded_fields.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace shoal::detail {
namespace {

Status apply_range(const FieldRange& range, std::span<BoundedField> fields) {
    if (!(-FLT_MAX <= range.low && range.low < range.high && range.high <= FLT_MAX))
        return Error{concat({"the range of '", range.path, "' cannot be from ", range.low, " to ", range.high})};
    bool is_used = false;
    for (BoundedField& field : fields) {
        if (!field.is_within(range.path)) continue;
        field.low = range.low;
        field.high = range.high;
        is_used = true;
    }
    if (is_used) return {};
    std::vector<std::string_view> paths;
    for (const BoundedField& field : fields)
        paths.push_back(std::string_view(field.path).substr(0, field.path.find('[')));
    paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
    return unknown_name("field", range.path, paths);
}

}  // namespace

Result<std::vector<BoundedField>> bounded_fields(const TypeRegistration& type, std::span<const FieldRange> ranges,
                                                 std::size_t max_numbers) {
    const std::string_view name = type.type.schema().name;
    std::vector<BoundedField> fields;
    for (FlatField& field : flat_fields(type)) {
        if (!field.schema->is_number())
            return Error{concat({name, ".", field.path, " is not a number, a bool or an enum, and so has no space"})};
        fields.push_back({std::move(field), NAN, NAN});
    }
    if (fields.empty() || fields.size() > max_numbers)
        return Error{concat({name, " has ", fields.size(), " numbers, and may have from 1 to ", max_numbers})};
    for (const FieldRange& range : ranges) {
        if (const Status applied = apply_range(range, fields); !applied)
            return Error{concat({name, ": ", applied.error().message})};
    }
    return fields;
}

std::pair<double, double> limits_of(const Schema& number) {
    if (!number.enumerators.empty()) {
        const auto [least, greatest] = std::ranges::minmax(number.enumerators, {}, &Enumerator::value);
        return {static_cast<double>(least.value), static_cast<double>(greatest.value)};
    }
    const double values = std::ldexp(1, 8 * static_cast<int>(number.size));
    switch (number.kind) {
        case Schema::Kind::boolean: return {0, 1};
        case Schema::Kind::natural: return {0, values - 1};
        case Schema::Kind::integer: return {-values / 2, values / 2 - 1};
        default: return {-FLT_MAX, FLT_MAX};
    }
}

}  // namespace shoal::detail
