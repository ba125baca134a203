// A game as a learning environment, in C++ alone: a lander must touch down gently.

#include <shoal/gym.hpp>

#include <cstdio>

using namespace shoal;

struct Lander {
    float height = 0;
    float speed = 0;
};
SHOAL_REFLECT(Lander, height, speed);

struct Engine {
    bool on = false;
};
SHOAL_REFLECT(Engine, on);

void fall(Lander& lander, const Engine& engine, const Time& time) {
    lander.speed += (engine.on ? 4.F : -2.F) * time.dt;
    lander.height += lander.speed * time.dt;
}

void build(App& app) {
    app.world().set_singleton(Lander{});
    app.add_input<Engine>([](World&) { return Engine{}; });
    app.add_system("fall", fall);
}

Status start(App& app) {
    app.world().singleton<Lander>().height = Random(app.world().singleton<Seed>().value).uniform(5, 10);
    return {};
}

int main() {
    const auto is_down = [](const World& world, int /*agent*/) { return world.singleton<Lander>().height <= 0; };
    const GameTask<Lander, Engine> task{
        .ticks_per_step = 4,
        .observe = [](const World& world, int /*agent*/) { return world.singleton<Lander>(); },
        .reward = [&](const World& world,
                      int agent) { return is_down(world, agent) ? world.singleton<Lander>().speed : 0; },
        .is_over = is_down};
    const auto type = std::make_shared<EnvironmentType>(
        *make_environment(Game{.name = "lander", .build = build, .start = start}, task));

    JobSystem jobs;
    VectorEnvironment worlds = *VectorEnvironment::create(jobs, type, {.worlds = 64});
    worlds.reset(7).require();
    std::vector<Engine> actions(worlds.size());
    while (!worlds.terminated()[0]) {
        for (std::size_t i = 0; i < worlds.size(); ++i) actions[i].on = worlds.observations<Lander>()[i].speed < -1;
        worlds.step<Engine>(actions).require();
    }

    const float landing = worlds.rewards()[0];
    std::printf("The first lander has touched down at %.1f m/s.\n", -landing);
    return landing < 0 && landing > -1.2F ? 0 : 1;
}
