#include "scene/authoring/node_properties.hpp"

#include <shoal/core/suggest.hpp>
#include <shoal/ecs/untyped.hpp>

#include <algorithm>

#include "scene/authoring/loose_value.hpp"

namespace shoal::detail {
namespace {

/// Whether a value only says that a component is there or is not, as a check box does. The result is empty for any
/// other.
std::optional<bool> presence_in(const TomlNode& value) {
    if (value.is(TomlNode::Kind::string)) return value.text.empty() ? std::optional(true) : std::nullopt;
    const double number = value.is(TomlNode::Kind::real) ? value.real : static_cast<double>(value.integer);
    const bool is_flag = !value.is(TomlNode::Kind::table) && !value.is(TomlNode::Kind::array);
    return is_flag && (number == 0 || number == 1) ? std::optional(number == 1) : std::nullopt;
}

TomlNode& add_member(TomlNode& table, std::string_view key, TomlNode value) {
    value.key = key;
    const auto order = [](const TomlNode& member) { return normalize_name(member.key); };
    return *table.items.insert(std::ranges::upper_bound(table.items, order(value), {}, order), std::move(value));
}

}  // namespace

EntityDecl NodeProperties::declare(std::span<const PrefabFile::Property> properties, SourceLocation location) {
    // "Body" goes before "Body.mass", which adds to it.
    std::vector<const PrefabFile::Property*> sorted;
    for (const PrefabFile::Property& property : properties) sorted.push_back(&property);
    std::ranges::sort(sorted, {},
                      [](const PrefabFile::Property* each) { return std::pair(std::string_view(each->key), each); });

    TomlNode& table = tables_.emplace_back(TomlNode{.location = location, .key_location = location});
    std::size_t count = 0;
    for (const PrefabFile::Property* property : sorted) {
        if (add_keyword(table, *property, location)) continue;
        const std::string head = property->key.substr(0, property->key.find('.'));
        if (const TypeInfo* const type = type_named(head, location)) {
            if (++count > max_properties)
                refuse_at(location, {"it may have ", max_properties, " properties that name components at most"});
            add_component(table, *property, *type, location);
            continue;
        }
        Strangers& strangers = left_out_.try_emplace(head.substr(0, 100), Strangers{location.place}).first->second;
        if (std::exchange(strangers.last_place, location.place) != location.place) ++strangers.count;
    }
    return parse_child(table, registry_);
}

const TypeInfo* NodeProperties::type_named(std::string_view key, SourceLocation node) const {
    if (!registry_.knows(key)) return nullptr;
    const TypeInfo& type = insist_at(node, registry_.find(key, "component"))->type;
    const bool is_exact = key == short_name(type) || key.find("::") != std::string_view::npos;
    return is_exact && !untyped::is_engine_owned(type) && type != type_info<Prefab> ? &type : nullptr;
}

SourceLocation NodeProperties::location_of(std::string_view key, SourceLocation node) {
    node.place = &places_.emplace_back(concat({*node.place, ", property '", key.substr(0, 100), "'"}));
    return node;
}

bool NodeProperties::add_keyword(TomlNode& table, const PrefabFile::Property& property, SourceLocation node) {
    const bool is_list = property.key == "without" || property.key == "off";
    const bool is_text = property.json.starts_with('"');
    if (is_list ? !is_text && !property.json.starts_with('[') : property.key != "prefab" || !is_text) return false;
    const SourceLocation location = location_of(property.key, node);
    TomlNode value = read_loose_value(property.json, location);
    if (is_text && value.text.empty()) return true;
    if (is_list && holds_table_or_list(value)) {
        value = read_loose_value(value.text, location);
    } else if (is_list && is_text) {
        value = {.kind = TomlNode::Kind::array, .location = location, .key_location = location, .items = {value}};
    }
    add_member(table, property.key, std::move(value));
    return true;
}

void NodeProperties::add_component(TomlNode& table, const PrefabFile::Property& property, const TypeInfo& type,
                                   SourceLocation node) {
    const std::string_view key = property.key;
    const SourceLocation location = location_of(key, node);
    const bool is_relation = type.kind == ComponentKind::relation;
    TomlNode value = read_loose_value(property.json, location);
    if (key.find('.') == std::string_view::npos) {
        if (holds_table_or_list(value)) value = read_loose_value(value.text, location);
        // The value of a struct of one field is that of the field.
        const std::optional<bool> is_present =
            is_relation || type.schema().fields.size() == 1 ? std::nullopt : presence_in(value);
        if (is_present == false) return;
        if (is_present) value = {.location = location, .key_location = location};
    }

    TomlNode* owner = &table;
    for (std::size_t start = 0, depth = 0;; ++depth) {
        if (depth == max_toml_depth) refuse_at(location, {"a key may have ", max_toml_depth, " parts at most"});
        // All that follows a relation is the name of a target, such as "Cube.001".
        const std::size_t end = is_relation && depth > 0 ? std::string_view::npos : key.find('.', start);
        const std::string_view part = key.substr(start, end - start);
        const auto known = std::ranges::find(owner->items, part, &TomlNode::key);
        if (known != owner->items.end() && (end == std::string_view::npos || !known->is(TomlNode::Kind::table)))
            refuse_at(location, {"another property sets ", key.substr(0, end), " too"});
        if (end == std::string_view::npos) return void(add_member(*owner, part, std::move(value)));
        if (known == owner->items.end()) {
            const SourceLocation whole = location_of(key.substr(0, end), node);
            owner = &add_member(*owner, part, {.location = whole, .key_location = whole});
        } else {
            owner = &*known;
        }
        start = end + 1;
    }
}

std::vector<std::string> NodeProperties::notes() const {
    constexpr std::size_t max_notes = 20;
    std::vector<std::string> notes;
    const std::vector<std::string_view> names = registry_.names();
    for (const auto& [key, strangers] : left_out_) {
        if (notes.size() == max_notes) {
            notes.push_back(concat({left_out_.size() - max_notes, " more keys name no component, and are left out"}));
            break;
        }
        const std::string unknown = unknown_name("component", key, names).message;
        notes.push_back(
            concat({*strangers.first_place, strangers.count > 1 ? concat({" and ", strangers.count - 1, " more"}) : "",
                    ": the property '", key, "' names no component, and is left out",
                    unknown.ends_with('?') ? unknown.substr(unknown.rfind("; did you")) : ""}));
    }
    return notes;
}

}  // namespace shoal::detail
