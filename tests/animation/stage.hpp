#pragma once

#include <shoal/animation.hpp>
#include <shoal/physics.hpp>

#include "animation/plain_pose.hpp"
#include "animation/rigs.hpp"
#include "support/checks.hpp"

namespace stage {

using namespace shoal;

inline const Model& walker() {
    static const Model model = rigs::walker();
    return model;
}

inline AnimationLayer playing(std::string clip) { return {.clips = {{std::move(clip)}}}; }

/// A world with the models "walker", whose clips travel, and "hero", whose clips stay in place.
struct Stage {
    explicit Stage(int threads = 1, SimdTarget simd = {}) : app({.threads = threads}) {
        static const Model hero = rigs::model_of(crowd::make_hero());
        world.set_singleton(simd);
        app.add_plugin(AnimationPlugin{}).add_plugin(PhysicsPlugin{});
        world.singleton<Assets>().add("walker", walker());
        world.singleton<Assets>().add("hero", hero);
    }

    template <class... Ts>
    Entity spawn(std::string model, Ts... more) {
        return world.spawn(Look{.model = std::move(model)}, Position{}, Rotation{}, LocalToWorld{}, std::move(more)...);
    }

    void tick(int count = 1) {
        while (count-- > 0) app.tick();
    }

    const Model& model(std::string_view name) const { return **world.singleton<const Assets>().model(name); }
    vec3 position(Entity entity) const { return world.get<const LocalToWorld>(entity).value[3]; }
    mat4x3 bone(Entity entity, std::string_view name) const { return *bone_to_world(world, entity, name); }

    App app;
    World& world = app.world();
};

}  // namespace stage

#define EXPECT_CLOSE(a, b, tolerance)         \
    EXPECT_LE(glm::distance(a, b), tolerance) \
        << (a).x << " " << (a).y << " " << (a).z << " against " << (b).x << " " << (b).y << " " << (b).z
