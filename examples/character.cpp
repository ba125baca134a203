// A third-person character. W A S D walk, Space jumps, C crouches, and a drag or the arrow keys turn the camera.

#include <shoal/physics.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

struct Controls {
    vec3 way{0};
    bool jump = false, crouch = false;
};
SHOAL_REFLECT(Controls, way, jump, crouch);

void steer(Query<CharacterController> heroes, const Controls& controls) {
    heroes.each([&](CharacterController& hero) {
        hero.walk = controls.way * (controls.crouch ? 2.0F : 5.0F);
        hero.jump = controls.jump;
        hero.crouch = controls.crouch;
    });
}

void build(App& app) {
    World& world = app.world();
    const auto block = [&](vec3 place, vec3 size, const Look& look) {
        world.spawn(Collider{.shape = Shape::box}, Position{place}, Scale{size}, look, LocalToWorld{});
    };
    block({0, -0.5F, 0}, {40, 1, 40}, {.color = {0.5F, 0.7F, 0.4F, 1}});
    block({0, 3, 5}, {12, 6, 1}, {});
    for (int step = 0; step < 8; ++step) block(vec3(0, step - 3.5, -12 - 2 * step) / 4.0F, {4, 2, 0.5F}, {});
    const Entity hero =
        world.spawn(CharacterController{}, Position{{0, 1, 0}}, Look{.model = "capsule"}, LocalToWorld{});
    world.set_singleton(Camera{.control = CameraControl::follow, .follows = hero, .offset = {0, 0.6F, 0}, .swing = 0});

    auto& input = world.singleton<Input>();
    input.bind("right", {"d", "-a", "pad left x"}).require();
    input.bind("ahead", {"w", "-s", "pad left y"}).require();
    input.bind("jump", {"space", "pad a"}).require();
    input.bind("crouch", {"c", "pad b"}).require();
    app.add_input<Controls>([&](World&) {
        const vec3 way = world.singleton<Camera>().steer({input.tick("right").value, input.tick("ahead").value});
        return Controls{way, input.tick("jump").pressed(), input.tick("crouch").held()};
    });
    app.add_system("steer", steer);
    app.add_plugin(PhysicsPlugin{});
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "character", .build = build}); }
