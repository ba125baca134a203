// Three ways to hear that something happened: a change filter, an event and a hook.

#include <shoal/ecs.hpp>

#include <map>

using namespace shoal;

struct Health {
    int points;
};

struct Name {
    std::string text;
};

struct Died {
    Entity entity;
};

struct Score {
    int kills = 0;
};

void find_the_dead(Query<const Health, Changed<Health>> hurt, EventWriter<Died>& deaths) {
    hurt.par_each([&](Entity entity, const Health& health) {
        if (health.points <= 0) deaths.send({entity});
    });
}

void bury(EventReader<Died>& deaths, Score& score, Commands& commands) {
    for (const Died& death : deaths.read()) {
        commands.destroy(death.entity);
        ++score.kills;
    }
}

int main() {
    std::map<std::string, Entity> by_name;
    World world;
    world.set_singleton(Score{});
    world.on_add<Name>([&](Entity entity, const Name& name) { by_name[name.text] = entity; });
    world.on_remove<Name>([&](Entity, const Name& name) { by_name.erase(name.text); });

    Schedule schedule(world);
    schedule.add("find the dead", find_the_dead);
    schedule.add("bury", bury).only_if_matched();

    world.spawn(Name{"goblin"}, Health{3});
    schedule.run();
    world.get<Health>(by_name.at("goblin")).points = 0;
    schedule.run();
    return world.singleton<Score>().kills == 1 && by_name.empty() ? 0 : 1;
}
