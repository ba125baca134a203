#pragma once

#include <shoal/core/type_registry.hpp>
#include <shoal/core/value_array.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "scene/authoring/scene_sections.hpp"
#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// A component, singleton or authoring component as a scene declares it: its type, and its value still as TOML.
struct ComponentDecl {
    const TypeRegistration* registration;
    const TomlNode* node;
    /// For a node of a prefab file, the whole value that `node` then overrides. Otherwise null.
    const ValueArray* initial = nullptr;
};

/// An entity, a prefab, a spawner or a child of one of them, as a scene declares it.
struct EntityDecl {
    enum class Role : std::uint8_t { prefab, entity, spawner, child };

    Role role;
    /// The declared name after `normalize_name`. Empty for an unnamed entity.
    std::string name;
    SourceLocation location;
    /// The values of the keywords `prefab`, `parent` and `count`. A keyword that is not given is null.
    const TomlNode* prefab = nullptr;
    const TomlNode* parent = nullptr;
    const TomlNode* count = nullptr;

    /// The components that the declaration adds or overrides, sorted by the names of their types.
    std::vector<ComponentDecl> components;
    /// The components of the prefab that the entity leaves out.
    std::vector<ComponentDecl> without;
    /// The enableable components that start switched off.
    std::vector<ComponentDecl> off;
    /// The components that a spawner randomizes. Each node holds the low and the high end of a range.
    std::vector<ComponentDecl> between;
    std::vector<EntityDecl> children;

    /// For a node of a prefab file: its index there, and its name among all nodes of the file, which may be empty.
    std::size_t node = 0;
    std::string name_in_file = {};
};

inline constexpr std::size_t max_name_length = 200;

/// Refuses a name that a scene may not give to an entity of its own.
void check_name(std::string_view name, SourceLocation location);

/// Parses a table of components and keywords that has no key, as the declaration of a child.
EntityDecl parse_child(const TomlNode& table, const TypeRegistry& registry);

/// The declarations of a scene file, which are its syntax tree. Type names are resolved, but no component's value has
/// been read, and no prefab expanded. It points into the file's TomlNode tree.
struct ParsedScene {
    std::vector<ComponentDecl> singletons;
    /// The top-level declarations: first the prefabs, then the entities, then the spawners.
    std::vector<EntityDecl> declarations;

    /// Throws a Refusal for an unknown type or a malformed declaration.
    ParsedScene(const SceneSections& sections, const TypeRegistry& registry);
};

}  // namespace shoal::detail
