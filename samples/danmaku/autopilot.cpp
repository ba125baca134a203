#include "danmaku/autopilot.hpp"

#include <shoal/physics/collider.hpp>

#include <array>

namespace danmaku {
namespace {

using namespace shoal;

/// The autopilot imagines holding each move for this many seconds, and heeds what is within `sight`.
constexpr float foresight = 0.3F;
constexpr float sight = 5.5F;
/// The autopilot would like to miss everything by this much.
constexpr float comfort = 0.55F;
constexpr int ticks_on_end_screen = 300;

/// Scores each possible move by its closest approach to the bullets and enemies nearby.
class Dodger {
public:
    Dodger(vec2 ship, vec2 field, vec2 goal) : ship_(ship) {
        for (std::size_t i = 0; i < options_.size(); ++i) {
            Option& option = options_[i];
            option.slow = i % 2 == 0;
            option.move = i == 0 ? vec2(0) : heading(45 * static_cast<float>((i - 1) >> 1));
            const float reach = foresight * (option.slow ? Player::slow_speed : Player::fast_speed);
            const vec2 end = glm::clamp(ship + option.move * reach, 0.5F - field, field - 0.5F);
            option.velocity = (end - ship) / foresight;
            // A corner leaves few ways out.
            const vec2 cornered = glm::max(glm::abs(end) - field + 2.0F, 0.0F);
            const vec2 astray = glm::abs(glm::mix(ship, end, 0.4F) - goal);
            option.charge(astray.x + 0.6F * astray.y + 1.5F * glm::dot(cornered, cornered));
        }
    }

    void beware(vec2 place, vec2 velocity, float radius) {
        const vec2 away = place - ship_;
        if (glm::dot(away, away) > sight * sight) return;
        for (Option& option : options_) {
            const vec2 closing = option.velocity - velocity;
            const float when =
                std::clamp(glm::dot(away, closing) / (glm::dot(closing, closing) + 1e-6F), tick_seconds, foresight);
            const float gap = glm::length(away - closing * when) - radius - Player::hit_radius;
            if (!(gap < comfort)) continue;
            const float worry = (comfort - gap) / comfort;
            option.charge((worry * worry * worry + (gap < 0.04F ? 6.0F : 0)) / (when + 0.05F));
        }
    }

    Controls choice() const {
        const Option& best = *std::ranges::min_element(options_, {}, &Option::cost);
        return {.move = best.move, .fire = true, .slow = best.slow};
    }

private:
    struct Option {
        vec2 move;
        bool slow;
        vec2 velocity;
        /// A whole number, so that the order of the bullets cannot change the sum.
        std::int64_t cost = 0;

        void charge(float amount) { cost += static_cast<std::int64_t>(1000 * std::min(1e9F, amount)); }
    };

    vec2 ship_;
    /// The possible moves: standing still, and eight directions at two speeds.
    std::array<Option, 17> options_{};
};

/// Where the autopilot wants to be: under the nearest enemy, or with none, at the nearest gem.
vec2 goal_for(const World& world, vec2 ship) {
    std::tuple best(INFINITY, Player::home.x, Player::home.y);
    const auto consider = [&](vec2 goal, float penalty) {
        best = std::min(best, std::tuple(glm::distance(goal, ship) + penalty, goal.x, goal.y));
    };
    world.query<const Position, const Enemy>().each([&](const Position& position, const Enemy& enemy) {
        const float lead = position.value.x + 20 * enemy.step.x;
        if (position.value.y > ship.y + 3 && std::abs(lead) < half_view.x) consider({lead, -8}, 0);
    });
    world.query<const Position, With<Gem>>().each(
        [&](const Position& position) { consider(position.value, position.value.y < -4 ? 1 : 100); });
    return {std::get<1>(best), std::get<2>(best)};
}

}  // namespace

Controls autopilot(const World& world) {
    const auto& game = world.singleton<Game>();
    const auto& player = world.singleton<Player>();
    if (!game.playing())
        return {.start = game.screen == Screen::title || game.clock - game.ended_at >= ticks_on_end_screen};
    // A stress run has no gaps to look for, so the ship flies in circles.
    if (game.mode == Mode::stress) return {.move = heading(static_cast<float>(game.clock % 360 + 90)), .slow = true};

    Dodger dodger(player.place, game.field, goal_for(world, player.place));
    world.query<const Position, const Velocity, const Collider, With<Bullet>>().each(
        [&](const Position& position, const Velocity& velocity, const Collider& collider) {
            dodger.beware(position.value, velocity.value, collider.radius);
        });
    world.query<const Position, const Enemy, const Collider>().each(
        [&](const Position& position, const Enemy& enemy, const Collider& collider) {
            dodger.beware(position.value, enemy.step / tick_seconds, collider.radius);
        });
    Controls controls = dodger.choice();
    controls.bomb = player.doom > 0;
    return controls;
}

}  // namespace danmaku
