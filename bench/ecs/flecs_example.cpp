// What examples/entities.cpp does, with flecs. It is compiled only to be timed.

#include <flecs.h>

struct Position {
    float x, y, z;
};
struct Velocity {
    float x, y, z;
};
struct Hungry {};

int main() {
    flecs::world world;
    const flecs::entity fish = world.prefab().set(Position{}).set(Velocity{1, 0, 0});
    ecs_bulk_new_w_id(world, ecs_make_pair(EcsIsA, fish), 100'000);
    const flecs::entity one = world.entity().is_a(fish);

    one.add<Hungry>();
    world.query<Position, const Velocity>().each([](Position& p, const Velocity& v) { p.x += v.x; });
    const bool moved = one.has<Hungry>() && one.get<Position>().x == 1;
    one.remove<Hungry>();
    one.destruct();
    return moved && !one.is_alive() ? 0 : 1;
}
