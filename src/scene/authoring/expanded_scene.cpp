#include "scene/authoring/expanded_scene.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <utility>

namespace shoal::detail {
namespace {

using Role = EntityDecl::Role;

/// The deepest hierarchy that a scene may expand to, counting the children that prefabs bring.
constexpr std::size_t max_child_depth = 256;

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

ExpandedScene::ExpandedScene(const ParsedScene& parsed, std::size_t max_entities)
    : max_entities_(std::min(max_entities, max_declared_entities)) {
    for (const EntityDecl& declaration : parsed.declarations) {
        if (declaration.role == Role::prefab) prefab_declarations_[declaration.name] = &declaration;
    }
    for (const EntityDecl& declaration : parsed.declarations) {
        SceneEntity& scene_entity = add_entity(declaration, declaration, nullptr);
        if (declaration.role == Role::prefab) prefabs_by_name_[declaration.name] = &scene_entity;
        if (declaration.role == Role::entity && !declaration.name.empty())
            entities_by_name_[declaration.name] = &scene_entity;
        prefab_stack_.assign(declaration.role == Role::prefab ? 1 : 0, &declaration);
        expand(scene_entity, declaration, nullptr);
    }
}

ExpandedScene::SceneEntity& ExpandedScene::add_entity(const EntityDecl& declaration, const EntityDecl& root,
                                                      SceneEntity* parent) {
    if (entities.size() == max_entities_)
        refuse_at(root.location,
                  {"with this, the scene describes more than the limit of ", max_entities_, " entities"});
    std::size_t depth = 0;
    for (const SceneEntity* above = parent; above; above = above->parent) ++depth;
    if (depth > max_child_depth)
        refuse_at(declaration.location, {"children may lie ", max_child_depth, " deep at most"});

    SceneEntity& scene_entity = entities.emplace_back(SceneEntity{.root = &root, .parent = parent});
    if (declaration.name.empty() || root.role == Role::spawner || (parent && parent->path.empty())) return scene_entity;
    scene_entity.path = parent ? concat({parent->path, "/", declaration.name})
                               : concat({root.role == Role::prefab ? "prefab:" : "", declaration.name});
    return scene_entity;
}

void ExpandedScene::expand(SceneEntity& scene_entity, const EntityDecl& declaration, const Layer* outer) {
    if (layers_.size() >= 8 * max_entities_ + 64)
        refuse_at(scene_entity.root->location,
                  {"with this, the scene uses its prefabs more than the limit of ", layers_.size(), " times"});
    if (const TomlNode* name = declaration.prefab) {
        std::string key = normalize_name(name->text);
        if (key.starts_with("prefab:")) key.erase(0, 7);
        const auto found = prefab_declarations_.find(key);
        if (found == prefab_declarations_.end() && entities_by_name_.contains(key))
            refuse_at(name->location, {"'", name->text, "' is an entity, not a prefab"});
        if (found == prefab_declarations_.end())
            refuse_at(name->location, {not_in(prefab_declarations_, "prefab", name->text).message});
        const EntityDecl* const prefab = found->second;
        if (auto step = std::ranges::find(prefab_stack_, prefab); step != prefab_stack_.end()) {
            std::string cycle;
            for (; step != prefab_stack_.end(); ++step) cycle += concat({(*step)->name, " -> "});
            refuse_at(name->location, {"the prefab '", prefab->name, "' is made of itself: ", cycle, prefab->name});
        }
        if (prefab_stack_.size() == max_prefab_depth)
            refuse_at(name->location, {"prefabs may be made of each other ", max_prefab_depth, " deep at most"});
        prefab_stack_.push_back(prefab);
        expand(scene_entity, *prefab, nullptr);
        prefab_stack_.pop_back();
    }

    const Layer& layer = layers_.emplace_back(Layer{&declaration, &scene_entity, outer});
    scene_entity.layers.push_back(&layer);
    for (const EntityDecl& child : declaration.children) {
        const auto inherited = scene_entity.named_children.find(child.name);
        SceneEntity& target = inherited != scene_entity.named_children.end()
                                  ? *inherited->second
                                  : add_entity(child, *scene_entity.root, &scene_entity);
        if (!child.name.empty()) scene_entity.named_children[child.name] = &target;
        expand(target, child, &layer);
    }
}

Result<const ExpandedScene::SceneEntity*> ExpandedScene::find(std::string_view name, const Layer* layer) const {
    std::size_t slash = name.find('/');
    Result<const SceneEntity*> found = find_in_scope(name.substr(0, slash), layer);
    while (found && slash != std::string_view::npos) {
        name.remove_prefix(slash + 1);
        slash = name.find('/');
        const NameTable& children = (*found)->named_children;
        const auto child = children.find(normalize_name(name.substr(0, slash)));
        if (child == children.end()) return not_in(children, "child", name.substr(0, slash));
        found = child->second;
    }
    return found;
}

Result<const ExpandedScene::SceneEntity*> ExpandedScene::find_in_scope(std::string_view name,
                                                                       const Layer* layer) const {
    const std::string key = normalize_name(name);
    for (const auto& [prefix, table] :
         {std::pair("prefab", &prefabs_by_name_), std::pair("entity", &entities_by_name_)}) {
        if (!key.starts_with(concat({prefix, ":"}))) continue;
        const std::size_t start = key.find(':') + 1;
        const auto found = table->find(std::string_view(key).substr(start));
        return found != table->end() ? Result<const SceneEntity*>(found->second)
                                     : not_in(*table, prefix, name.substr(start));
    }

    for (const Layer* scope = layer; scope; scope = scope->outer) {
        const NameTable& children = scope->scene_entity->named_children;
        if (const auto child = children.find(key); child != children.end()) return child->second;
        // A bare name that an entity shares with a prefab is ambiguous even inside that entity's own declaration.
        const bool is_shared = scope->declaration->role == Role::entity && prefabs_by_name_.contains(key);
        if (!key.empty() && scope->declaration->name == key && !is_shared) return scope->scene_entity;
    }
    const auto entity = entities_by_name_.find(key);
    const auto prefab = prefabs_by_name_.find(key);
    if (entity != entities_by_name_.end() && prefab != prefabs_by_name_.end()) {
        return Error{concat(
            {"'", name, "' is both an entity and a prefab; write \"entity:", name, "\" or \"prefab:", name, "\""})};
    }
    if (entity != entities_by_name_.end()) return entity->second;
    if (prefab != prefabs_by_name_.end()) return prefab->second;

    if (std::ranges::any_of(entities, [&](const SceneEntity& each) { return !key.empty() && each.root->name == key; }))
        return Error{concat({"'", name, "' is a spawner, whose instances have no names"})};
    std::vector<std::string_view> names;
    for (const Layer* scope = layer; scope; scope = scope->outer) add_keys(names, scope->scene_entity->named_children);
    add_keys(names, entities_by_name_);
    add_keys(names, prefabs_by_name_);
    return unknown_name("entity", name, names);
}

}  // namespace shoal::detail
