// Structural changes from parallel jobs, and to a whole query at once.

#include <shoal/ecs.hpp>

using namespace shoal;

struct Fuse {
    int ticks;
};

struct Crater {};

struct Smoke {
    Entity source;
};
SHOAL_REFLECT(Smoke, source);

struct Cold {};

void explode(Query<Fuse> bombs, Commands& commands) {
    bombs.par_each([&](Entity bomb, Fuse& fuse) {
        if (--fuse.ticks > 0) return;
        commands.destroy(bomb);
        const Entity crater = commands.spawn(Crater{});  // A placeholder, until the commands are applied.
        commands.spawn(Smoke{crater});
    });
}

int main() {
    JobSystem jobs;
    World world(jobs);
    world.spawn_many<Fuse>(10'000, [](std::size_t index, Fuse& fuse) { fuse.ticks = index % 2 == 0 ? 1 : 60; });

    Schedule schedule(world);
    schedule.add("explode", explode);
    schedule.run();

    std::size_t smoking = 0;
    world.query<const Smoke>().each([&](const Smoke& smoke) { smoking += world.has<Crater>(smoke.source) ? 1 : 0; });

    world.add(world.query<Crater>(), Cold{});
    world.remove<Fuse>(world.query<With<Fuse>>());
    world.destroy(world.query<With<Smoke>>());

    return smoking == 5000 && world.query<Cold>().count() == 5000 && world.entity_count() == 10'000 ? 0 : 1;
}
