#pragma once

#include <shoal/scene/prefab_file.hpp>

#include <deque>
#include <map>
#include <span>

#include "scene/authoring/parsed_scene.hpp"

namespace shoal::detail {

/// Turns the custom properties of a prefab file's nodes into declarations, as if a scene had written them. It holds the
/// tables that those point into.
class NodeProperties {
public:
    /// The most properties of one node that may name components.
    static constexpr std::size_t max_properties = 1000;

    explicit NodeProperties(const TypeRegistry& registry) : registry_(registry) {}

    /// Parses the properties of the node at `location`. One that names no component is left out, and a wrong one is
    /// thrown as a Refusal.
    EntityDecl declare(std::span<const PrefabFile::Property> properties, SourceLocation location);

    /// A sentence for each key that has been left out, up to a limit.
    std::vector<std::string> notes() const;

private:
    /// The nodes that have one key which names no component.
    struct Strangers {
        const std::string* first_place = nullptr;
        const std::string* last_place = nullptr;
        std::size_t count = 0;
    };

    /// The type that a key names with its exact spelling, or null. Add-ons write keys such as "scale" and "seed".
    const TypeInfo* type_named(std::string_view key, SourceLocation node) const;
    SourceLocation location_of(std::string_view key, SourceLocation node);
    /// Adds a property to a node's table if it is `prefab`, `without` or `off`, and returns whether it was.
    bool add_keyword(TomlNode& table, const PrefabFile::Property& property, SourceLocation node);
    void add_component(TomlNode& table, const PrefabFile::Property& property, const TypeInfo& type,
                       SourceLocation node);

    const TypeRegistry& registry_;
    std::deque<TomlNode> tables_;
    std::deque<std::string> places_;
    std::map<std::string, Strangers, std::less<>> left_out_;
};

}  // namespace shoal::detail
