#pragma once

#include <shoal/assets/level_file.hpp>
#include <shoal/scene/bakers.hpp>
#include <shoal/scene/prefab_file.hpp>

// glTF files as levels. With the VisualPlugin, a scene's `prefab`, `place_prefab` and `load_prefab` take their paths.
namespace shoal {

/// Makes `name` stand for a level that the program has read, as from bytes that it embeds. The models go into the
/// Assets at once, as "NAME#MESH", in place of those of any earlier level of that name. The app needs the VisualPlugin.
Status add_level(App& app, std::string_view name, LevelFile level);

/// For a baker whose component names a model: makes sure that the Assets will have it, as for the `model` of a Look. A
/// name that they lack is read as a file from the scene's folder, and "FILE#MESH" as one mesh of a level.
Status provide_model(Baking& baking, const std::string& name);

namespace detail {

/// The seam through which other modules take part in scenes and levels. Its functions are null unless glue has filled
/// it.
struct LevelSeam {
    /// Called by the VisualPlugin.
    void (*build)(App& app) = nullptr;
    /// Completes the entity of a level's node, after all bakers. `model` is the name of the node's model, or empty.
    Status (*finish_node)(World& staging, Entity entity, std::string_view model) = nullptr;

    /// The seam of the modules that the program links.
    static LevelSeam linked();
};

}  // namespace detail
}  // namespace shoal
