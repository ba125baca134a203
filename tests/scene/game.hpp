#pragma once

#include <shoal/pool.hpp>
#include <shoal/scene.hpp>

// A test game that makes random changes to every kind of state that a world can hold. The frozen saves and replays in
// samples/ were made with it, so its behaviour must not change.
namespace game {

using shoal::ComponentKind;
using shoal::Entity;

enum class Mood : std::uint8_t { calm, angry };
SHOAL_REFLECT_ENUM(Mood, calm, angry);

struct Health {
    int points = 10;
    Mood mood = Mood::calm;
    double luck = 0.5;
};
SHOAL_REFLECT(Health, points, mood, luck);

struct Diary {
    std::string title;
    shoal::Buffer<std::int16_t, 2> days;
    std::vector<Diary> volumes;
};
SHOAL_REFLECT(Diary, title, days, volumes);

/// A component so large that a few entities fill a chunk.
struct Cargo {
    std::array<std::uint32_t, 500> crates{};
};
SHOAL_REFLECT(Cargo, crates);

struct Hunts {
    Entity prey;
};
SHOAL_REFLECT(Hunts, prey);

struct Hungry {};
SHOAL_REFLECT(Hungry);

struct Stunned {
    static constexpr auto shoal_kind = ComponentKind::enableable;
    bool badly = false;
};
SHOAL_REFLECT(Stunned, badly);

struct Team {
    static constexpr auto shoal_kind = ComponentKind::shared;
    std::string name;
    float pay = 0;
    bool operator==(const Team&) const = default;
};
SHOAL_REFLECT(Team, name, pay);

struct Banner {
    static constexpr auto shoal_kind = ComponentKind::chunk;
    int number = -1;
};
SHOAL_REFLECT(Banner, number);

struct Grave {
    static constexpr auto shoal_kind = ComponentKind::cleanup;
    int depth = 0;
};
SHOAL_REFLECT(Grave, depth);

/// The game's event.
struct Shout {
    Entity from;
    std::string words;
};
SHOAL_REFLECT(Shout, from, words);

/// The game's input for one tick.
struct Controls {
    std::uint8_t stir = 0;
    bool fire = false;
};
SHOAL_REFLECT(Controls, stir, fire);

/// The singleton that drives `churn`. `pace` is bound to the setting game.pace.
struct Dice {
    shoal::Random random;
    int pace = 6;
    Entity bullet;
};
SHOAL_REFLECT(Dice, random, pace, bullet);

/// A singleton that sums up what the event reader and the change filter have seen, so that the state hash covers both.
struct Tally {
    std::uint64_t heard = 0;
    std::uint64_t changes_seen = 0;
};
SHOAL_REFLECT(Tally, heard, changes_seen);

/// A singleton that the game adds and removes at random.
struct Storm {
    float strength = 1;
};
SHOAL_REFLECT(Storm, strength);

/// Makes one random change, mostly to `entity`. `other` is the target of any reference that the change makes.
inline void act(shoal::World& world, shoal::Random& random, Entity entity, Entity other) {
    using namespace shoal;
    const int number = static_cast<int>(random.below(100));
    switch (random.below(world.entity_count() > 120 ? 24 : 18)) {
        case 0:
        case 1:
            world.spawn(Health{number}, Position{vec3(random.uniform())}, LocalToWorld{}, Cargo{{entity.index}});
            break;
        case 2: world.instantiate(entity); break;
        case 3: world.add(entity, Health{number, Mood::angry}); break;
        case 4: world.add(entity, Diary{std::string(number % 30, 'x'), {1, 2, -3}, {Diary{"日記"}}}); break;
        case 5: world.add(entity, Hunts{other}); break;
        case 6: world.remove<Hungry>(entity) ? void() : world.add<Hungry>(entity); break;
        case 7:
            world.has<Stunned>(entity) ? world.set_enabled<Stunned>(entity, number % 3 == 0)
                                       : world.add(entity, Stunned{true});
            break;
        case 8: world.add(entity, Team{number % 2 == 0 ? "red" : "파랑"}); break;
        case 9: world.add(entity, Banner{number}); break;
        case 10: world.add(entity, Grave{number}); break;
        case 11: static_cast<void>(world.set_parent(entity, number < 80 ? other : Entity{})); break;
        case 12: world.set_enabled(entity, number < 70); break;
        case 13: world.remove_singleton<Storm>() ? void() : void(world.set_singleton(Storm{random.uniform()})); break;
        case 14: world.add(entity, Linked{{other}}); break;
        case 15: send_event(world, Shout{entity, std::to_string(number)}); break;
        case 16: world.remove<Cargo>(entity); break;
        default: give_back(world, entity);
    }
}

/// The game's main system, which makes several random changes in each tick.
inline void churn(shoal::World& world, Dice& dice, const Controls& controls) {
    using namespace shoal;
    if (controls.fire && world.alive(dice.bullet)) lend(world, dice.bullet);
    for (int step = 0; step < dice.pace + controls.stir % 4; ++step) {
        std::vector<Entity> all;
        world.query<Including<Disabled>>().each([&](Entity entity) { all.push_back(entity); });
        if (all.empty()) all.push_back(world.spawn(Hungry{}));
        const auto count = static_cast<std::uint32_t>(all.size());
        const Entity entity = all[dice.random.below(count)];
        act(world, dice.random, entity, all[dice.random.below(count)]);
        if (world.entity_count() > 400) world.destroy(entity);
    }
    if (dice.random.below(8) == 0) world.remove<Grave>(world.query<With<Grave, Destroyed>>());
}

/// Adds the game's plugins, singletons, setting and systems, but no entities and no source of input.
inline void add_systems(shoal::App& app, std::uint64_t seed = 1) {
    using namespace shoal;
    app.add_plugin(PoolPlugin{}).add_plugin(TransformPlugin{});
    World& world = app.world();
    world.set_singleton(Seed{seed});
    world.set_singleton(Tally{});
    world.set_singleton(Controls{});
    app.settings().add("game.pace", world.set_singleton(Dice{Random(seed)}).pace, 0, 50, "actions a tick");

    // "listen" and "watch" run before the systems that they observe, so every tick ends with unread events and unseen
    // changes, which a save has to keep.
    app.add_system("listen", [](EventReader<Shout>& shouts, Tally& tally) {
        for (const Shout& shout : shouts.read())
            tally.heard = Hasher().add(tally.heard).add(shout.words).add(shout.from.index).value();
    });
    app.add_system("watch", [](Query<const Health, Changed<Health>> changed, Tally& tally) {
        tally.changes_seen += changed.count();
    });
    app.add_system("churn", churn);
    app.add_system("starve",
                   [](Query<Health, Hungry, Without<Stunned>> hungry, Commands& commands, EventWriter<Shout>& shouts) {
                       hungry.par_each([&](Entity entity, Health& health) {
                           if (--health.points != 0) return;
                           commands.destroy(entity);
                           shouts.send({entity, "starved"});
                       });
                   });
    app.add_system("rest", [&schedule = app.schedule()](World& /*world*/, const Time& time) {
        if (time.tick % 7 == 3) schedule.set_enabled("listen", time.tick % 3 != 0);
    });
}

/// Adds a source of random input. It has its own seed, so the input cannot be derived from the world.
inline void add_player(shoal::App& app, std::uint64_t seed) {
    app.add_input<Controls>([random = shoal::Random(seed, 7)](shoal::World& /*world*/) mutable {
        return Controls{static_cast<std::uint8_t>(random.below(4)), random.below(2) == 0};
    });
}

/// Sets up the whole game but its source of input: `add_systems`, and a pooled prefab.
inline void build(shoal::App& app, std::uint64_t seed) {
    using namespace shoal;
    add_systems(app, seed);
    World& world = app.world();
    world.singleton<Controls>().fire = true;
    const Entity bullet = world.spawn(Prefab{}, Pool{6, WhenEmpty::reclaim_oldest, 1}, Lifetime{0.1}, Health{});
    if (seed % 2 == 0) static_cast<void>(world.set_parent(world.spawn(Prefab{}, Hunts{bullet}), bullet));
    world.singleton<Dice>().bullet = bullet;
}

/// Runs some ticks, and returns the world's state hash after the last.
inline std::uint64_t run(shoal::App& app, int ticks) {
    for (int i = 0; i < ticks; ++i) app.tick();
    return app.world().state_hash();
}

}  // namespace game
