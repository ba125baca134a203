#pragma once

#include <shoal/scene/prefab_file.hpp>

#include <deque>

#include "scene/authoring/node_properties.hpp"

namespace shoal::detail {

/// A PrefabFile as the declaration of a prefab, whose children are the file's nodes. It points into that PrefabFile.
class FileDeclaration {
public:
    /// `name` is the file's, and `location` is where a scene names it. Throws a Refusal for a wrong property, or a file
    /// that exceeds a limit.
    FileDeclaration(const PrefabFile& file, const std::string& name, SourceLocation location,
                    const TypeRegistry& registry);

    const EntityDecl& root() const { return root_; }
    /// The file's own notes, and those on its names and properties. Each begins with the file's name.
    std::vector<std::string> notes() const;

private:
    SourceLocation location_of(std::string place);
    /// The depth of each node, where a root has 1.
    std::vector<std::size_t> depths();
    /// Gives each named node a name of its own in the file, and one among its siblings.
    void name_nodes(std::span<EntityDecl> nodes, std::span<const std::size_t> depths);
    /// Puts whole values under what a declaration writes, but for those that it lists under `without`.
    void add_values(EntityDecl& declaration, std::span<const ValueArray> values);

    const PrefabFile& file_;
    std::string name_;
    SourceLocation location_;
    const TypeRegistry& registry_;
    NodeProperties properties_;
    std::deque<std::string> places_;
    /// For each declaration, the table that stands for the components which no property writes.
    std::deque<TomlNode> empty_tables_;
    PrefabFile::Node top_;
    std::string renaming_note_;
    EntityDecl root_;
};

}  // namespace shoal::detail
