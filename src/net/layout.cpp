#include "net/layout.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/math/vector.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace shoal::detail::net {
namespace {

using Form = Lane::Form;

template <class T>
T load_at(const std::byte* place) {
    T value;
    std::memcpy(static_cast<void*>(&value), place, sizeof(T));
    return value;
}

/// A NaN becomes 0.
Word rounded(double steps) {
    if (!(std::abs(steps) < INT32_MAX)) [[unlikely]] {
        return static_cast<Word>(steps > 0 ? INT32_MAX : steps < 0 ? -INT32_MAX : 0);
    }
    return static_cast<Word>(static_cast<std::int32_t>(steps + std::copysign(0.5, steps)));
}

/// A step of 0.01 is meant as a hundredth, so that 1 arrives as 1 and passes a check of its range.
double density_for(float step) {
    const double density = 1 / double{step};
    return std::abs(density - std::round(density)) < density * 1e-6 ? std::round(density) : density;
}

bool is_within(std::string_view path, std::string_view name) {
    return name.empty() || path == name || (path.starts_with(name) && path[name.size()] == '.');
}

bool is_one_group(const Schema& schema) {
    if (schema.kind != Schema::Kind::list) return schema.kind != Schema::Kind::record;
    return &schema.element() != &schema_of<quat>() && is_one_group(schema.element());
}

}  // namespace

/// Walks through a default value, and notes where its fields lie.
class Layout::Builder {
public:
    Builder(Layout& layout, std::span<const FieldRule> rules, bool exact, const Schema& schema, const void* value)
        : layout_(layout), rules_(rules), exact_(exact), owner_(schema.name), start_(value) {
        for (const FieldRule& rule : rules) {
            SHOAL_REQUIRE(
                rule.step >= 0 && rule.period >= 0 && rule.jump >= 0 && std::isfinite(rule.step + rule.period),
                "in a rule for ", owner_, ", step and period must be finite, and with jump, at least 0");
        }
        visit(schema, value, "");
        for (const FieldRule& rule : rules) {
            if (rule.name.empty() || std::ranges::count(paths_, rule.name) > 0) continue;
            const std::vector<std::string_view> known(paths_.begin(), paths_.end());
            fail({"cannot replicate ", owner_, ": ", unknown_name("field", rule.name, known).message});
        }
    }

private:
    void visit(const Schema& schema, const void* value, const std::string& path) {
        if (!path.empty() && std::ranges::count(paths_, path) == 0) paths_.push_back(path);
        if (schema.kind == Schema::Kind::record) {
            for (const Field& field : schema.fields)
                visit(field.schema(), field.in(value), concat({path, path.empty() ? "" : ".", field.name}));
        } else if (schema.kind == Schema::Kind::list && schema.length > 0 && !is_one_group(schema)) {
            for (std::size_t i = 0; i < schema.length; ++i) visit(schema.element(), element(schema, value, i), path);
        } else if (const FieldRule* const rule = rule_for(path)) {
            Group group{.name = concat({owner_, ".", path}),
                        .first = static_cast<std::uint32_t>(layout_.size()),
                        .part = static_cast<std::uint32_t>(layout_.parts_.size()),
                        .rule = *rule,
                        .is_rotation = &schema == &schema_of<quat>()};
            if (exact_) group.rule.step = 0;
            add_lanes(schema, value, group);
            layout_.groups_.push_back(group);
            if (group.is_rotation) layout_.rotations_.push_back(group.first);
        }
    }

    /// The one with the longest name that fits.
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

    void add_lanes(const Schema& schema, const void* value, Group& group) {
        const auto add = [&](Form form) {
            const auto offset = static_cast<const std::byte*>(value) - static_cast<const std::byte*>(start_);
            const Lane lane{form, static_cast<std::uint32_t>(offset),
                            group.rule.step > 0 ? density_for(group.rule.step) : 0};
            layout_.lanes_.push_back(lane);
            layout_.blend_masks_.push_back(lane.blends() ? ~Word{0} : 0);
            layout_.group_bits_.push_back(std::uint64_t{1} << layout_.groups_.size() % max_groups);
            ++group.count;
        };
        using Kind = Schema::Kind;
        const bool is_signed = schema.kind == Kind::integer;
        SHOAL_REQUIRE(schema.kind != Kind::string && (schema.kind != Kind::list || schema.length > 0),
                      "cannot replicate ", group.name,
                      ", whose size may change. Name the other fields in rules, and send this one in a message");
        if (schema.kind == Kind::list) {
            for (std::size_t i = 0; i < schema.length; ++i)
                add_lanes(schema.element(), element(schema, value, i), group);
        } else if (schema.kind == Kind::entity || schema.kind == Kind::boolean) {
            add(schema.kind == Kind::entity ? Form::entity : Form::boolean);
        } else if (schema.kind == Kind::real && group.rule.step > 0) {
            add(schema.size == 4 ? Form::rounded_float : Form::rounded_double);
        } else if (schema.size == 8) {
            add(Form::low_half);
            add(Form::high_half);
        } else if (schema.size == 4) {
            add(schema.kind == Kind::real ? Form::exact_float : Form::bits32);
        } else if (schema.size == 2) {
            add(is_signed ? Form::signed16 : Form::natural16);
        } else {
            add(is_signed ? Form::signed8 : Form::natural8);
        }
    }

    Layout& layout_;
    std::span<const FieldRule> rules_;
    FieldRule exactly_;
    bool exact_;
    std::string_view owner_;
    const void* start_;
    std::vector<std::string> paths_;
};

void Layout::add(const SentType& type, std::span<const FieldRule> rules, bool exact) {
    const auto first = static_cast<std::uint32_t>(size());
    type.with_default([&](void* value) { const Builder builder(*this, rules, exact, type.info->schema(), value); });
    parts_.push_back({type, first, static_cast<std::uint32_t>(size()) - first});
    SHOAL_REQUIRE(size() <= max_lanes && groups_.size() <= max_groups && parts_.size() <= max_parts,
                  "cannot replicate ", type.info->schema().name, ": a kind may have ", max_parts, " components, ",
                  max_groups - 1, " fields and ", max_lanes - 1, " numbers of 32 bits at most");
    if (*type.info != type_info<Parent>) return;
    parent_bit_ = present(parts_.size() - 1);
    parent_lane_ = first;
}

void Layout::read(const LayoutPart& part, const void* value, Word* row, IdOf id_of) const {
    for (std::size_t i = part.first; i < part.first + part.count; ++i) {
        const Lane& lane = lanes_[i];
        const std::byte* const place = static_cast<const std::byte*>(value) + lane.offset;
        switch (lane.form) {
            case Form::boolean:
            case Form::natural8: row[i] = load_at<std::uint8_t>(place); break;
            case Form::signed8: row[i] = static_cast<Word>(int{load_at<std::int8_t>(place)}); break;
            case Form::signed16: row[i] = static_cast<Word>(int{load_at<std::int16_t>(place)}); break;
            case Form::natural16: row[i] = load_at<std::uint16_t>(place); break;
            case Form::bits32:
            case Form::low_half:
            case Form::exact_float: row[i] = load_at<Word>(place); break;
            case Form::high_half: row[i] = load_at<Word>(place + sizeof(Word)); break;
            case Form::entity: row[i] = id_of(load_at<Entity>(place)); break;
            case Form::rounded_float: row[i] = rounded(double{load_at<float>(place)} * lane.density); break;
            case Form::rounded_double: row[i] = rounded(load_at<double>(place) * lane.density); break;
        }
    }
}

void Layout::write(const LayoutPart& part, void* value, const Word* row, const double* reals, EntityOf entity_of,
                   FunctionRef<void()> before_change) const {
    bool changed = false;
    const auto put = [&]<class T>(std::byte* place, T wanted) {
        using Bytes = std::array<std::byte, sizeof(T)>;
        if (load_at<Bytes>(place) == std::bit_cast<Bytes>(wanted)) return;
        if (!std::exchange(changed, true)) before_change();
        std::memcpy(place, &wanted, sizeof(T));
    };
    const Lane* const lanes = lanes_.data();
    for (std::size_t i = part.first, end = i + part.count; i < end; ++i) {
        const Lane& lane = lanes[i];
        std::byte* const place = static_cast<std::byte*>(value) + lane.offset;
        switch (lane.form) {
            case Form::boolean: put(place, row[i] != 0); break;
            case Form::signed8:
            case Form::natural8: put(place, static_cast<std::uint8_t>(row[i])); break;
            case Form::signed16:
            case Form::natural16: put(place, static_cast<std::uint16_t>(row[i])); break;
            case Form::bits32:
            case Form::low_half: put(place, row[i]); break;
            case Form::high_half: put(place + sizeof(Word), row[i]); break;
            case Form::entity: put(place, entity_of(row[i])); break;
            case Form::exact_float:
                put(place, reals ? std::bit_cast<Word>(static_cast<float>(reals[i])) : row[i]);
                break;
            case Form::rounded_float: put(place, static_cast<float>(reals ? reals[i] : lane.real(row[i]))); break;
            case Form::rounded_double: put(place, reals ? reals[i] : lane.real(row[i])); break;
        }
    }
}

Word Layout::refused_parts(const Word* row, std::string& why) const {
    Word refused = 0;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const LayoutPart& part = parts_[i];
        if (!part.type.validate || (row[0] & present(i)) == 0) continue;
        part.type.with_default([&](void* value) {
            write(part, value, row, nullptr, [](NetId) { return Entity(); }, [] {});
            const Status valid = part.type.validate(value);
            if (valid) return;
            refused |= present(i);
            why = concat({part.type.info->schema().name, ": ", valid.error().message});
        });
    }
    return refused;
}

}  // namespace shoal::detail::net
