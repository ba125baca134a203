// A glTF file as a level: placed once, made a prefab, and looked at through its own camera.

#include <shoal/physics.hpp>
#include <shoal/scene.hpp>
#include <shoal/visual.hpp>

#include <cstdio>

using namespace shoal;

// A node with the custom property "Treasure.coins" gets this component.
struct Treasure {
    int coins = 0;
};
SHOAL_REFLECT(Treasure, coins);

namespace {

int fail(const Error& error) {
    std::puts(error.message.c_str());
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return fail({"usage: example_gltf_level courtyard.gltf"});
    App app;
    World& world = app.world();
    app.add_plugin(PhysicsPlugin{}).add_plugin(VisualPlugin{});

    const Result<Entity> level = place_prefab(app, argv[1]);
    if (!level) return fail(level.error());
    const Entity chest = *world.singleton<Names>().find("courtyard/Chest");

    const Entity copy = world.instantiate(*load_prefab(app, argv[1]));
    world.get<Position>(copy).value = {50, 0, 0};
    const Entity other_chest = *find_node(world, copy, "Chest");

    world.spawn(Collider{.shape = Shape::hull}, CollisionModel{"cone"}, Position{{4, 0.5F, 4}});
    for (int tick = 0; tick < 120; ++tick) app.tick();

    Camera& camera = world.set_singleton(Camera());
    if (const Status seen = look_through(camera, world, *find_node(world, *level, "Overview")); !seen)
        return fail(seen.error());

    const vec3 landed = world.get<Position>(other_chest).value;
    std::printf("%d coins; the other chest lies at x = %.1f\n", world.get<Treasure>(chest).coins, landed.x);
    const bool is_right = world.get<Treasure>(chest).coins == 30 && glm::distance(landed, vec3(52, 0.5F, 0)) < 0.1F;
    return is_right && check_physics(world) && camera.eye().y > 5 ? 0 : 1;
}
