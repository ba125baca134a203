// Objects and entities that are made once and lent again.

#include <shoal/pool.hpp>

using namespace shoal;

bool objects() {
    ObjectPool<std::string> lines({.capacity = 2, .when_empty = WhenEmpty::reclaim_oldest});
    const Loan first = lines.lend();
    *lines.get(first) = "hello";
    lines.give_back(first);

    const Loan second = lines.lend();
    return lines.get(first) == nullptr && lines.get(second)->empty() && lines.counts().reused == 1;
}

struct Gun {
    Entity bullet;
    float speed;
};

struct Speed {
    float value;
};

void fire(Query<const Gun> guns, Commands& commands) {
    guns.par_each([&](const Gun& gun) {
        const Entity shot = lend(commands, gun.bullet);
        commands.set(shot, Speed{gun.speed});
    });
}

bool entities() {
    App app;
    World& world = app.add_plugin(PoolPlugin{}).world();
    const Entity bullet = world.spawn(Prefab{}, Speed{}, Lifetime{0.5}, Pool{.capacity = 64, .fill_per_tick = 16});
    world.spawn(Gun{bullet, 4});
    world.spawn(Gun{bullet, 8});
    app.add_system("fire", fire);

    const Entity moth = world.spawn(Prefab{}, Population{"moths"}, Lifetime{0.2});
    world.spawn(Spawner{.prefab = moth, .count = 100, .per_tick = 10});

    for (int tick = 0; tick < 120; ++tick) app.tick();
    const PoolCounts counts = pool_counts(world, bullet);
    return counts.made == 64 && counts.lent == 60 && world.query<const Population>().count() == 100;
}

int main() { return objects() && entities() ? 0 : 1; }
