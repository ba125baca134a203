// A character in a level, both from glTF files. W A S D walk, and a drag or the arrow keys turn the camera.
// Run it with a scene that has an entity "hero", such as hero.toml.

#include <shoal/animation.hpp>
#include <shoal/physics.hpp>
#include <shoal/runner.hpp>

using namespace shoal;

struct Controls {
    vec3 way{0};
};
SHOAL_REFLECT(Controls, way);

void steer(Query<CharacterController, Rotation> heroes, const Controls& controls, const Time& time) {
    heroes.each([&](CharacterController& hero, Rotation& rotation) {
        hero.walk = glm::mix(hero.walk, 3.9F * controls.way, 8 * time.dt);
        if (controls.way != vec3(0)) rotation.value = math::look_rotation(hero.walk);
    });
}

void animate(Query<Animator, const Parent> figures, Lookup<const CharacterController> heroes) {
    figures.each([&](Animator& animator, const Parent& parent) {
        if (const CharacterController* hero = heroes.try_get(parent.entity))
            animator.layers.at(0).parameter = glm::length(hero->walk);
    });
}

void build(App& app) {
    auto& input = app.world().singleton<Input>();
    input.bind("right", {"d", "-a", "pad left x"}).require();
    input.bind("ahead", {"w", "-s", "pad left y"}).require();
    app.add_input<Controls>([&input](World& world) {
        return Controls{world.singleton<Camera>().steer({input.tick("right").value, input.tick("ahead").value})};
    });
    app.add_system("steer", steer);
    app.add_system("animate", animate);
    app.add_plugin(PhysicsPlugin{}).add_plugin(AnimationPlugin{});
}

Status start(App& app) {
    const Result<Entity> hero = app.world().singleton<Names>().find("hero");
    if (!hero) return hero.error();
    app.world().set_singleton(Camera{.distance = 5, .control = CameraControl::follow, .follows = *hero, .swing = 0});
    return {};
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "hero", .build = build, .start = start}); }
