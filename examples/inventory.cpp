// An inventory kept by relations: who holds what, what lies in which bag, and who is allied with whom.

#include <shoal/ecs.hpp>

#include <cstdio>

using namespace shoal;

struct Holds {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr RelationRules shoal_rules{.one_source = true, .target_dies_with_source = true};
    int count = 1;
};
SHOAL_REFLECT(Holds, count);

struct Allied {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr RelationRules shoal_rules{.symmetric = true};
};
SHOAL_REFLECT(Allied);

struct Weight {
    float kilograms = 0;
};
SHOAL_REFLECT(Weight, kilograms);

struct Burden {
    float kilograms = 0;
};
SHOAL_REFLECT(Burden, kilograms);

struct Thirsty {};
SHOAL_REFLECT(Thirsty);

struct Potion {};
SHOAL_REFLECT(Potion);

using Items = PairsOf<const Holds, const Weight>;

void weigh(Query<Burden, Optional<Items>> carriers) {
    carriers.par_each([](Burden& burden, Items items) {
        burden.kilograms = 0;
        for (const auto [item, holds, weight] : items) {
            if (weight) burden.kilograms += static_cast<float>(holds.count) * weight->kilograms;
        }
    });
}

void drink(Query<Thirsty> thirsty, RelationLookup<Holds> holding, Lookup<const Potion> potions, Commands& commands) {
    thirsty.each([&](Entity drinker) {
        for (const Entity item : holding.targets(drinker)) {
            if (!potions.has(item)) continue;
            if (--holding.related(drinker, item)->count == 0) commands.destroy(item);
            return commands.remove<Thirsty>(drinker);
        }
    });
}

int main() {
    World world;
    int picked_up = 0;
    world.on_add<Holds>([&](Entity /*holder*/, Entity /*item*/, const Holds& holds) { picked_up += holds.count; });

    const Entity hero = world.spawn(Burden{}, Thirsty{});
    const Entity potion = world.spawn(Potion{}, Weight{0.5F});
    world.relate(hero, Holds{3}, potion);
    const bool has_three = world.related<Holds>(hero, potion)->count == 3;
    const bool is_listed = world.targets<Holds>(hero)[0] == potion && world.sources<Holds>(potion).size() == 1;

    // A bag with a coin in it, made by commands. Until they are applied, both are placeholders.
    Commands commands(world);
    const Entity new_bag = commands.spawn(Weight{1});
    commands.relate(new_bag, Holds{20}, commands.spawn(Weight{0.01F}));
    commands.relate<Holds>(hero, new_bag);
    commands.apply();
    const Entity bag = world.targets<Holds>(hero)[1];
    const Entity coins = world.targets<Holds>(bag).first();

    const std::size_t holders = world.query<>().where_related<Holds>(coins).count();  // The bag.
    const std::size_t owners = world.query<>().where_reaches<Holds>(coins).count();   // The bag and the hero.
    const std::vector<Entity> belongings = world.relation<Holds>().transitive_targets(hero);

    Schedule schedule(world);
    schedule.add("drink", drink);
    schedule.add("weigh", weigh);
    schedule.run();
    const float burden = world.get<Burden>(hero).kilograms;
    std::printf("The hero owns %zu things, and carries %.1f kg.\n", belongings.size(), double{burden});

    // An item has one source, so to relate it anew hands it over. What the hero still holds dies with the hero.
    const Entity squire = world.spawn();
    world.relate<Allied>(hero, squire);
    const bool is_mutual = world.related<Allied>(squire, hero) != nullptr;
    world.relate(squire, *world.related<Holds>(hero, bag), bag);
    world.destroy(hero);
    const bool is_inherited = world.alive(coins) && !world.alive(potion) && !world.has<Allied>(squire);

    return has_three && is_listed && holders == 1 && owners == 2 && belongings.size() == 3 && burden == 2 &&
                   is_mutual && is_inherited && picked_up == 25
               ? 0
               : 1;
}
