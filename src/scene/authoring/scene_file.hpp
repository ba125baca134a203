#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// The data behind a Scene: its TOML tree, in which no name has been resolved yet.
struct SceneFile {
    /// The file's path. Errors begin with it, and paths in the scene are relative to its folder.
    std::string name;
    TomlNode root;
    /// The hash of the file's text, by which hot reload tells whether the file has changed.
    std::uint64_t text_hash = 0;
    /// False for a scene that only places a prefab file, whose path `name` then is.
    bool has_text = true;

    /// A scene with one entity, or one prefab, that is made of a prefab file. See PrefabOptions.
    static SceneFile placing(std::string_view path, std::string_view name, std::string_view folder, bool as_prefab);

    /// Turns a path that is relative to the scene's folder into one that the program can open.
    std::string path_of(std::string_view written) const;
};

}  // namespace shoal::detail
