#pragma once

#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>
#include <shoal/simd.hpp>

#include <gtest/gtest.h>

#include "horde/enemies.hpp"
#include "horde/horde.hpp"
#include "horde/items.hpp"
#include "horde/layout.hpp"
#include "horde/players.hpp"

namespace horde {

using namespace shoal;

/// A whole game, which the computer plays.
struct Match {
    explicit Match(const Rules& rules, std::uint64_t seed = 1, int threads = 1, SimdTarget simd = {})
        : app({.threads = threads}) {
        world.set_singleton(simd);
        world.set_singleton(Seed{seed});
        app.add_plugin(Plugin{});
        world.singleton<Rules>() = rules;
        start(app).require();
    }

    ~Match() {
        EXPECT_EQ(world.singleton<PhysicsStats>().problem, "");
        EXPECT_EQ(world.singleton<NavigationStats>().problem, "");
    }

    /// Runs until `is_done`, and returns false if that takes more than `seconds`.
    bool run_until(float seconds, FunctionRef<bool()> is_done) {
        for (int tick = 0; tick < static_cast<int>(seconds * 60); ++tick) {
            app.tick();
            if (is_done()) return true;
        }
        return false;
    }

    std::uint64_t run(float seconds) {
        run_until(seconds, [] { return false; });
        return world.state_hash();
    }

    const Siege& siege() const { return world.singleton<const Siege>(); }
    vec3 position(Entity entity) const { return world.get<const Position>(entity).value; }

    template <class T>
    std::size_t count() const {
        return world.query<With<T>>().count();
    }

    template <class T>
    Entity first() const {
        return world.query<With<T>>().entities().at(0);
    }

    App app;
    World& world = app.world();
};

/// The keep with no horde, waves or supplies. The test plays the first seat, and any other stands idle.
struct Drill : Match {
    explicit Drill(vec3 feet, int players = 1) : Match({.enemies = 0, .players = players}) {
        app.schedule().set_enabled("horde.waves", false);
        world.destroy(world.query<AnyOf<Prop, Pickup>>());
        world.singleton<LocalPlayers>().count = players;
        world.singleton<ControlSource>().read = [this](const World& /*world*/, const PlayerControls& controls) {
            return controls.player == 0 ? intent : Intent();
        };
        move(hero, feet);
    }

    void move(Entity player, vec3 feet) { world.get<Position>(player).value = feet + up * (player_height / 2 + 0.01F); }

    /// Holds a button for one tick. One that was down in the last tick is first let go for one.
    void press(bool Intent::* button) {
        if (world.singleton<const PlayerInputs<Intent>>()[0].input.*button) app.tick();
        intent.*button = true;
        app.tick();
        intent.*button = false;
    }

    Entity attacker(vec3 place, Breed breed = Breed::walker) {
        const Entity enemy = spawn_enemy(world, breed, place);
        world.get<Enemy>(enemy).charges = true;
        return enemy;
    }

    /// An enemy that never walks.
    Entity dummy(vec3 place, Breed breed = Breed::walker) {
        const Entity enemy = spawn_enemy(world, breed, place);
        world.get<NavAgent>(enemy).speed = 0;
        return enemy;
    }

    Player& player() { return world.get<Player>(hero); }
    vec3 feet() const { return feet_of(position(hero)); }
    std::uint32_t held(Item item) const { return count_held(world, hero, item); }

    Entity hero = player_in(world, 0);
    Intent intent;
};

}  // namespace horde
