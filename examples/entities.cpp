// clang-format off
#include <shoal/ecs.hpp>

struct Position { float x, y, z; };   // plain types: no base class, no registration
struct Velocity { float x, y, z; };
struct Hungry {};

int main() {
    shoal::World world;
    const shoal::Entity fish = world.spawn(shoal::Prefab{}, Position{}, Velocity{1, 0, 0});
    world.instantiate(fish, 100'000);                   // many at once
    const shoal::Entity one = world.instantiate(fish);

    world.add(one, Hungry{});
    world.query<Position, const Velocity>().each([](Position& p, const Velocity& v) { p.x += v.x; });
    const bool moved = world.has<Hungry>(one) && world.get<Position>(one).x == 1;
    world.remove<Hungry>(one);
    world.destroy(one);
    return moved && !world.alive(one) && world.try_get<Position>(one) == nullptr ? 0 : 1;
}
