#pragma once

#include <shoal/scene/scene.hpp>

#include "scene/authoring/baked_scene.hpp"

namespace shoal::detail {

/// Bakes a scene into a staging world, and leaves the app as it is. On success it calls `use` with the baked scene and
/// the settings that it was baked with.
Status bake_scene(const SceneFile& file, App& app, const SceneOptions& options,
                  FunctionRef<void(BakedScene&, std::span<const Assignment>)> use, PrefabVersions* versions = nullptr);

/// Does the work of `Scene::add_to`, and returns the scene's first entity, or a default handle.
Result<Entity> add_scene(const SceneFile& file, App& app, const SceneOptions& options);

}  // namespace shoal::detail
