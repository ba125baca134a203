#pragma once

#include <shoal/physics.hpp>
#include <shoal/render.hpp>

using namespace shoal;

/// What one player holds in a tick.
struct Stick {
    vec2 way{0};
    bool jump = false;
    bool ring = false;
};
SHOAL_REFLECT(Stick, way, jump, ring);

struct Hero {
    int player = 0;
    /// The seconds until the bell can ring again.
    float rest = 0;
};
SHOAL_REFLECT(Hero, player, rest);

inline Stick read_stick(World& /*world*/, const PlayerControls& controls) {
    return {{controls["right"].value, controls["ahead"].value}, controls["jump"].held(), controls["ring"].held()};
}

inline void seat_heroes(const PlayerInputs<Stick>& players, Query<const Hero> heroes, Commands& commands) {
    for (const PlayerInput<Stick>& player : players) {
        if (!player.joined()) continue;
        const vec4 color = player.id == 0 ? vec4(1, 0.6F, 0.2F, 1) : vec4(0.3F, 0.6F, 1, 1);
        commands.spawn(Hero{player.id}, CharacterController{}, Position{{2 * player.id, 1, 0}},
                       Look{.model = "capsule", .color = color}, LocalToWorld{});
    }
    heroes.each([&](Entity entity, const Hero& hero) {
        if (players[hero.player].left()) commands.destroy(entity);
    });
}

inline void steer(const PlayerInputs<Stick>& players, Query<const Hero, CharacterController> heroes) {
    heroes.each([&](const Hero& hero, CharacterController& character) {
        const PlayerInput<Stick>& player = players[hero.player];
        character.walk = 7.0F * math::normalize_or(vec3(player.input.way.x, 0, -player.input.way.y), vec3(0));
        character.jump = player.pressed(&Stick::jump);
    });
}

inline void add_heroes(App& app) {
    auto& input = app.world().singleton<Input>();
    input.bind("right", {"d", "-a", "pad left x"}).require();
    input.bind("ahead", {"w", "-s", "pad left y"}).require();
    input.bind("jump", {"space", "pad a"}).require();
    input.bind("ring", {"enter", "pad x"}).require();
    add_player_input(app, 2, read_stick);
    app.add_system("seat_heroes", seat_heroes);
    app.add_system("steer", steer);
    app.world().spawn(Collider{.shape = Shape::box}, Position{{0, -0.5F, 0}}, Scale{{36, 1, 24}},
                      Look{.color = {0.35F, 0.42F, 0.35F, 1}}, LocalToWorld{});
}
