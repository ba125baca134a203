#pragma once

#include <shoal/visual/assets.hpp>
#include <shoal/visual/level.hpp>

namespace shoal::detail {

/// Lets the app's scenes use glTF files as prefabs, and adds the form LookThrough.
void add_levels(App& app);

/// The length of FILE in the name of a level's model, "FILE#MESH", or 0 for any other name.
std::size_t level_name_length(std::string_view model);

/// Reads a level for its models alone, and adds those that `assets` lack.
Status add_level_models(Assets& assets, std::string_view name, const std::string& path);

/// The Assets that a scene adds to: a copy of the app's, which replaces them once the whole scene is right.
Assets& staged_assets(World& staging, const App& app);

}  // namespace shoal::detail
