// A level that can be played again. It is a prefab, and an input asks for a new instance of it.

#include <shoal/app.hpp>

using namespace shoal;

struct Brick {};
SHOAL_REFLECT(Brick);

struct Level {
    Entity prefab;
};
SHOAL_REFLECT(Level, prefab);

struct Playing {};
SHOAL_REFLECT(Playing);

struct Controls {
    bool again = false;
};
SHOAL_REFLECT(Controls, again);

void restart(Query<Playing> playing, const Level& level, const Controls& controls, Commands& commands) {
    if (!controls.again && !playing.empty()) return;
    commands.destroy(playing);  // What is left of its bricks goes with it.
    commands.instantiate(level.prefab);
}

int main() {
    App app;
    World& world = app.world();
    Linked bricks;
    for (int i = 0; i < 10; ++i) bricks.members.push_back(world.spawn(Prefab{}, Brick{}));
    world.set_singleton(Level{world.spawn(Prefab{}, Playing{}, std::move(bricks))});

    bool pressed = false;
    app.add_input<Controls>([&](World&) { return Controls{std::exchange(pressed, false)}; });
    app.add_system("restart", restart);

    app.tick();
    Entity hit;
    world.query<Brick>().each([&](Entity brick) { hit = brick; });
    world.destroy(hit);
    app.tick();
    const bool is_worn = world.query<Brick>().count() == 9;

    pressed = true;
    app.tick();
    return is_worn && world.query<Brick>().count() == 10 ? 0 : 1;
}
