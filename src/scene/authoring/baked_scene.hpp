#pragma once

#include <shoal/scene/bakers.hpp>

#include "scene/authoring/expanded_scene.hpp"
#include "scene/authoring/random_range.hpp"

namespace shoal::detail {

/// A scene, baked into a world of its own. All that can be wrong with it is found on the way there, as a Refusal, so
/// `deliver` cannot fail.
struct Draft {
    /// Its pattern is a prefab that lasts until the instances are made.
    struct Spawner {
        const Cast::Member* pattern;
        std::size_t count;
        std::vector<Scatter> ranges;
    };

    struct Finish {
        const Cast::Member* member;
        Baking::WhenMade call;
    };

    Draft(const SceneFile& file, const Sections& sections, App& app, std::uint64_t chosen_seed,
          std::size_t max_entities);

    /// An entity of the app's world, as a value here must hold it.
    Entity stand_in_for(Entity outside);

    /// `after_singletons` comes before any spawner, or the `when_made` of any baker.
    void deliver(World& target, FunctionRef<void()> after_singletons) &&;

    std::uint64_t seed;
    TypeRegistry registry;
    Outline outline;
    Cast cast;
    World world;
    std::vector<Spawner> spawners;
    std::vector<Finish> finishes;
    /// Those that have stand-ins.
    std::vector<Entity> outsiders;
};

}  // namespace shoal::detail
