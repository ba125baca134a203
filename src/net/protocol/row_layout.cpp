#include "net/protocol/row_layout.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/math/vector.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace shoal::detail::net {
namespace {

using Encoding = Column::Encoding;

template <class T>
T load_at(const std::byte* place) {
    T value;
    std::memcpy(static_cast<void*>(&value), place, sizeof(T));
    return value;
}

/// Rounds a number of steps to the nearest 32-bit integer, and saturates. A NaN becomes 0.
Word quantize(double steps) {
    if (!(std::abs(steps) < INT32_MAX)) [[unlikely]] {
        return static_cast<Word>(steps > 0 ? INT32_MAX : steps < 0 ? -INT32_MAX : 0);
    }
    return static_cast<Word>(static_cast<std::int32_t>(steps + std::copysign(0.5, steps)));
}

/// Inverts a quantization step. 0.01F is taken as exactly a hundredth, so that 1 arrives as 1 and passes a range check.
double invert_step(float step) {
    const double steps_per_unit = 1 / double{step};
    return std::abs(steps_per_unit - std::round(steps_per_unit)) < steps_per_unit * 1e-6 ? std::round(steps_per_unit)
                                                                                         : steps_per_unit;
}

bool is_within(std::string_view path, std::string_view name) {
    return name.empty() || path == name || (path.starts_with(name) && path[name.size()] == '.');
}

bool is_one_group(const Schema& schema) {
    if (schema.kind != Schema::Kind::list) return schema.kind != Schema::Kind::record;
    return &schema.element() != &schema_of<quat>() && is_one_group(schema.element());
}

}  // namespace

/// Walks the fields of a default value, and adds columns to the layout for those that the rules select.
class RowLayout::Builder {
public:
    Builder(RowLayout& layout, std::span<const FieldRule> rules, bool exact, const TypeInfo& type, const void* value)
        : layout_(layout),
          rules_(rules),
          exact_(exact),
          is_engine_type_(type.name.starts_with("shoal::")),
          owner_(type.schema().name),
          start_(value) {
        for (const FieldRule& rule : rules) {
            SHOAL_REQUIRE(
                rule.step >= 0 && rule.period >= 0 && rule.jump >= 0 && std::isfinite(rule.step + rule.period),
                "in a rule for ", owner_, ", step and period must be finite, and with jump, at least 0");
            SHOAL_REQUIRE(rule.tolerance.value_or(0) >= 0, "in a rule for ", owner_, ", tolerance must be at least 0");
        }
        visit(type.schema(), value, "");
        for (const FieldRule& rule : rules) {
            if (rule.name.empty() || std::ranges::count(paths_, rule.name) > 0) continue;
            const std::vector<std::string_view> known(paths_.begin(), paths_.end());
            fail({"cannot replicate ", owner_, ": ", unknown_name("field", rule.name, known).message});
        }
    }

    bool has_solver_memory() const {
        return std::ranges::any_of(paths_, [&](const std::string& path) { return is_solver_memory(path); });
    }

private:
    bool is_solver_memory(std::string_view path) const {
        return is_engine_type_ && concat({".", path}).find(".memory.") != std::string::npos;
    }

    void visit(const Schema& schema, const void* value, const std::string& path) {
        if (!path.empty() && std::ranges::count(paths_, path) == 0) paths_.push_back(path);
        if (schema.kind == Schema::Kind::record) {
            for (const Field& field : schema.fields)
                visit(field.schema(), field.in(value), concat({path, path.empty() ? "" : ".", field.name}));
        } else if (schema.kind == Schema::Kind::list && schema.length > 0 && !is_one_group(schema)) {
            for (std::size_t i = 0; i < schema.length; ++i) visit(schema.element(), element(schema, value, i), path);
        } else if (const FieldRule* const rule = rule_for(path)) {
            // A solver's hashes vouch for the contacts of its own world, so a client that predicts keeps its own.
            if (exact_ && is_solver_memory(path) && &schema == &schema_of<std::uint32_t>()) return;
            FieldGroup group{.name = concat({owner_, ".", path}),
                             .first = static_cast<std::uint32_t>(layout_.size()),
                             .part = static_cast<std::uint32_t>(layout_.parts_.size()),
                             .rule = *rule,
                             .is_rotation = &schema == &schema_of<quat>() && !is_solver_memory(path),
                             .is_solver_memory = is_solver_memory(path)};
            if (exact_ || group.is_solver_memory) group.rule.step = 0;
            add_columns(schema, value, group);
            layout_.groups_.push_back(group);
            if (group.is_rotation) layout_.rotations_.push_back(group.first);
        }
    }

    /// Returns the rule with the longest name that covers `path`, or null if the field is not replicated.
    const FieldRule* rule_for(std::string_view path) const {
        const FieldRule* best = rules_.empty() ? &exactly_ : nullptr;
        for (const FieldRule& rule : rules_) {
            if (is_within(path, rule.name) && (!best || rule.name.size() >= best->name.size())) best = &rule;
        }
        return best;
    }

    static const void* element(const Schema& list, const void* value, std::size_t index) {
        return static_cast<const std::byte*>(list.elements(value).first) + index * list.element().size;
    }

    void add_columns(const Schema& schema, const void* value, FieldGroup& group) {
        const auto add = [&](Encoding encoding) {
            const auto offset = static_cast<const std::byte*>(value) - static_cast<const std::byte*>(start_);
            const Column column{encoding, static_cast<std::uint32_t>(offset),
                                group.rule.step > 0 ? invert_step(group.rule.step) : 0};
            layout_.columns_.push_back(column);
            layout_.interpolation_masks_.push_back(column.interpolates() ? ~Word{0} : 0);
            layout_.group_bits_.push_back(std::uint64_t{1} << layout_.groups_.size() % max_groups);
            ++group.count;
            group.is_real = schema.kind == Schema::Kind::real;
        };
        const bool is_signed = schema.kind == Schema::Kind::integer;
        SHOAL_REQUIRE(schema.kind != Schema::Kind::string && (schema.kind != Schema::Kind::list || schema.length > 0),
                      "cannot replicate ", group.name,
                      ", whose size may change. Name the other fields in rules, and send this one in a message");
        if (schema.kind == Schema::Kind::list) {
            for (std::size_t i = 0; i < schema.length; ++i)
                add_columns(schema.element(), element(schema, value, i), group);
        } else if (schema.kind == Schema::Kind::entity || schema.kind == Schema::Kind::boolean) {
            add(schema.kind == Schema::Kind::entity ? Encoding::entity : Encoding::boolean);
        } else if (schema.kind == Schema::Kind::real && group.rule.step > 0) {
            add(schema.size == 4 ? Encoding::quantized_float : Encoding::quantized_double);
        } else if (schema.size == 8) {
            add(Encoding::low_half);
            add(Encoding::high_half);
        } else if (schema.size == 4) {
            add(schema.kind == Schema::Kind::real && !group.is_solver_memory ? Encoding::exact_float
                                                                             : Encoding::bits32);
        } else if (schema.size == 2) {
            add(is_signed ? Encoding::signed16 : Encoding::unsigned16);
        } else {
            add(is_signed ? Encoding::signed8 : Encoding::unsigned8);
        }
    }

    RowLayout& layout_;
    std::span<const FieldRule> rules_;
    FieldRule exactly_;
    bool exact_;
    bool is_engine_type_;
    std::string_view owner_;
    const void* start_;
    std::vector<std::string> paths_;
};

void RowLayout::add(const SentType& type, std::span<const FieldRule> rules, bool exact) {
    const auto first = static_cast<std::uint32_t>(size());
    type.with_default([&](void* value) {
        const Builder builder(*this, rules, exact, *type.info, value);
        parts_.push_back({type, first, static_cast<std::uint32_t>(size()) - first, builder.has_solver_memory()});
    });
    SHOAL_REQUIRE(size() <= max_columns && groups_.size() <= max_groups && parts_.size() <= max_parts,
                  "cannot replicate ", type.info->schema().name, ": a kind may have ", max_parts, " components, ",
                  max_groups - 1, " fields and ", max_columns - 1, " numbers of 32 bits at most");
    if (*type.info != type_info<Parent>) return;
    parent_bit_ = present(parts_.size() - 1);
    parent_column_ = first;
}

void RowLayout::read(const LayoutPart& part, const void* value, Word* row, IdOf id_of) const {
    for (std::size_t i = part.first; i < part.first + part.count; ++i) {
        const Column& column = columns_[i];
        const std::byte* const place = static_cast<const std::byte*>(value) + column.offset;
        switch (column.encoding) {
            case Encoding::boolean:
            case Encoding::unsigned8: row[i] = load_at<std::uint8_t>(place); break;
            case Encoding::signed8: row[i] = static_cast<Word>(int{load_at<std::int8_t>(place)}); break;
            case Encoding::signed16: row[i] = static_cast<Word>(int{load_at<std::int16_t>(place)}); break;
            case Encoding::unsigned16: row[i] = load_at<std::uint16_t>(place); break;
            case Encoding::bits32:
            case Encoding::low_half:
            case Encoding::exact_float: row[i] = load_at<Word>(place); break;
            case Encoding::high_half: row[i] = load_at<Word>(place + sizeof(Word)); break;
            case Encoding::entity: row[i] = id_of(load_at<Entity>(place)); break;
            case Encoding::quantized_float:
                row[i] = quantize(double{load_at<float>(place)} * column.steps_per_unit);
                break;
            case Encoding::quantized_double: row[i] = quantize(load_at<double>(place) * column.steps_per_unit); break;
        }
    }
}

void RowLayout::write(const LayoutPart& part, void* value, const Word* row, const double* reals, EntityOf entity_of,
                      FunctionRef<void()> before_change) const {
    bool changed = false;
    const auto put = [&]<class T>(std::byte* place, T wanted) {
        using Bytes = std::array<std::byte, sizeof(T)>;
        if (load_at<Bytes>(place) == std::bit_cast<Bytes>(wanted)) return;
        if (!std::exchange(changed, true)) before_change();
        std::memcpy(place, &wanted, sizeof(T));
    };
    const Column* const columns = columns_.data();
    for (std::size_t i = part.first, end = i + part.count; i < end; ++i) {
        const Column& column = columns[i];
        std::byte* const place = static_cast<std::byte*>(value) + column.offset;
        switch (column.encoding) {
            case Encoding::boolean: put(place, row[i] != 0); break;
            case Encoding::signed8:
            case Encoding::unsigned8: put(place, static_cast<std::uint8_t>(row[i])); break;
            case Encoding::signed16:
            case Encoding::unsigned16: put(place, static_cast<std::uint16_t>(row[i])); break;
            case Encoding::bits32:
            case Encoding::low_half: put(place, row[i]); break;
            case Encoding::high_half: put(place + sizeof(Word), row[i]); break;
            case Encoding::entity: put(place, entity_of(row[i])); break;
            case Encoding::exact_float:
                put(place, reals ? std::bit_cast<Word>(static_cast<float>(reals[i])) : row[i]);
                break;
            case Encoding::quantized_float:
                put(place, static_cast<float>(reals ? reals[i] : column.real(row[i])));
                break;
            case Encoding::quantized_double: put(place, reals ? reals[i] : column.real(row[i])); break;
        }
    }
}

void RowLayout::read_reals(const Word* row, double* reals) const {
    for (std::size_t i = 0; i < size(); ++i) reals[i] = columns_[i].interpolates() ? columns_[i].real(row[i]) : 0;
}

void RowLayout::convert(const RowLayout& other, const Word* other_row, Word* row) const {
    row[0] = other_row[0];
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        // A reference passes through the C++ value as the index of a handle.
        parts_[i].type.with_default([&](void* value) {
            other.write(other.parts_[i], value, other_row, nullptr, [](NetId id) { return Entity{id}; }, [] {});
            read(parts_[i], value, row, [](Entity entity) { return entity.index; });
        });
    }
}

Word RowLayout::find_invalid_parts(const Word* row, std::string& why) const {
    Word invalid = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const LayoutPart& part = parts_[i];
        if (!part.type.validate || (row[0] & present(i)) == 0) continue;
        part.type.with_default([&](void* value) {
            write(part, value, row, nullptr, [](NetId) { return Entity(); }, [] {});
            const Status valid = part.type.validate(value);
            if (valid) return;
            invalid |= present(i);
            why = concat({part.type.info->schema().name, ": ", valid.error().message});
        });
    }
    return invalid;
}

}  // namespace shoal::detail::net
