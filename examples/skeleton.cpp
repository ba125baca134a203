// example_skeleton MODEL: a character that runs, aims, holds a sword and falls. Give it samples/horde/character.glb.

#include <shoal/animation.hpp>
#include <shoal/physics.hpp>

#include <cstdio>

using namespace shoal;

struct Steps {
    int count = 0;
};
SHOAL_REFLECT(Steps, count);

void steer(Query<Animator, const Velocity> heroes) {
    heroes.each([](Animator& animator, const Velocity& velocity) {
        animator.layers[0].parameter = glm::length(velocity.value);
        animator.layers[1].fade_to(1, 0.2F);
        animator.look_at[0].target = {10, 5, 10};
    });
}

void hear_steps(EventReader<MarkerPassed>& markers, Steps& steps) {
    for (const MarkerPassed& marker : markers.read()) steps.count += marker.name == "step" ? 1 : 0;
}

int main(int argc, char** argv) {
    Result<Model> model = load_model(argc > 1 ? argv[1] : "character.glb");
    if (!model) return std::fprintf(stderr, "%s\n", model.error().message.c_str());
    model->clips[*model->find_clip("Run")].markers = {{"step", 0.16F}, {"step", 0.49F}};

    App app;
    World& world = app.world();
    app.add_plugin(AnimationPlugin{}).add_plugin(PhysicsPlugin{});
    world.singleton<Assets>().add("hero", *model);
    world.spawn(Collider{.shape = Shape::plane});

    const AnimationLayer legs{.clips = {{.clip = "Idle"}, {.clip = "Walk", .at = 1.35F}, {.clip = "Run", .at = 3.9F}},
                              .by_parameter = true};
    const AnimationLayer arms{.clips = {{"Aim"}}, .mask = {"left upper arm", "right upper arm"}, .weight = 0};
    const Entity hero = world.spawn(Look{.model = "hero"}, Animator{.layers = {legs, arms}, .look_at = {{"chest"}}},
                                    Position{}, Velocity{{0, 0, 3}}, LocalToWorld{});

    const Entity sword = world.spawn(Look{});
    attach(world, sword, hero, {.bone = "right hand", .position = {0, 0, 0.4F}, .scale = {0.03F, 0.08F, 0.9F}})
        .require();

    world.set_singleton(Steps{});
    app.add_system("steer", steer);
    app.add_system("steps", hear_steps);
    for (int tick = 0; tick < 120; ++tick) app.tick();
    const vec3 aim = (*bone_to_world(world, hero, "chest"))[2];

    const RagdollPlan plan = *plan_ragdoll(*model, {.mass = 80});
    make_ragdoll(world, hero, plan).require();
    for (int tick = 0; tick < 180; ++tick) app.tick();

    const float height = (*bone_to_world(world, hero, "head"))[3].y;
    std::printf("After %d steps the hero has fallen, and its head is %.2f m over the ground.\n",
                world.singleton<Steps>().count, double{height});
    return aim.x > 0.6F && height < 0.5F && world.singleton<Steps>().count >= 4 ? 0 : 1;
}
