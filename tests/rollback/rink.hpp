#pragma once

#include <shoal/math.hpp>
#include <shoal/net/rollback.hpp>

// A small game for the tests of rollback: skaters glide about, and shoot pucks that hit the others.
namespace rink {

using namespace shoal;

struct Stick {
    vec2 way{0};
    bool shoot = false;
    Entity target = {};
    Status shoal_validate() const { return glm::length(way) <= 1.5F ? Status() : Error{"nobody skates that fast"}; }
};
struct Skater {
    int player = 0;
    vec2 place{0};
    int bruises = 0;
    Entity watches = {};
};
struct Puck {
    Entity owner;
    vec2 place{0};
    vec2 way{0};
    int age = 0;
};
struct Snow {
    std::uint64_t flake = 0;
};
struct Rules {
    float speed = 6;
    int snow = 0;
};
/// The ticks in which players have joined and left.
struct Diary {
    std::vector<std::uint64_t> joined;
    std::vector<std::uint64_t> left;
};
/// Event: a player has shot.
struct Shot {
    int player = 0;
    std::uint64_t tick = 0;
};
SHOAL_REFLECT(Stick, way, shoot, target);
SHOAL_REFLECT(Skater, player, place, bruises, watches);
SHOAL_REFLECT(Puck, owner, place, way, age);
SHOAL_REFLECT(Snow, flake);
SHOAL_REFLECT(Rules, speed, snow);
SHOAL_REFLECT(Diary, joined, left);
SHOAL_REFLECT(Shot, player, tick);

/// Singleton: the hands at this machine. Left alone, they move the stick at random in every tick.
struct Hands {
    static constexpr bool shoal_transient = true;
    std::optional<Stick> hold = {};
    Random random{1};
    Stick stick = {};
};

inline Stick read_hands(World& world, const PlayerControls& controls) {
    auto& hands = world.singleton<Hands>();
    if (hands.hold) return *hands.hold;
    for (int draw = 0; draw < controls.player; ++draw) hands.random.direction();
    hands.stick.way = glm::clamp(hands.stick.way + vec2(hands.random.direction()) * 0.05F, -1.0F, 1.0F);
    if (hands.random.uniform(0, 1) < 0.1F) hands.stick.shoot = !hands.stick.shoot;
    return hands.stick;
}

inline void seat(const PlayerInputs<Stick>& players, Query<const Skater> skaters, Diary& diary, const Time& time,
                 Commands& commands) {
    for (const PlayerInput<Stick>& player : players) {
        if (player.joined()) commands.spawn(Skater{player.id, {player.id, 0}});
        if (player.joined()) diary.joined.push_back(time.tick);
        if (player.left()) diary.left.push_back(time.tick);
    }
    skaters.each([&](Entity entity, const Skater& skater) {
        if (!players[skater.player].present) commands.destroy(entity);
    });
}

inline void skate(const PlayerInputs<Stick>& players, Query<Skater> skaters, const Rules& rules, const Time& time,
                  Commands& commands, EventWriter<Shot>& shots) {
    skaters.each([&](Entity entity, Skater& skater) {
        const Stick& stick = players[skater.player].input;
        skater.place = glm::clamp(skater.place + stick.way * rules.speed * time.dt, -4.0F, 4.0F);
        skater.watches = stick.target;
        // A held button fires again and again, so that a wrong guess makes shots that never were.
        if (!players[skater.player].pressed(&Stick::shoot) && !(stick.shoot && time.tick % 12 == 0)) return;
        commands.spawn(Puck{entity, skater.place, stick.way});
        shots.send({skater.player, time.tick});
    });
}

inline void slide(Query<Puck> pucks, Query<Skater> skaters, Commands& commands) {
    pucks.each([&](Entity entity, Puck& puck) {
        puck.place += puck.way * 0.2F;
        skaters.each([&](Entity other, Skater& skater) {
            skater.bruises += other != puck.owner && glm::distance(skater.place, puck.place) < 1 ? 1 : 0;
        });
        if (++puck.age > 30) commands.destroy(entity);
    });
}

inline void build_with_seats(App& app, int seats) {
    World& world = app.world();
    world.set_singleton(Hands());
    world.set_singleton(Diary());
    app.settings().add("rink.speed", world.set_singleton(Rules()).speed, 0.0F, 100.0F, "");
    app.settings().add("rink.snow", world.singleton<Rules>().snow, 0, 100, "").at_start_only = true;
    add_player_input(app, seats, read_hands);
    app.add_plugin(RollbackPlugin{{.game = "rink", .version = "1", .input = {{.step = 1.0F / 128}}}});
    app.add_system("seat", seat);
    app.add_system("skate", skate);
    app.add_system("slide", slide);
}

inline void build(App& app) { build_with_seats(app, 4); }

inline Entity skater_of(const World& world, int player) {
    Entity found;
    world.query<const Skater>().each([&](Entity entity, const Skater& skater) {
        if (skater.player == player) found = entity;
    });
    return found;
}

/// Adds entities whose save does not compress.
inline void add_snow(App& app, int count) {
    for (int i = 0; i < count; ++i) app.world().spawn(Snow{mix_bits(i)});
}

}  // namespace rink
