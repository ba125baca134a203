#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/learn/spaces.hpp>

#include <algorithm>
#include <cmath>

#include "learn/bounded_fields.hpp"

namespace shoal {
namespace {

using detail::concat;

/// The values that a bool, enum or integer may take, within its range if it has one.
Result<std::vector<std::int64_t>> choices_for(const BoundedField& field) {
    const Schema& number = *field.schema;
    std::vector<std::int64_t> choices;
    if (number.kind == Schema::Kind::boolean) return std::vector<std::int64_t>{0, 1};
    if (!number.enumerators.empty()) {
        for (const Enumerator& each : number.enumerators) {
            const auto value = static_cast<double>(each.value);
            if (!(value < field.low || value > field.high)) choices.push_back(each.value);
        }
    } else {
        if (std::isnan(field.low)) return Error{"is an integer, and so needs a range"};
        constexpr double exact = 0x1p53;  // Beyond this, a double skips whole numbers.
        const auto [least, greatest] = detail::limits_of(number);
        if (field.low > std::min(greatest, exact) || field.high < std::max(least, -exact))
            return Error{"has no value in its range"};
        const auto first = static_cast<std::int64_t>(std::clamp(std::ceil(std::max(field.low, least)), -exact, exact));
        const auto last =
            static_cast<std::int64_t>(std::clamp(std::floor(std::min(field.high, greatest)), -exact, exact));
        if (last - first >= ActionSpace::max_choices)
            return Error{concat({"has over ", ActionSpace::max_choices, " values in its range"})};
        for (std::int64_t value = first; value <= last; ++value) choices.push_back(value);
    }
    if (choices.empty()) return Error{"has no value in its range"};
    return choices;
}

/// Runs the `shoal_validate` of an action that has one, which needs no world.
Status validate_alone(const TypeRegistration& type, const void* action) {
    static const World nowhere;
    Status valid;
    type.validate(valid, action, nowhere, Entity());
    return valid;
}

}  // namespace

Result<ActionSpace> ActionSpace::make(const TypeRegistration& type, std::span<const FieldRange> ranges) {
    const Result<std::vector<BoundedField>> fields = detail::bounded_fields(type, ranges, max_numbers);
    if (!fields) return fields.error();
    const auto is_real = [](const BoundedField& field) { return field.schema->kind == Schema::Kind::real; };
    ActionSpace space;
    space.type_ = &type;
    space.is_discrete_ = std::ranges::none_of(*fields, is_real);
    for (const BoundedField& field : *fields) {
        Number& number = space.numbers_.emplace_back(Number{field});
        if (!is_real(field)) {
            Result<std::vector<std::int64_t>> choices = choices_for(field);
            if (!choices)
                return Error{concat({type.type.schema().name, ".", field.path, " ", choices.error().message})};
            number.choices = *std::move(choices);
        }
        if (is_real(field) && !std::isnan(field.low)) continue;
        number.low = space.is_discrete_ ? 0 : -1;
        number.high = space.is_discrete_ ? static_cast<double>(number.choices.size() - 1) : 1;
    }
    return space;
}

Status ActionSpace::decode(const double* numbers, void* action) const {
    const DefaultFloatMode float_mode;
    for (const Number& field : numbers_) {
        const double given = *numbers++;
        const double number = std::clamp(given, field.low, field.high);
        if (!std::isfinite(given)) return Error{concat({field.path, " is ", std::isnan(given) ? "NaN" : "infinite"})};
        if (is_discrete_ && given != std::floor(number))
            return Error{concat({field.path, " must be a whole number from 0 to ", field.high, ", not ", given})};

        void* const value = static_cast<std::byte*>(action) + field.offset;
        if (field.choices.empty()) {
            field.schema->write(value, number);
        } else {
            // A number on the border of two shares takes the lower, so that 0 leaves a bool off.
            const auto count = static_cast<double>(field.choices.size());
            const double choice = is_discrete_ ? number : std::max(std::ceil((number + 1) / 2 * count) - 1, 0.0);
            field.schema->write(value, field.choices[static_cast<std::size_t>(choice)]);
        }
    }
    return type_->validates_alone ? validate_alone(*type_, action) : Status();
}

}  // namespace shoal
