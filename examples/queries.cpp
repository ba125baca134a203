// The ways to ask a world for entities.

#include <shoal/ecs.hpp>

using namespace shoal;

struct Health {
    int points;
};
SHOAL_REFLECT(Health, points);

struct Armor {
    int points;
};

struct Target {
    Entity entity;
};

struct Burning {};
struct Wet {};

struct Weather {
    int heat;
};

int main() {
    JobSystem jobs;
    World world(jobs);
    world.set_singleton(Weather{3});
    const Entity knight = world.spawn(Health{10}, Armor{2}, Burning{});
    world.spawn(Health{10}, Burning{}, Wet{});
    const Entity squire = world.spawn(Target{knight}, Armor{0});

    const int heat = world.singleton<Weather>().heat;
    world.query<Health, Optional<const Armor>, Burning, Without<Wet>>().par_each(
        [&](Health& health, const Armor* armor) { health.points -= heat - (armor ? armor->points : 0); });

    int total = 0;
    world.query<const Health>().each_chunk([&](std::span<const Health> healths) {
        for (const Health& health : healths) total += health.points;
    });

    const Lookup<const Health> healths = world.lookup<const Health>();
    world.query<Armor, const Target>().par_each([&](Armor& armor, const Target& target) {
        if (const Health* health = healths.try_get(target.entity)) armor.points = health->points;
    });

    return total == 19 && world.get<Armor>(squire).points == 9 ? 0 : 1;
}
