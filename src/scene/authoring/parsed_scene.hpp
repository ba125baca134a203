#pragma once

#include <shoal/app/settings.hpp>
#include <shoal/core/type_registry.hpp>

#include "scene/authoring/toml_node.hpp"

// What the parts of a scene file mean. Types are found here, but no value is read. A fault is thrown as a Refusal.
namespace shoal::detail {

/// A component, a singleton or a baker's form, and what the file says of it.
struct Mention {
    const TypeRegistration* entry;
    const Node* node;
};

/// An entity, a prefab, a spawner, or a child of one.
struct Description {
    enum class Role : std::uint8_t { prefab, entity, spawner, child };

    Role role;
    /// Folded, and empty if it has none.
    std::string name;
    Spot spot;
    /// Each is null if it is not there.
    const Node* prefab = nullptr;
    const Node* parent = nullptr;
    const Node* count = nullptr;

    std::vector<Mention> components;
    std::vector<Mention> without;
    std::vector<Mention> off;
    std::vector<Mention> between;
    std::vector<Description> children;
};

/// A setting, and its place in the file.
struct SceneSetting {
    Assignment assignment;
    const Node* node;
};

/// The top level of a file. Each is null if it is not there.
struct Sections {
    const Node* plugins = nullptr;
    const Node* seed = nullptr;
    const Node* settings = nullptr;
    const Node* singletons = nullptr;
    const Node* prefabs = nullptr;
    const Node* entities = nullptr;
    const Node* spawners = nullptr;

    /// It checks the version.
    explicit Sections(const Node& root);

    /// Each is checked alone, and has the name that `known` gives it.
    std::vector<SceneSetting> read_settings(const Settings& known) const;
};

struct Outline {
    std::vector<Mention> singletons;
    /// The prefabs, then the entities, then the spawners.
    std::vector<Description> descriptions;

    Outline(const Sections& sections, const TypeRegistry& registry);
};

}  // namespace shoal::detail
