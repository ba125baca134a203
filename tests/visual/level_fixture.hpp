#pragma once

#include <shoal/scene.hpp>
#include <shoal/visual.hpp>

#include "support/checks.hpp"
#include "support/gltf_level.hpp"
#include "support/temp_folder.hpp"

namespace level_tests {

using namespace shoal;
using support::GltfLevel;

enum class Metal : std::uint8_t { iron, gold };
SHOAL_REFLECT_ENUM(Metal, iron, gold);

struct Chest {
    int coins = 0;
    bool locked = false;
    Metal metal = Metal::iron;
    vec3 hinge{0};
    std::string label;

    Status shoal_validate() const { return coins < 0 ? Status(Error{"coins cannot be negative"}) : Status(); }
};
SHOAL_REFLECT(Chest, coins, locked, metal, hinge, label);

struct Lever {
    Entity opens;
};
SHOAL_REFLECT(Lever, opens);

struct Haunted {
    static constexpr auto shoal_kind = ComponentKind::enableable;
};
SHOAL_REFLECT(Haunted);

struct Guards {
    static constexpr auto shoal_kind = ComponentKind::relation;
    int zeal = 0;
};
SHOAL_REFLECT(Guards, zeal);

/// An app, and a folder for the level keep.gltf and the scene a.toml.
class LevelsInScenes : public testing::Test {
protected:
    LevelsInScenes() { app.add_plugin(VisualPlugin{}); }

    void write(const GltfLevel& level) const { folder.write("keep.gltf", level.text()); }

    Status add(std::string_view scene = "entities.keep.prefab = 'keep.gltf'") {
        return Scene::parse(scene, folder.path("a.toml"))->add_to(app);
    }

    Entity named(std::string_view name) const { return *world.singleton<const Names>().find(name); }

    template <class T>
    const T& of(std::string_view name) const {
        return world.get<const T>(named(name));
    }

    vec3 place_of(Entity entity) const { return world.get<const LocalToWorld>(entity).value[3]; }

    support::Warnings warnings;
    support::TempFolder folder;
    App app{{.threads = 1}};
    World& world = app.world();
};

}  // namespace level_tests
