#include "scene/authoring/expanded_scene.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <utility>

namespace shoal::detail {
namespace {

using Role = EntityDecl::Role;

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

ExpandedScene::ExpandedScene(const ParsedScene& parsed, PrefabFiles& files, std::size_t max_entities)
    : files_(files), max_entities_(std::min(max_entities, max_declared_entities)) {
    for (const EntityDecl& declaration : parsed.declarations) {
        if (declaration.role == Role::prefab) prefab_declarations_[declaration.name] = &declaration;
    }
    for (const EntityDecl& declaration : parsed.declarations) {
        SceneEntity& scene_entity = add_entity(declaration, declaration, nullptr);
        if (declaration.role == Role::prefab) prefabs_by_name_[declaration.name] = &scene_entity;
        if (declaration.role == Role::entity && !declaration.name.empty())
            entities_by_name_[declaration.name] = &scene_entity;
        prefab_stack_.assign(declaration.role == Role::prefab ? 1 : 0, &declaration);
        expand(scene_entity, declaration, nullptr, nullptr);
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

void ExpandedScene::expand(SceneEntity& scene_entity, const EntityDecl& declaration, const Layer* outer,
                           Placement* placement) {
    if (layers_.size() >= 8 * max_entities_ + 64)
        refuse_at(scene_entity.root->location,
                  {"with this, the scene uses its prefabs more than the limit of ", layers_.size(), " times"});
    if (declaration.prefab) expand_prefab(scene_entity, *declaration.prefab, placement);

    const Layer& layer = layers_.emplace_back(Layer{&declaration, &scene_entity, outer});
    scene_entity.layers.push_back(&layer);
    for (const EntityDecl& child : declaration.children)
        expand(child_for(scene_entity, child, placement), child, &layer, placement);
}

void ExpandedScene::expand_prefab(SceneEntity& scene_entity, const TomlNode& name, Placement* placement) {
    std::string key = normalize_name(name.text);
    if (key.starts_with("prefab:")) key.erase(0, 7);
    const auto found = prefab_declarations_.find(key);
    PrefabFiles::Used* const file = found == prefab_declarations_.end() ? files_.find(name) : nullptr;
    if (found == prefab_declarations_.end() && !file) {
        // A file is also shown without the game that it is for, and then lacks that game's prefabs.
        if (placement) return void(placement->file->missing_prefabs.insert(name.text.substr(0, 100)));
        if (entities_by_name_.contains(key)) refuse_at(name.location, {"'", name.text, "' is an entity, not a prefab"});
        const bool may_be_file = key.find('.') != std::string::npos;
        refuse_at(name.location, {may_be_file ? "no plugin of this app reads such a file as a prefab: " : "",
                                  not_in(prefab_declarations_, "prefab", name.text).message});
    }
    const EntityDecl* const prefab = file ? &file->declaration.root() : found->second;
    if (auto step = std::ranges::find(prefab_stack_, prefab); step != prefab_stack_.end()) {
        std::string cycle;
        for (; step != prefab_stack_.end(); ++step) cycle += concat({(*step)->name, " -> "});
        refuse_at(name.location, {"the prefab '", prefab->name, "' is made of itself: ", cycle, prefab->name});
    }
    if (prefab_stack_.size() == max_prefab_depth)
        refuse_at(name.location, {"prefabs may be made of each other ", max_prefab_depth, " deep at most"});
    prefab_stack_.push_back(prefab);
    expand(scene_entity, *prefab, nullptr, file ? &add_placement(scene_entity, *file) : nullptr);
    prefab_stack_.pop_back();
}

ExpandedScene::Placement& ExpandedScene::add_placement(SceneEntity& top, PrefabFiles::Used& file) {
    if (!top.file_top) {
        top.file_top = &top;
        top.node.id = Hasher().add(file.name).add(top.path).add(top.path.empty() ? ++unnamed_tops_ : 0).value();
    }
    Placement& placement = placements.emplace_back(Placement{&file, &top});
    placement.nodes.resize(file.loaded.file->nodes.size());
    return placement;
}

ExpandedScene::SceneEntity& ExpandedScene::child_for(SceneEntity& parent, const EntityDecl& child,
                                                     Placement* placement) {
    const auto inherited = parent.named_children.find(child.name);
    const bool is_new = inherited == parent.named_children.end();
    if (is_new && !placement) check_name(child.name, child.location);
    SceneEntity& target = is_new ? add_entity(child, *parent.root, &parent) : *inherited->second;
    if (!child.name.empty()) parent.named_children[child.name] = &target;
    if (placement) placement->nodes[child.node] = {&child, &target};

    // A node's name and id do not depend on its parent, so that they last when an artist regroups the file.
    const bool is_named_node = placement && !child.name.empty();
    if (is_named_node) placement->top->named_children.emplace(child.name_in_file, &target);
    if (is_named_node && is_new && !placement->top->path.empty())
        target.path = concat({placement->top->path, "/", child.name_in_file});
    if (parent.file_top && !target.file_top) {
        target.file_top = parent.file_top;
        target.node.name = hash_of_node_name(is_named_node ? child.name_in_file : child.name);
        target.node.id = Hasher()
                             .add((is_named_node ? *placement->top : parent).node.id)
                             .add(child.name.empty() ? ++parent.unnamed_children : target.node.name)
                             .value();
    }
    return target;
}

Result<const ExpandedScene::SceneEntity*> ExpandedScene::find(std::string_view name, const Layer* layer) const {
    // The name of a prefab file's node may have '/' or ':' in it, so all that is left of a path is tried as one name.
    const auto child_named = [](const SceneEntity& parent, std::string_view whole) -> const SceneEntity* {
        const auto child = parent.named_children.find(normalize_name(whole));
        return child == parent.named_children.end() ? nullptr : child->second;
    };
    const bool is_plain = name.find_first_of("/:") == std::string_view::npos;
    for (const Layer* scope = is_plain ? nullptr : layer; scope; scope = scope->outer) {
        if (const SceneEntity* const node = child_named(*scope->scene_entity, name)) return node;
    }

    std::size_t slash = name.find('/');
    Result<const SceneEntity*> found = find_in_scope(name.substr(0, slash), layer);
    while (found && slash != std::string_view::npos) {
        name.remove_prefix(slash + 1);
        if (const SceneEntity* const last = child_named(**found, name)) return last;
        slash = name.find('/');
        const SceneEntity* const child = child_named(**found, name.substr(0, slash));
        if (!child) return not_in((*found)->named_children, "child", name.substr(0, slash));
        found = child;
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
