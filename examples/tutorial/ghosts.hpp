#pragma once

#include <shoal/navigation.hpp>

#include "heroes.hpp"

struct Ghost {};
SHOAL_REFLECT(Ghost);

/// Singleton: the course of a game.
struct Night {
    int courage = 10;
    int banished = 0;
    float seconds = 0;
    /// How many ghosts are due. It grows ever faster.
    float due = 0;
};
SHOAL_REFLECT(Night, courage, banished, seconds, due);

/// Event: a bell has rung, or a ghost has reached a hero.
struct Happening {
    vec3 place{0};
    bool is_bell = false;
};
SHOAL_REFLECT(Happening, place, is_bell);

inline void haunt(Query<FlowField> fields, Query<const Hero> heroes, Night& night, const Time& time, const Seed& seed,
                  Commands& commands) {
    fields.each([&](Entity chase, FlowField& field) {
        field.goals = heroes.entities();
        if (night.courage == 0 || field.goals.empty()) return;
        night.seconds += time.dt;
        night.due += (1 + night.seconds / 8) * time.dt;
        for (Random random(seed.value, time.tick); night.due >= 1; --night.due) {
            const vec3 place(random.below(2) == 0 ? -16 : 16, 0.6F, random.uniform(-10, 10));
            commands.spawn(Ghost{}, NavAgent{.flow = chase, .speed = random.uniform(2, 4), .base_offset = 0.6F},
                           Position{place}, Look{.model = "sphere", .color = {0.7F, 1.2F, 1.1F, 1}, .lit = false},
                           LocalToWorld{});
        }
    });
}

inline void fight(const PlayerInputs<Stick>& players, Query<Hero, const Position> heroes,
                  Query<With<Ghost>, const Position> ghosts, Night& night, const Time& time,
                  EventWriter<Happening>& happenings, Commands& commands) {
    std::vector<vec3> bells;
    heroes.each([&](Hero& hero, const Position& at) {
        hero.rest -= time.dt;
        if (hero.rest > 0 || !players[hero.player].pressed(&Stick::ring)) return;
        hero.rest = 1;
        bells.push_back(at.value);
        happenings.send({at.value, true});
    });
    if (night.courage == 0 && !bells.empty()) night = {};

    ghosts.each([&](Entity ghost, const Position& at) {
        const auto is_within = [&](vec3 place, float reach) { return glm::distance(place, at.value) < reach; };
        bool touches = false;
        heroes.each([&](Hero& /*hero*/, const Position& place) { touches = touches || is_within(place.value, 1); });
        if (std::ranges::any_of(bells, [&](vec3 bell) { return is_within(bell, 4); })) {
            ++night.banished;
        } else if (touches && night.courage > 0) {
            --night.courage;
            happenings.send({at.value, false});
        } else if (night.courage > 0) {
            return;
        }
        commands.destroy(ghost);
    });
}

inline void add_ghosts(App& app) {
    World& world = app.world();
    world.set_singleton(Night{});
    app.add_system("haunt", haunt);
    app.add_system("fight", fight);
    app.add_plugin(NavigationPlugin{});
    set_nav_mesh(world, *bake_nav_mesh(world));
    world.spawn(FlowField{});
}

inline void show_happenings(EventReader<EventUpdate<Happening>>& happenings, Particles& particles) {
    for (const EventUpdate<Happening>& update : happenings.read()) {
        const vec4 color = update.event.is_bell ? vec4(1, 0.8F, 0.3F, 1) : vec4(1, 0.1F, 0.1F, 1);
        const ParticleEmitter sparks{
            .burst = 200, .lifetime = {0.3F, 0.4F}, .speed = {9, 10}, .spread = 1.6F, .size = {0.3F}, .color = {color}};
        particles.burst(update, sparks, {update.event.place, vec3(0), update.event.is_bell ? 1 : 0.4F});
    }
}
