#pragma once

#include <cstdint>
#include <string>

#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// The data behind a Scene: its TOML tree, in which no name has been resolved yet.
struct SceneFile {
    /// The file's path. Errors begin with it, and paths in the scene are relative to its folder.
    std::string name;
    TomlNode root;
    /// The hash of the file's text, by which hot reload tells whether the file has changed.
    std::uint64_t text_hash = 0;
};

}  // namespace shoal::detail
