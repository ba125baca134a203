#include <shoal/core/float_mode.hpp>
#include <shoal/learn/spaces.hpp>

#include <algorithm>
#include <cmath>

#include "learn/bounded_fields.hpp"

namespace shoal {
namespace {

bool is_byte(const Schema& number) { return number.kind == Schema::Kind::natural && number.size == 1; }

/// The array of one field of a dictionary, without its elements.
ObservationSpace::Array array_for(const Field& field, std::size_t numbers) {
    ObservationSpace::Array array{.name = std::string(field.name)};
    const Schema* inner = &field.schema();
    for (; inner->kind == Schema::Kind::list; inner = &inner->element()) {
        array.shape.push_back(inner->length);
        numbers /= inner->length;
    }
    array.has_bytes = !array.shape.empty() && is_byte(*inner);
    if (array.shape.empty() || inner->kind == Schema::Kind::record) array.shape.push_back(numbers);
    return array;
}

double read_number(const Schema& number, const void* value) {
    if (number.kind == Schema::Kind::real) return number.read_real(value);
    if (number.kind == Schema::Kind::integer) return static_cast<double>(number.read_integer(value));
    return static_cast<double>(number.read_natural(value));
}

/// Writes `read(i)` for each of a run's elements, clamped. Returns the place after the last.
template <class Element>
Element* clamp_run(std::span<const float> low, std::span<const float> high, const auto& read, Element* out) {
    for (std::size_t i = 0; i < low.size(); ++i)
        out[i] = static_cast<Element>(std::min(std::max(static_cast<float>(read(i)), low[i]), high[i]));
    return out + low.size();
}

}  // namespace

Result<ObservationSpace> ObservationSpace::make(const TypeRegistration& type, std::span<const FieldRange> ranges,
                                                ObservationLayout layout) {
    Result<std::vector<BoundedField>> fields = detail::bounded_fields(type, ranges, max_numbers);
    if (!fields) return fields.error();
    for (BoundedField& field : *fields) {
        const auto [least, greatest] = detail::limits_of(*field.schema);
        field.low = std::isnan(field.low) ? least : std::clamp(field.low, least, greatest);
        field.high = std::isnan(field.high) ? greatest : std::clamp(field.high, least, greatest);
    }

    ObservationSpace space;
    space.type_ = &type;
    if (layout == ObservationLayout::flat) {
        space.arrays_.push_back({.shape = {fields->size()}, .fields = *std::move(fields)});
    } else {
        for (const Field& member : type.type.schema().fields) {
            std::vector<BoundedField> own;
            std::ranges::copy_if(*fields, std::back_inserter(own),
                                 [&](const BoundedField& field) { return field.is_within(member.name); });
            if (own.empty()) continue;
            space.arrays_.push_back(array_for(member, own.size()));
            space.arrays_.back().fields = std::move(own);
        }
    }
    for (const Array& array : space.arrays_) space.runs_.push_back(runs_of(array));
    return space;
}

std::vector<ObservationSpace::Run> ObservationSpace::runs_of(const Array& array) {
    std::vector<Run> runs;
    for (const BoundedField& field : array.fields) {
        const Run* const last = runs.empty() ? nullptr : &runs.back();
        if (!last || last->first.schema != field.schema ||
            last->first.offset + last->low.size() * field.schema->size != field.offset)
            runs.push_back({.first = field});
        runs.back().low.push_back(static_cast<float>(field.low));
        runs.back().high.push_back(static_cast<float>(field.high));
    }
    return runs;
}

void ObservationSpace::encode(const void* observations, std::size_t count, std::size_t array, void* out) const {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(array < arrays_.size(), "there is no array ", array, " in a space that has ", arrays_.size());
    for (std::size_t observation = 0; observation < count; ++observation) {
        for (const auto& [first, low, high] : runs_[array]) {
            const Schema& number = *first.schema;
            const auto* const bytes =
                static_cast<const std::uint8_t*>(observations) + observation * type_->type.size + first.offset;
            const auto read_byte = [&](std::size_t i) { return bytes[i]; };
            const auto read_float = [&](std::size_t i) { return reinterpret_cast<const float*>(bytes)[i]; };
            const auto read_any = [&](std::size_t i) { return read_number(number, bytes + i * number.size); };
            if (arrays_[array].has_bytes) {
                out = clamp_run(low, high, read_byte, static_cast<std::uint8_t*>(out));
            } else if (number.kind == Schema::Kind::real && number.size == sizeof(float)) {
                out = clamp_run(low, high, read_float, static_cast<float*>(out));
            } else {
                out = clamp_run(low, high, read_any, static_cast<float*>(out));
            }
        }
    }
}

}  // namespace shoal
