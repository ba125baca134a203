#include "scene/authoring/expanded_scene.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>

namespace shoal::detail {
namespace {

using Role = Description::Role;

/// Children in prefabs in children go no deeper than this, in all.
constexpr std::size_t max_generations = 256;

template <class Map>
void add_keys(std::vector<std::string_view>& names, const Map& map) {
    for (const auto& [name, value] : map) names.push_back(name);
}

template <class Map>
Error not_in(const Map& map, std::string_view kind, std::string_view name) {
    std::vector<std::string_view> names;
    add_keys(names, map);
    return unknown_name(kind, name, names);
}

}  // namespace

Cast::Cast(const Outline& outline, std::size_t max_entities) : max_members_(std::min(max_entities, max_members)) {
    for (const Description& description : outline.descriptions) {
        if (description.role == Role::prefab) prefab_descriptions_[description.name] = &description;
    }
    for (const Description& description : outline.descriptions) {
        Member& member = add_member(description, description, nullptr);
        if (description.role == Role::prefab) prefabs_[description.name] = &member;
        if (description.role == Role::entity && !description.name.empty()) entities_[description.name] = &member;
        trail_.assign(description.role == Role::prefab ? 1 : 0, &description);
        unfold(member, description, nullptr);
    }
}

Cast::Member& Cast::add_member(const Description& description, const Description& root, Member* parent) {
    if (members.size() == max_members_)
        refuse_at(root.spot, {"with this, the scene describes more than the limit of ", max_members_, " entities"});
    std::size_t generations = 0;
    for (const Member* above = parent; above; above = above->parent) ++generations;
    if (generations > max_generations)
        refuse_at(description.spot, {"children may lie ", max_generations, " deep at most"});

    Member& member = members.emplace_back(Member{.root = &root, .parent = parent});
    if (description.name.empty() || root.role == Role::spawner || (parent && parent->path.empty())) return member;
    member.path = parent ? concat({parent->path, "/", description.name})
                         : concat({root.role == Role::prefab ? "prefab:" : "", description.name});
    return member;
}

void Cast::unfold(Member& member, const Description& description, const Layer* outer) {
    if (layers_.size() >= 8 * max_members_ + 64)
        refuse_at(member.root->spot,
                  {"with this, the scene uses its prefabs more than the limit of ", layers_.size(), " times"});
    if (const Node* name = description.prefab) {
        std::string key = normalize_name(name->text);
        if (key.starts_with("prefab:")) key.erase(0, 7);
        const auto found = prefab_descriptions_.find(key);
        if (found == prefab_descriptions_.end() && entities_.contains(key))
            refuse_at(name->spot, {"'", name->text, "' is an entity, not a prefab"});
        if (found == prefab_descriptions_.end())
            refuse_at(name->spot, {not_in(prefab_descriptions_, "prefab", name->text).message});
        const Description* const prefab = found->second;
        if (auto step = std::ranges::find(trail_, prefab); step != trail_.end()) {
            std::string cycle;
            for (; step != trail_.end(); ++step) cycle += concat({(*step)->name, " -> "});
            refuse_at(name->spot, {"the prefab '", prefab->name, "' is made of itself: ", cycle, prefab->name});
        }
        if (trail_.size() == max_prefab_depth)
            refuse_at(name->spot, {"prefabs may be made of each other ", max_prefab_depth, " deep at most"});
        trail_.push_back(prefab);
        unfold(member, *prefab, nullptr);
        trail_.pop_back();
    }

    const Layer& layer = layers_.emplace_back(Layer{&description, &member, outer});
    member.layers.push_back(&layer);
    for (const Description& child : description.children) {
        const auto inherited = member.named_children.find(child.name);
        Member& target =
            inherited != member.named_children.end() ? *inherited->second : add_member(child, *member.root, &member);
        if (!child.name.empty()) member.named_children[child.name] = &target;
        unfold(target, child, &layer);
    }
}

Result<const Cast::Member*> Cast::find(std::string_view name, const Layer* layer) const {
    std::size_t slash = name.find('/');
    Result<const Member*> found = find_first(name.substr(0, slash), layer);
    while (found && slash != std::string_view::npos) {
        name.remove_prefix(slash + 1);
        slash = name.find('/');
        const Directory& children = (*found)->named_children;
        const auto child = children.find(normalize_name(name.substr(0, slash)));
        if (child == children.end()) return not_in(children, "child", name.substr(0, slash));
        found = child->second;
    }
    return found;
}

Result<const Cast::Member*> Cast::find_first(std::string_view name, const Layer* layer) const {
    const std::string key = normalize_name(name);
    for (const auto& [prefix, directory] : {std::pair("prefab", &prefabs_), std::pair("entity", &entities_)}) {
        if (!key.starts_with(concat({prefix, ":"}))) continue;
        const std::size_t start = key.find(':') + 1;
        const auto found = directory->find(std::string_view(key).substr(start));
        return found != directory->end() ? Result<const Member*>(found->second)
                                         : not_in(*directory, prefix, name.substr(start));
    }

    for (const Layer* scope = layer; scope; scope = scope->outer) {
        const Directory& children = scope->member->named_children;
        if (const auto child = children.find(key); child != children.end()) return child->second;
        // An entity that shares its name with a prefab must say which it means, as all others must.
        const bool is_shared = scope->description->role == Role::entity && prefabs_.contains(key);
        if (!key.empty() && scope->description->name == key && !is_shared) return scope->member;
    }
    const auto entity = entities_.find(key);
    const auto prefab = prefabs_.find(key);
    if (entity != entities_.end() && prefab != prefabs_.end()) {
        return Error{concat(
            {"'", name, "' is both an entity and a prefab; write \"entity:", name, "\" or \"prefab:", name, "\""})};
    }
    if (entity != entities_.end()) return entity->second;
    if (prefab != prefabs_.end()) return prefab->second;

    if (std::ranges::any_of(members, [&](const Member& each) { return !key.empty() && each.root->name == key; }))
        return Error{concat({"'", name, "' is a spawner, whose instances have no names"})};
    std::vector<std::string_view> names;
    for (const Layer* scope = layer; scope; scope = scope->outer) add_keys(names, scope->member->named_children);
    add_keys(names, entities_);
    add_keys(names, prefabs_);
    return unknown_name("entity", name, names);
}

}  // namespace shoal::detail
