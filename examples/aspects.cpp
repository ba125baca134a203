// A struct of your own as a query term.

#include <shoal/ecs.hpp>

using namespace shoal;

struct Health {
    int points;
};

struct Armor {
    int points;
};

struct Invincible {};

struct Victim {
    using ShoalTerms = Aspect<Health, Optional<const Armor>, Without<Invincible>>;
    Health& health;
    const Armor* armor;

    void hit(int damage) const { health.points -= damage - (armor ? armor->points : 0); }
};

void hail(Query<Victim> victims) {
    victims.par_each([](Victim victim) { victim.hit(3); });
}

int main() {
    World world;
    const Entity knight = world.spawn(Health{10}, Armor{2});
    const Entity ghost = world.spawn(Health{10}, Invincible{});
    hail(world.query<Victim>());
    return world.get<Health>(knight).points == 9 && world.get<Health>(ghost).points == 10 ? 0 : 1;
}
