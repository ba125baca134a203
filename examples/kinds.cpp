// Components that switch on and off, are sparse, are shared, belong to a chunk, grow, or outlive their entity.

#include <shoal/ecs.hpp>

#include <algorithm>

using namespace shoal;

struct Health {
    int points;
};

struct Fleeing {
    static constexpr auto shoal_kind = ComponentKind::enableable;
};

bool enableable(World& world) {
    world.spawn(Health{2}, Fleeing{});
    world.spawn(Health{9}, Fleeing{});

    world.query<const Health, Toggle<Fleeing>>().par_each(
        [](const Health& health, Toggle<Fleeing> fleeing) { fleeing.set_enabled(health.points < 5); });
    return world.query<Fleeing>().count() == 1;
}

struct Burning {
    static constexpr auto shoal_kind = ComponentKind::sparse;
    int heat = 0;
};

bool sparse(World& world) {
    const Entity orc = world.spawn(Health{9});
    world.add(orc, Burning{2});
    world.query<Health, const Burning>().each([](Health& health, const Burning& fire) { health.points -= fire.heat; });
    world.remove<Burning>(orc);
    return world.get<Health>(orc).points == 7 && !world.has<Burning>(orc);
}

struct Team {
    static constexpr auto shoal_kind = ComponentKind::shared;
    std::string name;
    bool operator==(const Team&) const = default;
};

bool shared(World& world) {
    const Entity red = world.spawn(Health{1}, Team{"red"});
    const Entity blue = world.spawn(Health{1}, Team{"blue"});

    world.query<Health>().where(Team{"red"}).each([](Health& health) { ++health.points; });
    return world.get<Health>(red).points == 2 && world.get<Health>(blue).points == 1;
}

struct Weakest {
    static constexpr auto shoal_kind = ComponentKind::chunk;
    int points = 0;
};

bool chunk(World& world) {
    const Entity strong = world.spawn(Health{8}, Weakest{});
    world.spawn(Health{3}, Weakest{});

    world.query<Weakest, const Health>().each_chunk([](Weakest& weakest, std::span<const Health> healths) {
        weakest.points = std::ranges::min(healths, {}, &Health::points).points;
    });
    return world.get<Weakest>(strong).points == 3;
}

struct Wounds {
    Buffer<int, 4> points;
};

bool buffer(World& world) {
    const Entity knight = world.spawn(Wounds{{1, 2}});
    for (int i = 0; i < 5; ++i) world.get<Wounds>(knight).points.push_back(1);
    return world.get<Wounds>(knight).points.size() == 7;
}

struct Voice {
    static constexpr auto shoal_kind = ComponentKind::cleanup;
    int channel;
};

bool cleanup(World& world) {
    world.destroy(world.spawn(Health{1}, Voice{7}));

    std::vector<int> free_channels;
    const auto silenced = world.query<const Voice, Destroyed>();
    silenced.each([&](const Voice& voice) { free_channels.push_back(voice.channel); });
    world.remove<Voice>(silenced);
    return free_channels == std::vector{7} && world.entity_count() == 0;
}

int main() {
    for (const auto part : {enableable, sparse, shared, chunk, buffer, cleanup}) {
        if (World world; !part(world)) return 1;
    }
}
