#pragma once

#include <shoal/app/app.hpp>
#include <shoal/core/function.hpp>
#include <shoal/core/type_registry.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/scene/bakers.hpp>

#include <cstdint>
#include <vector>

#include "scene/authoring/expanded_scene.hpp"
#include "scene/authoring/parsed_scene.hpp"
#include "scene/authoring/random_range.hpp"
#include "scene/authoring/scene_file.hpp"
#include "scene/authoring/scene_sections.hpp"

// A scene reaches a world in five stages: read_toml, ParsedScene, ExpandedScene, SceneBaker and
// BakedScene::instantiate. Only the last changes the app.
namespace shoal::detail {

/// A scene that has been baked into a staging world, and has not yet touched the app's. Baking finds every error that a
/// scene can have, so `instantiate` cannot fail.
struct BakedScene {
    /// A spawner whose instances are yet to be made.
    struct Spawner {
        /// The prefab that the instances are copied from. It is destroyed once they exist.
        const ExpandedScene::SceneEntity* prototype;
        std::size_t count;
        std::vector<RandomRange> ranges;
    };

    /// A function that a baker has passed to `Baking::when_made`.
    struct Callback {
        /// The entity that was being baked. Null for an authoring component under `[singletons]`.
        const ExpandedScene::SceneEntity* scene_entity;
        Baking::WhenMade call;
    };

    /// Parses, expands and bakes a scene. The first error is thrown as a Refusal. `versions` may be null.
    BakedScene(const SceneFile& file, const SceneSections& sections, App& app, std::uint64_t chosen_seed,
               std::size_t max_entities, PrefabVersions* versions);

    /// A handle that stands for an entity of the app's world in a value of the staging world. `instantiate` maps it
    /// back. Its index is beyond `Entity::max_count`, so it cannot be mistaken for a staged entity.
    Entity proxy_for(Entity outside);

    /// Copies the staged entities and singletons into `target`, and runs the spawners. `after_singletons` is called
    /// once the singletons are set, before any spawner or `when_made` callback runs. Returns the copy of the
    /// scene's first entity, or a default handle.
    Entity instantiate(World& target, FunctionRef<void()> after_singletons) &&;

    std::uint64_t seed;
    TypeRegistry registry;
    ParsedScene parsed;
    PrefabFiles files;
    ExpandedScene expanded;
    /// The staging world.
    World world;
    std::vector<Spawner> spawners;
    std::vector<Callback> callbacks;
    /// The app's entities that `proxy_for` has made proxies for, at the proxy's index less `Entity::max_count`.
    std::vector<Entity> proxied_entities;
};

}  // namespace shoal::detail
