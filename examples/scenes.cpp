// Loads a scene from TOML, with a baker of the game's own. Given a file, it also sets up hot reload.

#include <shoal/scene.hpp>

#include <cstdio>

namespace game {

using namespace shoal;

struct Health {
    int points = 10;
    Entity healer;
};
SHOAL_REFLECT(Health, points, healer);

// The authoring component, which scenes write.
struct Sails {
    float knots = 0;
    float bearing = 0;  // In degrees.
};
SHOAL_REFLECT(Sails, knots, bearing);

// The baker, which converts Sails to the Velocity that the game runs on.
Status bake_sails(const Sails& sails, Baking& baking) {
    if (sails.knots < 0) return Error{"knots cannot be negative"};
    const quat turn = math::angle_axis(math::radians(sails.bearing), {0, 1, 0});
    baking.add(Velocity{turn * vec3(0, 0, 0.514F * sails.knots)});
    return {};
}

constexpr std::string_view harbour = R"(
[prefabs.boat]
Health = { points = 30 }
Sails = { knots = 4 }

[entities.ferry]
prefab = "boat"
Health.healer = "dock"
Sails.bearing = 90

[entities.dock]
Position = [0, 0, 5]
)";

}  // namespace game

int main(int argc, char** argv) {
    using namespace game;
    App app;
    add_baker<Sails>(app, bake_sails);

    const Result<Scene> scene = argc > 1 ? Scene::read(argv[1]) : Scene::parse(harbour, "harbour.toml");
    const Status added = scene ? scene->add_to(app) : scene.error();
    if (!added) {
        std::puts(added.error().message.c_str());
        return 1;
    }
    const Entity ferry = *app.world().singleton<Names>().find("ferry");

    if (argc > 1) {
        app.observe<SceneWatcher>(*scene, [](const Result<std::string>& outcome) {
            std::puts((outcome ? *outcome : outcome.error().message).c_str());
        });
    }
    app.tick();

    const World& world = app.world();
    return world.alive(ferry) && world.get<Velocity>(ferry).value.x > 2 &&
                   world.has<Position>(world.get<Health>(ferry).healer)
               ? 0
               : 1;
}
