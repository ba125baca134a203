#pragma once

#include <string_view>

#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// Parses one value that is written as JSON, as TOML, or as a mix of both, and gives all of it one location. Blender's
/// pointer to an object, `{"name": "Door", "type": "Object"}`, becomes that name. A syntax error is thrown as a
/// Refusal.
TomlNode read_loose_value(std::string_view text, SourceLocation location);

/// Whether a node is a text that holds a table or a list, for want of a way to write those in an editor.
bool holds_table_or_list(const TomlNode& node);

}  // namespace shoal::detail
