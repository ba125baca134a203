#pragma once

#include <shoal/core/hash.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "scene/authoring/parsed_scene.hpp"
#include "scene/authoring/prefab_files.hpp"

namespace shoal::detail {

/// The `PrefabNode::name` of a name after `normalize_name`.
inline std::uint64_t hash_of_node_name(std::string_view name) { return name.empty() ? 0 : Hasher().add(name).value(); }

/// A scene after prefab expansion: one SceneEntity for each entity, with a prefab's children repeated wherever the
/// prefab is used. It also resolves the names of entities. It points into the ParsedScene that it was made from.
class ExpandedScene {
public:
    /// The most entities that a scene may expand to, not counting the instances of spawners.
    static constexpr std::size_t max_declared_entities = 1'000'000;
    /// The longest chain of prefabs that derive from or contain one another.
    static constexpr std::size_t max_prefab_depth = 64;
    /// The deepest hierarchy that a scene may expand to, counting the children that prefabs bring.
    static constexpr std::size_t max_child_depth = 256;

    struct SceneEntity;

    /// An override layer: one declaration that contributes to an entity, either the entity's own or a prefab's. A layer
    /// is also a lexical scope, from which the entity names written in its declaration are looked up outwards.
    struct Layer {
        const EntityDecl* declaration;
        SceneEntity* scene_entity;
        /// The enclosing scope: the layer that declares this one as a child. Null for a top-level declaration, as a
        /// prefab's always is.
        const Layer* outer;
    };

    /// One entity that baking will make.
    struct SceneEntity {
        /// The entity's full name, such as "ship/turret". Empty if it or an ancestor is unnamed, and in a spawner.
        std::string path;
        /// The top-level declaration whose expansion made this entity.
        const EntityDecl* root = nullptr;
        SceneEntity* parent = nullptr;
        /// The entity's layers, from its most basic prefab to its own declaration. Later layers override earlier ones.
        std::vector<const Layer*> layers;
        /// For an entity that is made of a prefab file, also all named nodes of that file, at any depth.
        std::map<std::string_view, SceneEntity*> named_children;
        std::size_t unnamed_children = 0;
        /// The highest of this entity and its ancestors that is made of a prefab file, or null. With one, the entity
        /// gets `node` as a component.
        const SceneEntity* file_top = nullptr;
        PrefabNode node;
        /// The entity's handle in the staging world, which SceneBaker sets.
        Entity entity;
    };

    /// One use of a prefab file.
    struct Placement {
        PrefabFiles::Used* file;
        SceneEntity* top;
        /// The declaration and the entity of each of the file's nodes.
        std::vector<std::pair<const EntityDecl*, const SceneEntity*>> nodes;
    };

    /// Throws a Refusal for an unknown prefab, a cycle of prefabs, or a scene that exceeds a limit.
    ExpandedScene(const ParsedScene& parsed, PrefabFiles& files, std::size_t max_entities);

    /// Every entity of the scene, with parents before their children.
    std::deque<SceneEntity> entities;
    std::deque<Placement> placements;

    /// Resolves a name or a path, such as "ship/turret", in the scope of `layer`. A null layer is the file's top level.
    Result<const SceneEntity*> find(std::string_view name, const Layer* layer) const;

private:
    using NameTable = std::map<std::string_view, SceneEntity*>;

    SceneEntity& add_entity(const EntityDecl& declaration, const EntityDecl& root, SceneEntity* parent);
    /// Gives an entity the layers of a declaration's prefab and then its own, and expands the children of both.
    /// `placement` is null unless the declaration is of a prefab file.
    void expand(SceneEntity& scene_entity, const EntityDecl& declaration, const Layer* outer, Placement* placement);
    /// Expands the prefab or the prefab file that the value of a `prefab` keyword names.
    void expand_prefab(SceneEntity& scene_entity, const TomlNode& name, Placement* placement);
    Placement& add_placement(SceneEntity& top, PrefabFiles::Used& file);
    /// The entity that a child's declaration overrides, or else a new one.
    SceneEntity& child_for(SceneEntity& parent, const EntityDecl& child, Placement* placement);
    /// Resolves the first part of a path: a name without '/', which may begin with "prefab:" or "entity:".
    Result<const SceneEntity*> find_in_scope(std::string_view name, const Layer* layer) const;

    PrefabFiles& files_;
    std::size_t max_entities_;
    /// How many entities without a path are a `file_top`.
    std::size_t unnamed_tops_ = 0;
    std::deque<Layer> layers_;
    std::map<std::string_view, const EntityDecl*> prefab_declarations_;
    NameTable prefabs_by_name_;
    NameTable entities_by_name_;
    /// The prefabs that are being expanded, outermost first. A prefab that is met again closes a cycle.
    std::vector<const EntityDecl*> prefab_stack_;
};

}  // namespace shoal::detail
