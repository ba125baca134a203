#pragma once

#include <shoal/app/settings.hpp>

#include <vector>

#include "scene/authoring/toml_node.hpp"

namespace shoal::detail {

/// One entry of a scene's `[settings]`.
struct SceneSetting {
    Assignment assignment;
    /// The entry's value in the file, for the location of errors.
    const TomlNode* node;
};

/// The top-level sections of a scene file. A section that the file lacks is null.
struct SceneSections {
    const TomlNode* plugins = nullptr;
    const TomlNode* seed = nullptr;
    const TomlNode* settings = nullptr;
    const TomlNode* singletons = nullptr;
    const TomlNode* prefabs = nullptr;
    const TomlNode* entities = nullptr;
    const TomlNode* spawners = nullptr;

    /// Finds the sections in `root`. Throws a Refusal for an unknown section or an unsupported format version.
    explicit SceneSections(const TomlNode& root);

    /// Reads `[settings]`, with the names spelt as `known` spells them. Throws a Refusal for an unknown name or a value
    /// out of range. Rules that relate several settings are not checked here.
    std::vector<SceneSetting> read_settings(const Settings& known) const;
};

}  // namespace shoal::detail
