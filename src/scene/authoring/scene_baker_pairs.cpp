#include "scene/authoring/scene_baker.hpp"

#include <algorithm>
#include <unordered_map>

namespace shoal::detail {

void SceneBaker::merge_pairs(std::vector<AuthoredValue>& values, const ComponentDecl& declared, const Layer* layer) {
    const TomlNode& node = *declared.node;
    const TypeInfo& relation = declared.registration->type;
    // A table overrides the prefab's pairs one by one. Anything else replaces them all, as a list does in a vector.
    if (!node.is(TomlNode::Kind::table))
        std::erase_if(values, [&](const AuthoredValue& value) { return value.registration == declared.registration; });
    std::unordered_map<const SceneEntity*, std::size_t> positions;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i].registration == declared.registration) positions[values[i].target] = i;
    }

    std::size_t count = 0;
    const auto add = [&](const TomlNode& written, std::string_view name, SourceLocation location) -> ValueArray& {
        const Result<const SceneEntity*> found = baked_.expanded.find(name, layer);
        if (!found && std::ranges::count(relation.schema().fields, name, &Field::name) > 0)
            refuse_at(location,
                      {"a pair needs a target, as in: ", short_name(relation), ".TARGET = { ", name, " = ... }"});
        const SceneEntity* const target = insist_at(location, found);
        if (relation.rules.one_target && count++ > 0) refuse_at(location, {short_name(relation), " allows one target"});
        if (work_left_ == 0) refuse_at(location, {"with its prefabs expanded, the scene has too many pairs"});
        --work_left_;
        // The one pair of an exclusive relation keeps its value when it gets another target.
        const std::size_t fresh =
            relation.rules.one_target && !positions.empty() ? positions.begin()->second : values.size();
        const std::size_t position = positions.try_emplace(target, fresh).first->second;
        if (position == values.size())
            values.push_back({declared.registration, nullptr, nullptr, default_of(*declared.registration)});
        AuthoredValue& pair = values[position];
        if (pair.layer == layer) refuse_at(location, {short_name(relation), " names '", name, "' twice"});
        pair.node = &written;
        pair.layer = layer;
        pair.target = target;
        return pair.value;
    };
    for (const TomlNode& item : node.is(TomlNode::Kind::array) ? std::span(node.items) : std::span(&node, 1)) {
        if (item.is(TomlNode::Kind::string)) {
            if (!item.text.empty()) add(item, item.text, item.location);
            continue;
        }
        item.expect(TomlNode::Kind::table, short_name(relation),
                    "a target's name in quotes, a table of values by their targets' names, or a list of those");
        for (const TomlNode& member : item.items) assign(member, add(member, member.key, member.key_location), layer);
    }
}

void SceneBaker::check_pair(const SceneEntity& source, const AuthoredValue& pair) {
    const TypeInfo& relation = pair.type();
    const RelationRules& rules = relation.rules;
    const SceneEntity& target = *pair.target;
    const auto refuse_pair = [&](std::string_view cause) {
        refuse_at(
            pair.node->key.empty() ? pair.node->location : pair.node->key_location,
            {short_name(relation), " cannot lead", source.path.empty() ? "" : concat({" from '", source.path, "'"}),
             " to '", target.path, "': ", cause});
    };
    if (untyped::get(world(), source.entity, relation, target.entity)) {  // Both ends have written a symmetric pair.
        if (!same_value(relation.schema(), untyped::get(world(), source.entity, relation, target.entity),
                        pair.value.at(0)))
            refuse_pair("the relation is symmetric, and the other entity gives this pair another value");
        return;
    }
    if (source.root->role == Role::entity && target.root->role == Role::prefab && rules.target_dies_with_source)
        refuse_pair("the prefab would die with this entity. Make a child from the prefab, and name that");
    if (rules.one_source && !untyped::sources(world(), target.entity, relation).empty())
        refuse_pair(
            "that has a source already, and may have only one. For one that each instance has to itself, use a child");
    if (rules.one_target && !untyped::targets(world(), source.entity, relation).empty())
        refuse_pair("this entity is in such a pair already, and may be in only one");
    const bool is_copied_along = rules.target_dies_with_source && target.root->role == Role::prefab;
    if (source.root->role == Role::spawner && target.root != source.root && rules.one_source && !is_copied_along)
        refuse_pair("that may have only one source, and a spawner makes many");
}

}  // namespace shoal::detail
