// A prefab of several entities, which are made, disabled and destroyed together.

#include <shoal/ecs.hpp>

using namespace shoal;

struct Hull {};

struct Turret {
    Entity hull;
};
SHOAL_REFLECT(Turret, hull);

int main() {
    World world;
    const Entity prefab = world.spawn(Prefab{}, Hull{});
    world.add(prefab, Linked{{world.spawn(Prefab{}, Turret{prefab})}});

    const Entity tank = world.instantiate(prefab);
    const Entity turret = world.get<Linked>(tank).members[0];
    const bool remapped = world.get<Turret>(turret).hull == tank;

    world.set_enabled(tank, false);
    const bool hidden = world.query<Turret>().empty() && world.query<Turret, Including<Disabled>>().count() == 1;

    world.destroy(tank);
    return remapped && hidden && !world.alive(turret) ? 0 : 1;
}
