#pragma once

#include "net/match.hpp"

// A shooting range on top of the field: runners tow crates, and fire shots that a wall stops.
namespace field {

struct Gun {
    int cooldown = 0;
    int fired = 0;
    int pellets = 1;
    bool jammed = false;
};
SHOAL_REFLECT(Gun, cooldown, fired, pellets, jammed);

struct Shot {
    Entity shooter = {};
    /// Tells the tests which shot is which.
    int number = 0;
    int ticks_left = 0;
};
SHOAL_REFLECT(Shot, shooter, number, ticks_left);

/// Cargo so large that a datagram holds only a few.
struct Cargo {
    std::array<std::uint32_t, 100> goods = {};
};
SHOAL_REFLECT(Cargo, goods);

inline constexpr float shot_step = 0.25F;
inline constexpr int shot_ticks = 90;

inline Protocol range_protocol() {
    Protocol protocol("range");
    protocol.input<Stick>({{.step = 0.01F}});
    protocol.entities<Runner>().with<Label>().with<Position>({{.step = centimetre}}).with<Gun>();
    protocol.entities<Shot>().with<Position>({{.step = centimetre}});
    protocol.entities<Crate>({.range = 500})
        .with<Label>()
        .with<Position>({{.step = centimetre}})
        .with<Rotation>({{.step = 0.001F}})
        .with<Velocity>()
        .with<Rope>()
        .with<Parent>()
        .with<Cargo>();
    return protocol;
}

/// Each crate with a rope follows the entity at its end, so an error in one spreads to those behind it.
inline void tow(Query<const Label, const Rope, Without<Interpolated>> crates, Lookup<Position> places) {
    std::map<int, std::pair<Entity, Entity>> in_order;
    crates.each(
        [&](Entity crate, const Label& label, const Rope& rope) { in_order[label.number] = {crate, rope.ends[0]}; });
    for (const auto& [number, ends] : in_order) {
        if (const Position* const ahead = places.try_get(ends.second))
            places[ends.first].value += (ahead->value - places[ends.first].value) / 8.0F;
    }
}

inline void churn(Query<Cargo, Without<Interpolated>> cargoes) {
    cargoes.each([](Cargo& cargo) {
        for (std::size_t i = 0; i < cargo.goods.size(); ++i)
            cargo.goods[i] = static_cast<std::uint32_t>(Random(cargo.goods[i] + i).bits());
    });
}

inline void slide(Query<Position, Rotation, const Velocity, Without<Interpolated>> crates, const Time& time) {
    crates.each([&](Position& position, Rotation& rotation, const Velocity& velocity) {
        position.value += velocity.value * time.dt;
        rotation.value = glm::normalize(quat(1, 0, 0, -velocity.value.x * time.dt) * rotation.value);
    });
}

/// A runner who is cross fires along z.
inline void fire(const Peers& peers, Lookup<Gun> guns, Lookup<const Position> places, Commands& commands) {
    for (const Peer& peer : peers.all) {
        Gun* const gun = guns.try_get(peer.avatar);
        if (!gun) continue;
        gun->cooldown = std::max(gun->cooldown - 1, 0);
        if (gun->cooldown > 0 || gun->jammed || peer.input<Stick>().mood != Mood::cross) continue;
        gun->cooldown = 6;
        for (int pellet = 0; pellet < gun->pellets; ++pellet) {
            commands.spawn(Shot{peer.avatar, ++gun->fired, shot_ticks},
                           Position{places[peer.avatar].value + vec3(pellet, 0, 0)},
                           PredictedSpawn{peer.id, static_cast<std::uint32_t>(pellet)});
        }
    }
}

inline void fly(Query<Shot, Position, Without<Interpolated>> shots, Commands& commands) {
    shots.each([&](Entity entity, Shot& shot, Position& position) {
        position.value.z += shot_step;
        if (--shot.ticks_left == 0) commands.destroy(entity);
    });
}

struct Range : Match {
    explicit Range(const ServerOptions& options = {}) : Match(options, range_protocol()) {
        app.schedule().set_enabled("drift", false);
        add_rules(app);
    }

    /// Adds a player whose avatar has a gun, and who has made no correction since it got that.
    Player& enter(const LinkConditions& link) {
        Player& player = add(link);
        add_rules(player.app);
        world.add(avatar_of(player), Gun());
        play(90);
        player.world.singleton<NetStats>().corrections = 0;
        return player;
    }

    Entity avatar_of(const Player& player) const { return labelled(world, -1 - player.self().id); }

    static void add_rules(App& app) {
        app.add_system("tow", tow);
        app.add_system("churn", churn);
        app.add_system("slide", slide);
        app.add_system("fly", fly);
        app.add_system("fire", fire);
    }
};

inline int ticks_in_frame(const Player& player) { return player.world.singleton<const Frame>().ticks; }

}  // namespace field
