#include "intents.hpp"

#include <shoal/app/players.hpp>
#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>

#include <algorithm>

#include "enemies.hpp"
#include "items.hpp"
#include "layout.hpp"
#include "players.hpp"
#include "weapons.hpp"

namespace horde {
namespace {

using namespace shoal;

/// A bot makes new plans once in this many ticks, which is also how slow it is to react.
constexpr std::uint64_t thinking_ticks = 16;
constexpr float bot_range = 24;
constexpr float bot_aim_error = 0.07F;
/// Bots throw few grenades, which leaves the best of the fight to a person.
constexpr float bot_throw_interval = 14;
/// For how long the computer looks at its defeat, if no person plays.
constexpr float mourning_time = 6;

/// The computer's view of one player in one tick.
class BotMind {
public:
    BotMind(const World& world, const Space& space, const NavSpace& mesh, Entity self)
        : world_(world),
          space_(space),
          mesh_(mesh),
          enemies_(world.singleton<EnemyIndex>()),
          self_(self),
          player_(world.get<const Player>(self)),
          position_(world.get<const Position>(self).value),
          feet_(feet_of(position_)) {}

    Intent decide(Bot& bot, const Intent& last, const Time& time) const {
        const bool thinks = (time.tick + std::uint64_t{4} * player_.seat) % thinking_ticks == 0;
        if (thinks) {
            bot.target = choose_target();
            bot.waypoint = enemies_.count_within(feet_, 3.5F) > 1 ? retreat() : errand();
        }
        bot.grenade_wait = std::max(bot.grenade_wait - time.dt, 0.0F);

        Intent intent{.aim = last.aim, .heal = player_.health < 40};
        if (thinks && player_.picks > 0)
            intent.pick = static_cast<std::uint8_t>(1 + Random(time.tick, player_.seat).below(3));
        const vec2 way = flat(bot.waypoint - feet_);
        if (glm::length(way) > 0.3F) intent.move = glm::normalize(way);
        // It hops over what has stopped it, such as a crate.
        const bool is_stopped = glm::length(world_.get<const Velocity>(self_).value) < 0.5F;
        intent.jump = thinks && is_stopped && last.move != vec2(0) && intent.move != vec2(0);
        world_.query<const Warlord, const Position>().each([&](const Warlord& lord, const Position& at) {
            const bool is_near = glm::distance(at.value, feet_) < Warlord::slam_radius;
            intent.jump = intent.jump || (thinks && is_near && lord.windup > 0 && lord.windup < 0.2F);
        });

        const auto* const target = world_.try_get<const Position>(bot.target);
        if (!target) return intent;
        const vec3 line = target->value + up * 1.1F - eyes_of(position_);
        const vec3 error = Random(time.tick, player_.seat).direction() * bot_aim_error;
        intent.aim = math::normalize_or(math::normalize_or(line, up) + error, up);
        const Weapon best = weapon_for(glm::length(line));
        intent.swap = thinks && best != player_.weapon;
        intent.fire = glm::length(line) < traits_of(player_.weapon).range;
        intent.grenade = thinks && bot.grenade_wait == 0 && glm::length(line) < 12 &&
                         enemies_.count_within(target->value, 4.5F) >= 25;
        if (intent.grenade) bot.grenade_wait = bot_throw_interval;
        return intent;
    }

private:
    Weapon weapon_for(float distance) const {
        if (distance < 6 && player_.owns(Weapon::flamer)) return Weapon::flamer;
        if (distance < 12 && player_.owns(Weapon::shotgun)) return Weapon::shotgun;
        return distance > 9 && player_.owns(Weapon::lance) ? Weapon::lance : Weapon::rifle;
    }

    /// The nearest attacker in sight, where a warlord counts as nearer than he is. It looks at a sample, so that those
    /// behind a near wall do not hide all others.
    Entity choose_target() const {
        std::vector<std::pair<float, const EnemyIndex::Entry*>> near;
        for (const EnemyIndex::Entry& entry : enemies_.entries()) {
            const float distance = glm::distance(entry.feet, feet_);
            if (entry.charges && distance < bot_range)
                near.emplace_back(distance / (entry.size > 2 ? 3.0F : 1.0F), &entry);
        }
        // Ties go by address, which is the order of the entries.
        std::ranges::sort(near);
        for (std::size_t i = 0; i < near.size(); i += 1 + i / 4) {
            if (is_in_sight(space_, eyes_of(position_), near[i].second->chest())) return near[i].second->entity;
        }
        return {};
    }

    /// The best of some straight runs: long, away from the enemies, and not far from the keep.
    vec3 retreat() const {
        constexpr int directions = 12;
        vec3 best = feet_;
        float best_score = -INFINITY;
        for (int i = 0; i < directions; ++i) {
            const vec3 way = math::direction_of(2 * math::pi * static_cast<float>(i) / directions, 0);
            const std::optional<NavHit> end = mesh_.cast_ray(feet_, feet_ + way * 5.0F);
            if (!end) continue;
            const int danger = enemies_.count_within(end->point, 2.5F) + enemies_.count_within(feet_ + way * 2.0F, 2);
            const float score = glm::distance(end->point, feet_) - static_cast<float>(danger) -
                                0.3F * std::max(glm::length(end->point), layout::wall_outer);
            if (score <= best_score) continue;
            best_score = score;
            best = end->point;
        }
        return best;
    }

    /// The next corner on the way to a friend who is down, to something that it lacks, or to its post.
    vec3 errand() const {
        std::vector<std::pair<float, vec3>> wishes;
        const auto wish_for = [&](vec3 place, float worth) {
            const float cost = glm::distance(place, feet_) + 3 * std::abs(place.y - feet_.y) - worth;
            if (cost < 0 && enemies_.count_within(place, 4) < 4) wishes.emplace_back(cost, place);
        };
        world_.query<const Player, const Position>().each([&](const Player& other, const Position& at) {
            if (other.is_down()) wish_for(feet_of(at.value), 80);
        });
        world_.query<With<Pickup>, const Position>().each([&](Entity pickup, const Position& at) {
            const Item item = item_in(world_, pickup);
            const std::uint32_t held = count_held(world_, self_, item);
            // It leaves what it does not need to the others.
            if (held < traits_of(item).limit / 2) wish_for(at.value - up * 0.7F, held == 0 ? 30 : 18);
        });
        std::ranges::sort(wishes, {}, [](const auto& wish) {
            return std::array{wish.first, wish.second.x, wish.second.y, wish.second.z};
        });
        wishes.resize(std::min<std::size_t>(wishes.size(), 2));
        wishes.emplace_back(0, layout::posts[player_.seat]);

        const bool is_on_lift = world_.has<Lift>(world_.get<const CharacterController>(self_).ground);
        for (const auto& [cost, place] : wishes) {
            if (is_on_lift && place.y > layout::upstairs / 2) return layout::lift_exit;
            const NavPath path = mesh_.find_path(feet_, place, 4000);
            if (!path || path.partial) continue;
            const auto is_ahead = [&](const NavCorner& corner) {
                return glm::length(flat(corner.point - feet_)) > 0.5F;
            };
            const auto next = std::ranges::find_if(path.corners.begin() + 1, path.corners.end(), is_ahead);
            return next == path.corners.end() ? place : next->point;
        }
        return feet_;
    }

    const World& world_;
    const Space& space_;
    const NavSpace& mesh_;
    const EnemyIndex& enemies_;
    Entity self_;
    const Player& player_;
    vec3 position_;
    vec3 feet_;
};

/// Every button but the trigger acts once for each press.
Intent intent_of(const PlayerInput<Intent>& person) {
    Intent intent = person.input;
    for (const auto button :
         {&Intent::jump, &Intent::grenade, &Intent::use, &Intent::heal, &Intent::restart, &Intent::swap})
        intent.*button = person.pressed(button);
    if (intent.pick == person.previous.pick) intent.pick = 0;
    return intent;
}

void write_intents(World& world, const PlayerInputs<Intent>& people, const Rules& rules, const Siege& siege,
                   const Time& time) {
    for (const PlayerInput<Intent>& person : people) {
        if (person.present && !player_in(world, person.id)) spawn_player(world, person.id);
    }
    const Space space(world);
    const NavSpace mesh(world);
    const bool is_anyone_there = std::ranges::any_of(people, &PlayerInput<Intent>::present);
    world.query<const Player, Intent, Bot, With<Position, Velocity, CharacterController>>().each(
        [&](Entity entity, const Player& player, Intent& intent, Bot& bot) {
            if (rules.peaceful) {
                intent = {};
            } else if (people[player.seat].present) {
                intent = intent_of(people[player.seat]);
            } else if (player.is_down()) {
                intent = {.restart = !is_anyone_there && siege.clock > mourning_time};
            } else {
                intent = BotMind(world, space, mesh, entity).decide(bot, intent, time);
            }
        });
}

}  // namespace

Intent StandIn::play(const World& world, int seat) {
    const Entity self = player_in(world, seat);
    if (!self) return {};
    if (world.singleton<Siege>().phase == Phase::lobby) return {.ready = true};
    if (world.get<Player>(self).is_down())
        return last_ = {.restart = !last_.restart && world.singleton<Siege>().phase == Phase::lost &&
                                   world.singleton<Siege>().clock > mourning_time};
    const Space space(world);
    const NavSpace mesh(world);
    return last_ = BotMind(world, space, mesh, self).decide(bot_, last_, world.singleton<Time>());
}

void add_intents(App& app) { app.add_system("horde.intents", write_intents); }

}  // namespace horde
