#include <shoal/transform.hpp>

#include <algorithm>

#include "whales/seabed.hpp"
#include "whales/systems.hpp"
#include "whales/whales.hpp"

// The AI of the computer whales. A bot has the same Helm as a player, and knows of a school only where its middle is
// and how fast that moves.
namespace whales {
namespace {

using namespace shoal;

constexpr float ring_radius = 7;
/// How far below a school the bots circle, which is too far to frighten it.
constexpr float ring_depth = 9;
/// Bots start a hunt above `ample_breath`, and give it up below `scant_breath`.
constexpr float ample_breath = 0.9F;
constexpr float scant_breath = 0.08F;
/// In seconds: how long bots wait for a player (and twice that for each other), how long they keep a net up for a
/// player, and how long a drive may take.
constexpr float patience = 14;
constexpr float longest_hold = 11;
constexpr float longest_drive = 9;

struct Hunter {
    Whale* whale;
    vec3 place;
};

/// The helm that steers a whale towards `way`, with `turn` added to hold a curve.
Helm heading_for(const Whale& whale, vec3 way, float turn = 0) {
    const float error = wrapped(whale.yaw - bearing(chart(way)));
    const float pitch = math::atan2(way.y, glm::length(chart(way)));
    return {.steer = glm::clamp(vec2(turn + 2 * error, pitch / Whale::steepest), -1.0F, 1.0F)};
}

/// The helm that joins a right-hand circle round `center` along its tangent, and stays on it.
Helm circling(const Hunter& hunter, vec3 center) {
    const vec2 inward = chart(center - hunter.place);
    const float distance = glm::length(inward);
    const float outside = distance - ring_radius;
    const vec2 way = way_of(bearing(inward) + math::pi / 2 - math::atan(outside / 4));
    const float slope = std::clamp((center.y - hunter.place.y) / std::max(outside, 5.0F) * 1.3F, -1.5F, 1.5F);
    Helm helm = heading_for(*hunter.whale, {way.x, slope, way.y},
                            std::clamp(1 - outside / 6, 0.0F, 1.0F) * Whale::turning_radius / ring_radius);
    helm.pace = std::clamp(outside / 4 - 0.5F, 0.0F, 1.0F);
    return helm;
}

/// The helm that makes for where a school will be, and lunges when that point is within `range` ahead.
Helm charging(const Hunter& hunter, const Swarm& prey, float range) {
    const float distance = glm::distance(prey.center, hunter.place);
    const vec3 way = prey.center + prey.drift * std::min(distance / 12, 0.6F) - hunter.place;
    Helm helm = heading_for(*hunter.whale, way);
    helm.pace = 1;
    helm.lunge = distance < range && glm::dot(way, hunter.whale->heading()) > 0.75F * glm::length(way);
    return helm;
}

Helm surfacing(const Hunter& hunter, vec3 towards) {
    const vec2 way = way_of(bearing(chart(towards - hunter.place)));
    Helm helm = heading_for(*hunter.whale, {way.x, 2, way.y});
    helm.pace = 1;
    return helm;
}

/// The computer whales of one team, for one tick.
class Team {
public:
    Team(const World& world, std::span<const Hunter> hunters, std::optional<Hunter> player, Hunt& hunt, Entity taken)
        : world_(world), hunters_(hunters), player_(player), hunt_(hunt), taken_(taken) {}

    /// Sends each whale after a school on its own, with no bubble net.
    void chase() const {
        for (const Hunter& hunter : hunters_) {
            Whale& whale = *hunter.whale;
            whale.surfacing = whale.breath < (whale.surfacing ? ample_breath : scant_breath);
            const Swarm* const prey = world_.try_get<Swarm>(best_prey(hunter.place));
            whale.helm = whale.surfacing || !prey ? surfacing(hunter, vec3(0)) : charging(hunter, *prey, 12);
        }
    }

    void hunt(float dt) {
        hunt_.seconds += dt;
        if (hunt_.tactic == Tactic::rest) hunt_.prey = best_prey(player_.value_or(hunters_[0]).place);
        const Swarm* const prey = world_.try_get<Swarm>(hunt_.prey);
        if (const Tactic next = prey ? next_tactic(*prey) : Tactic::rest; next != hunt_.tactic)
            hunt_ = {next, 0, hunt_.prey, hunt_.center};
        if (hunt_.tactic == Tactic::gather) hunt_.center = ambush(*prey);
        for (const Hunter& hunter : hunters_)
            hunter.whale->helm = prey ? helm_for(hunter, *prey) : surfacing(hunter, vec3(0));
    }

private:
    /// The nearest school, where a large one counts as nearer, and another team's as far away.
    Entity best_prey(vec3 from) const {
        Entity best;
        float least = INFINITY;
        world_.query<const Swarm>().each([&](Entity school, const Swarm& swarm) {
            const float cost = (glm::distance(from, swarm.center) + (school == taken_ ? 500.0F : 25.0F)) /
                               static_cast<float>(swarm.size);
            if (!(cost < least)) return;
            best = school;
            least = cost;
        });
        return best;
    }

    /// The middle of the ring: below where the school will be when the ring is half blown.
    vec3 ambush(const Swarm& prey) const {
        const float seconds = 1 + 2 / static_cast<float>(hunters_.size());
        const vec2 place = chart(prey.center) + chart(prey.drift) * seconds;
        return {place.x, std::max(prey.center.y - ring_depth, highest_bed + 3), place.y};
    }

    bool all(FunctionRef<bool(const Hunter&)> test) const { return std::ranges::all_of(hunters_, test); }

    Tactic next_tactic(const Swarm& prey) const {
        const bool spent = all([](const Hunter& one) { return one.whale->breath < scant_breath; });
        switch (hunt_.tactic) {
            case Tactic::gather: {
                const bool ready = all([&](const Hunter& one) {
                    return glm::distance(chart(one.place), chart(hunt_.center)) < ring_radius + 4 &&
                           std::abs(one.place.y - hunt_.center.y) < 3.5F;
                });
                const bool watched = !player_ || is_player_near(prey);
                if (spent) return Tactic::rest;
                return (ready && watched) || hunt_.seconds > (ready ? 1 : 2) * patience ? Tactic::ring : Tactic::gather;
            }
            case Tactic::ring: {
                const bool closed = enclosure(world_, {hunt_.center.x, prey.center.y, hunt_.center.z}) == 1;
                // A player gets the first lunge, while they hold the net.
                const bool held = player_ && is_player_near(prey) && !has_lunged(*player_) &&
                                  player_->place.y < prey.center.y && hunt_.seconds < longest_hold;
                return !held && (closed || spent || hunt_.seconds > 8) ? Tactic::drive : Tactic::ring;
            }
            case Tactic::drive: {
                const bool over = all([&](const Hunter& one) { return has_lunged(one) && !one.whale->lunging(); });
                return over || hunt_.seconds > longest_drive ? Tactic::rest : Tactic::drive;
            }
            default:
                return all([](const Hunter& one) { return one.whale->breath > ample_breath; }) ? Tactic::gather
                                                                                               : Tactic::rest;
        }
    }

    bool is_player_near(const Swarm& prey) const { return player_ && glm::distance(player_->place, prey.center) < 25; }

    /// Whether a whale has lunged since the team turned to its present tactic.
    bool has_lunged(const Hunter& hunter) const { return hunter.whale->since_lunge < hunt_.seconds; }

    /// A whale's place on the ring, as an angle that falls as it swims. The way to the ring counts as more angle.
    float lap(const Hunter& hunter) const {
        const vec2 way = chart(hunter.place - hunt_.center);
        return bearing(way) + std::max(glm::length(way) / ring_radius - 1.3F, 0.0F);
    }

    /// By how many radians a whale is short of midway between the whale before and the one behind.
    float spacing(const Hunter& hunter) const {
        float before = 2 * math::pi;
        float behind = 2 * math::pi;
        for (const Hunter& other : hunters_) {
            if (&other == &hunter) continue;
            const float lead = math::pi + wrapped(lap(hunter) - lap(other) - math::pi);
            before = std::min(before, lead);
            behind = std::min(behind, 2 * math::pi - lead);
        }
        return (before - behind) / 2;
    }

    Helm helm_for(const Hunter& hunter, const Swarm& prey) const {
        if (hunt_.tactic == Tactic::rest) return surfacing(hunter, prey.center);
        if (hunt_.tactic == Tactic::drive) {
            if (has_lunged(hunter) && !hunter.whale->lunging()) return surfacing(hunter, prey.center);
            // Slowly and steeply, which makes the tightest turn into the net.
            Helm helm = charging(hunter, prey, 11);
            helm.pace = -1;
            helm.steer.y = std::max(helm.steer.y, 0.5F);
            helm.lunge = helm.lunge && prey.center.y > -5;
            return helm;
        }
        Helm helm = circling(hunter, hunt_.center);
        helm.pace = std::clamp(helm.pace + spacing(hunter) * 2, -1.0F, 1.0F);
        helm.blow = hunt_.tactic == Tactic::ring && hunter.whale->breath > 2 * scant_breath;
        return helm;
    }

    const World& world_;
    std::span<const Hunter> hunters_;
    /// One of the team's human players, if it has any.
    std::optional<Hunter> player_;
    Hunt& hunt_;
    /// The school that another team is after.
    Entity taken_;
};

void take_helms(World& world) {
    auto& hunts = world.singleton<Hunts>().teams;
    for (std::size_t number = 0; number < hunts.size(); ++number) {
        std::array<Hunter, team_size> hunters;
        std::size_t count = 0;
        std::optional<Hunter> player;
        world.query<Whale, const Position>().each([&](Whale& whale, const Position& position) {
            if (whale.place / team_size != static_cast<int>(number)) return;
            if (whale.played) player = {&whale, position.value};
            if (!whale.played && count < hunters.size()) hunters[count++] = {&whale, position.value};
        });
        if (count == 0) {
            hunts[number] = {};
            continue;
        }
        Team team(world, std::span(hunters).first(count), player, hunts[number], number > 0 ? hunts[0].prey : Entity());
        world.singleton<const Ocean>().bubbles ? team.hunt(world.singleton<const Time>().dt) : team.chase();
    }
}

}  // namespace

Helm hunt_alone(const World& world, Whale whale, vec3 place, Hunt& hunt) {
    const Hunter hunter{&whale, place};
    Team(world, {&hunter, 1}, std::nullopt, hunt, {}).hunt(world.singleton<Time>().dt);
    return whale.helm;
}

void add_bots(App& app) { app.add_system("whales.bots", take_helms); }

}  // namespace whales
