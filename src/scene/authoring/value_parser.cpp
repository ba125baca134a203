#include "scene/authoring/value_parser.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "scene/authoring/loose_value.hpp"
#include "scene/authoring/name_matching.hpp"

namespace shoal::detail {
namespace {

using Kind = TomlNode::Kind;

template <class Items>
std::vector<std::string_view> names_of(const Items& items) {
    std::vector<std::string_view> names;
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

/// The values that a numeric type can hold, in the words of an error message.
std::string describe_range(const Schema& schema) {
    if (schema.kind == Schema::Kind::real)
        return schema.size == sizeof(float) ? "a number from -3.4e38 to 3.4e38" : "a number";
    const std::size_t unused_bits = 64 - 8 * schema.size;
    if (schema.kind == Schema::Kind::natural) return concat({"a whole number from 0 to ", UINT64_MAX >> unused_bits});
    return concat({"a whole number from ", INT64_MIN >> unused_bits, " to ", INT64_MAX >> unused_bits});
}

void assign_enum(const TomlNode& node, const Schema& schema, void* value, const std::string& path) {
    const std::span<const Enumerator> known = schema.enumerators;
    auto found = known.end();
    if (node.is(Kind::integer)) found = std::ranges::find(known, node.integer, &Enumerator::value);
    if (node.is(Kind::string))
        found = known.begin() +
                static_cast<std::ptrdiff_t>(match_name(node.location, "value", node.text, names_of(known), path));
    if (found == known.end()) node.refuse_type(path, concat({"a name, such as \"", known.front().name, "\""}));
    if (!schema.write(value, found->value)) schema.write(value, static_cast<std::uint64_t>(found->value));
}

void assign_number(const TomlNode& node, const Schema& schema, void* value, const std::string& path) {
    if (node.is(Kind::integer) && schema.write(value, node.integer)) return;
    if (node.is(Kind::real) && !std::isnan(node.real) && schema.write(value, node.real)) return;
    const bool is_numeric = node.is(Kind::integer) || node.is(Kind::real);
    node.refuse_type(path, is_numeric                          ? describe_range(schema)
                           : schema.kind == Schema::Kind::real ? "a number"
                                                               : "a whole number");
}

bool is_number(const Schema& schema) {
    return schema.kind != Schema::Kind::boolean && schema.kind <= Schema::Kind::real;
}

/// Whether a table written for a struct of one field is the value of that field, as {x = 1} is for a Position.
bool is_shorthand_for(const TomlNode& table, const Field& only) {
    const Schema::Kind kind = only.schema().kind;
    const bool takes_table = kind == Schema::Kind::record || (kind == Schema::Kind::list && only.schema().length > 0);
    const auto names_it = [&](const TomlNode& member) {
        return normalize_name(member.key) == normalize_name(only.name);
    };
    return takes_table && !table.items.empty() && std::ranges::none_of(table.items, names_it);
}

}  // namespace

void ValueParser::spend(const TomlNode& node, std::uint64_t work) const {
    if (work > work_left)
        refuse_at(node.location, {"with this, the scene's prefabs come to more values than its limit allows"});
    work_left -= work;
}

void ValueParser::assign(const TomlNode& node, const Schema& schema, void* value, const std::string& path) const {
    spend(node, 1 + node.text.size() / 16 + schema.size / 64);
    if (!schema.enumerators.empty()) return assign_enum(node, schema, value, path);
    // The editors that write prefab files have few types of property, so text stands for the others, and 1 for true.
    const bool is_loose = node.location.place != nullptr;
    const bool is_compound = schema.kind == Schema::Kind::record || schema.kind == Schema::Kind::list;
    if (is_loose && node.is(Kind::string) && (schema.is_number() || (is_compound && holds_table_or_list(node)))) {
        const Result<TomlNode> held = unless_refused({}, [&] { return read_loose_value(node.text, node.location); });
        if (held && !held->is(Kind::string)) return assign(*held, schema, value, path);
    }
    switch (schema.kind) {
        case Schema::Kind::boolean:
            if (is_loose && node.is(Kind::integer) && schema.write(value, node.integer)) return;
            if (is_loose && node.is(Kind::real) && schema.write(value, node.real)) return;
            schema.write(value, node.expect(Kind::boolean, path, "true or false").integer);
            return;
        case Schema::Kind::string:
            *static_cast<std::string*>(value) = node.expect(Kind::string, path, "text in quotes").text;
            return;
        case Schema::Kind::entity:
            node.expect(Kind::string, path, "the name of an entity or a prefab, in quotes");
            *static_cast<Entity*>(value) = node.text.empty() ? Entity{} : find_entity(node);
            return;
        case Schema::Kind::record: return assign_record(node, schema, value, path);
        case Schema::Kind::list: return assign_list(node, schema, value, path);
        default: return assign_number(node, schema, value, path);
    }
}

void ValueParser::assign_record(const TomlNode& node, const Schema& schema, void* value,
                                const std::string& path) const {
    const std::span<const Field> fields = schema.fields;
    const auto assign_field = [&](const TomlNode& source, const Field& field) {
        assign(source, field.schema(), field.in_writable(value), concat({path, ".", field.name}));
    };
    if (fields.size() == 1 && (!node.is(Kind::table) || is_shorthand_for(node, fields[0]))) {
        assign(node, fields[0].schema(), fields[0].in_writable(value), path);
    } else if (node.is(Kind::table)) {
        DuplicateKeyCheck duplicates;
        for (const TomlNode& member : node.items) {
            const Field& field = fields[match_name(member.key_location, "field", member.key, names_of(fields), path)];
            duplicates.check(field.name, member);
            assign_field(member, field);
        }
    } else if (fields.empty()) {
        if (!node.is(Kind::boolean)) node.refuse_type(path, "{} or true, since it has no fields");
        if (node.integer == 0)
            refuse_at(
                node.location,
                {path, " must be {} or true. To leave it out or switch it off, list it under 'without' or 'off'"});
    } else if (node.is(Kind::array) && node.items.size() == fields.size()) {
        for (std::size_t i = 0; i < fields.size(); ++i) assign_field(node.items[i], fields[i]);
    } else {
        node.refuse_type(path, concat({"a table such as { ", fields[0].name, " = ... }, or a list of all its ",
                                       fields.size(), " fields"}));
    }
}

void ValueParser::assign_list(const TomlNode& node, const Schema& schema, void* value, const std::string& path) const {
    const Schema& element = schema.element();
    const auto assign_element = [&](const TomlNode& source, std::size_t index) {
        assign(source, element, schema.element_at(value, index), concat({path, "[", index, "]"}));
    };
    const bool is_vector = is_number(element) && schema.length >= 2 && schema.length <= 4;
    if (is_vector && node.is(Kind::table)) {
        constexpr std::string_view axes[] = {"x", "y", "z", "w"};
        DuplicateKeyCheck duplicates;
        for (const TomlNode& member : node.items) {
            const std::size_t axis =
                match_name(member.key_location, "field", member.key, std::span(axes, schema.length), path);
            duplicates.check(axes[axis], member);
            assign_element(member, axis);
        }
    } else if (is_vector && schema.length < 4 && (node.is(Kind::integer) || node.is(Kind::real))) {
        for (std::size_t i = 0; i < schema.length; ++i) assign_element(node, i);
    } else if (node.is(Kind::array) && (schema.length == 0 || schema.length == node.items.size())) {
        if (schema.length == 0) {
            if (!schema.resize)
                refuse_at(node.location, {path, " cannot be set, since ", element.name, " has no default value"});
            spend(node, node.items.size() * (element.size / 64));
            schema.resize(value, 0);
            schema.resize(value, node.items.size());
        }
        for (std::size_t i = 0; i < node.items.size(); ++i) assign_element(node.items[i], i);
    } else {
        node.refuse_type(path, schema.length == 0 ? "a list in [ ]"
                                                  : concat({"a list of ", schema.length,
                                                            path == "Rotation" ? " (for degrees, use Angles)" : ""}));
    }
}

}  // namespace shoal::detail
