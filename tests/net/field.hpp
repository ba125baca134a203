#pragma once

#include <shoal/math.hpp>
#include <shoal/net.hpp>
#include <shoal/transform.hpp>

// A small game that uses every kind of thing that can be sent.
namespace field {

using namespace shoal;

enum class Mood : std::uint8_t { calm, cross };
SHOAL_REFLECT_ENUM(Mood, calm, cross);

struct Stick {
    vec2 way{0};
    Mood mood = Mood::calm;
    Entity aim = {};

    Status shoal_validate() const { return glm::length(way) <= 1.5F ? Status() : Error{"way is too long"}; }
};
SHOAL_REFLECT(Stick, way, mood, aim);

struct Runner {
    float speed = 0;
    std::uint32_t steps = 0;
};
SHOAL_REFLECT(Runner, speed, steps);

struct Crate {};
SHOAL_REFLECT(Crate);

struct Paint {
    std::int8_t shade = 0;
    std::uint16_t coats = 0;
    std::int64_t serial = 0;
    double exact = 0;
    double coarse = 0;
    bool wet = false;
    float angle = 0;
    /// Stays on the server.
    std::string recipe = {};

    Status shoal_validate() const { return coats != 60'000 ? Status() : Error{"too many coats"}; }
};
SHOAL_REFLECT(Paint, shade, coats, serial, exact, coarse, wet, angle, recipe);

struct Rope {
    std::array<Entity, 2> ends = {};
};
SHOAL_REFLECT(Rope, ends);

struct Lamp {
    static constexpr auto shoal_kind = ComponentKind::enableable;

    float glow = 0;
};
SHOAL_REFLECT(Lamp, glow);

struct Smoke {
    static constexpr auto shoal_kind = ComponentKind::sparse;

    int puffs = 0;
};
SHOAL_REFLECT(Smoke, puffs);

struct Brand {
    static constexpr auto shoal_kind = ComponentKind::shared;

    float size = 0;

    friend bool operator==(const Brand&, const Brand&) = default;
};
SHOAL_REFLECT(Brand, size);

struct Tows {
    static constexpr auto shoal_kind = ComponentKind::relation;

    float slack = 0;
};
SHOAL_REFLECT(Tows, slack);

struct Contains {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr RelationRules shoal_rules{.one_source = true, .target_dies_with_source = true};
};
SHOAL_REFLECT(Contains);

struct Touches {
    static constexpr auto shoal_kind = ComponentKind::relation;
    static constexpr RelationRules shoal_rules{.symmetric = true};

    int times = 0;
};
SHOAL_REFLECT(Touches, times);

/// Tells the tests which entity is which.
struct Label {
    int number = 0;
};
SHOAL_REFLECT(Label, number);

struct Tally {
    std::array<int, 3> goals = {};
    Entity scorer = {};
};
SHOAL_REFLECT(Tally, goals, scorer);

struct Note {
    std::string text = {};
    std::vector<float> numbers = {};
    Entity about = {};
    Mood mood = Mood::calm;
    std::vector<Note> replies = {};
};
SHOAL_REFLECT(Note, text, numbers, about, mood, replies);

inline constexpr float centimetre = 0.01F;

inline Protocol protocol(float range = INFINITY) {
    Protocol protocol("field");
    protocol.input<Stick>({{.step = 0.01F}}).message<Note>().message<Label>(Sender::server).singleton<Tally>();
    protocol.entities<Runner>({.importance = 10})
        .with<Label>()
        .with<Parent>()
        .with<Position>({{.step = centimetre, .jump = 20}});
    protocol.entities<Crate>({.range = range, .remembered = true})
        .with<Label>()
        .with<Position>({{.step = centimetre, .jump = 20}})
        .with<Rotation>({{.step = 0.001F}})
        .with<Paint>(
            {{"shade"}, {"coats"}, {"serial"}, {"exact"}, {"coarse", 0.5F}, {"wet"}, {"angle", 0.01F, 2 * math::pi}})
        .with<Rope>()
        .with<Lamp>()
        .with<Smoke>()
        .with<Brand>()
        .with<Parent>();
    protocol.pairs<Tows>().pairs<Contains>().pairs<Touches>();
    return protocol;
}

/// On both sides. A runner has momentum, so one wrong tick would show for long.
inline void run(const Peers& peers, Lookup<Runner> runners, Lookup<Position> places, const Time& time) {
    for (const Peer& peer : peers.all) {
        Runner* const runner = runners.try_get(peer.avatar);
        if (!runner) continue;
        const vec2 way = peer.input<Stick>().way;
        runner->speed += (5 * way.x - runner->speed) / 4;
        if (std::abs(runner->speed) < 1e-3F) runner->speed = 0;
        runner->steps += way.x != 0 ? 1 : 0;
        places[peer.avatar].value += vec3(runner->speed, 0, way.y) * time.dt;
    }
}

/// On the server.
inline void drift(Query<Crate, Position, const Velocity> crates, const Time& time) {
    crates.each([&](Position& position, const Velocity& velocity) { position.value += velocity.value * time.dt; });
}

inline Entity labelled(const World& world, int number) {
    Entity found;
    world.query<const Label>().each(
        [&](Entity entity, const Label& label) { found = label.number == number ? entity : found; });
    return found;
}

}  // namespace field
