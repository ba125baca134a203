#include "waves.hpp"

#include <algorithm>

#include "enemies.hpp"
#include "layout.hpp"
#include "machines.hpp"
#include "players.hpp"
#include "supplies.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The percentage of the horde that charges in each wave.
constexpr std::size_t wave_shares[full_wave] = {10, 18, 28, 42, 60, 80, 100};
constexpr Side sides[] = {{"south", {0, 1}}, {"west", {-1, 0}}, {"east", {1, 0}}, {"north", {0, -1}}};
/// The most enemies that are replaced in a tick.
constexpr int replacements = 40;

void enter(Siege& siege, Phase phase) {
    siege.phase = phase;
    siege.clock = 0;
}

/// Spawns an enemy somewhere in the ring round the keep.
Entity recruit(World& world, Random& random) {
    constexpr float least = layout::ring_inner * layout::ring_inner;
    constexpr float most = layout::ring_outer * layout::ring_outer;
    const vec3 out = math::direction_of(random.uniform(-math::pi, math::pi), 0);
    const float away = std::sqrt(random.uniform(least, most));
    const std::uint32_t roll = random.below(100);
    return spawn_enemy(world, roll < 83 ? Breed::walker : roll < 98 ? Breed::runner : Breed::brute, out * away);
}

/// Sets the waiting enemies that are most to the wave's side charging. Runners join from the second wave, and brutes
/// from the third. After the full wave, each is tougher than the last.
void send_wave(World& world, const Rules& rules, Siege& siege) {
    const vec2 outward = side_of(siege.wave).outward;
    std::vector<std::pair<float, Entity>> waiting;
    world.query<const Enemy, const Position>().each([&](Entity entity, const Enemy& enemy, const Position& position) {
        if (enemy.charges || static_cast<std::uint32_t>(enemy.breed) >= siege.wave) return;
        waiting.emplace_back(-glm::dot(flat(math::normalize_or(position.value, up)), outward), entity);
    });
    std::ranges::sort(waiting, {}, [](const auto& pair) { return std::pair(pair.first, pair.second.index); });

    const std::size_t share = wave_shares[std::clamp(siege.wave, 1U, full_wave) - 1];
    waiting.resize(std::min((static_cast<std::size_t>(rules.enemies) * share + 99) / 100, waiting.size()));
    for (const auto& [order, entity] : waiting) {
        Enemy& enemy = world.get<Enemy>(entity);
        enemy.charges = true;
        enemy.health *= 1 + 0.25F * static_cast<float>(std::max(siege.wave, full_wave) - full_wave);
    }
    siege.attackers += static_cast<std::uint32_t>(waiting.size());
    siege.best_wave = std::max(siege.best_wave, siege.wave);
    enter(siege, Phase::assault);
}

void end_wave(World& world, Siege& siege) {
    world.query<Player>().each(
        [](Player& player) { player.health = std::clamp(player.health + 25, 50.0F, Player::full_health); });
    mend_door(world);
    restock(world);
    ++siege.wave;
    enter(siege, Phase::respite);
}

void run_siege(World& world, const Rules& rules, Siege& siege, const Time& time) {
    siege.clock += time.dt;
    if (rules.peaceful) return;
    if (siege.phase == Phase::lost) {
        bool is_wanted = false;
        world.query<const Intent>().each([&](const Intent& intent) { is_wanted = is_wanted || intent.restart; });
        if (is_wanted) begin_game(world);
        return;
    }

    const int missing = rules.enemies - static_cast<int>(world.query<With<Enemy>>().count());
    for (int i = 0; i < std::min(missing, replacements); ++i)
        world.get<Enemy>(recruit(world, siege.random)).rising = rising_time;

    // Stray shots wake enemies far off, and a few such stragglers do not hold up the next wave.
    const auto stragglers = static_cast<std::uint32_t>(rules.enemies / 250);
    if (standing_players(world).empty()) {
        ++siege.defeats;
        enter(siege, Phase::lost);
    } else if (siege.phase == Phase::respite) {
        if (siege.clock >= respite_time) send_wave(world, rules, siege);
    } else if (siege.attackers <= stragglers || siege.clock >= longest_assault) {
        end_wave(world, siege);
    }
}

}  // namespace

const Side& side_of(std::uint32_t wave) { return sides[(wave - 1) % std::size(sides)]; }

void begin_game(World& world) {
    const auto& rules = world.singleton<const Rules>();
    auto& siege = world.singleton<Siege>();
    world.destroy(world.query<With<OfThisGame>>());
    mend_door(world);
    stack_props(world);
    restock(world);
    for (int seat = 0; seat < rules.players; ++seat) spawn_player(world, seat);
    for (int i = 0; i < rules.enemies; ++i) world.get<Enemy>(recruit(world, siege.random)).charges = rules.peaceful;
    siege.wave = rules.wave;
    siege.attackers = 0;
    enter(siege, rules.peaceful ? Phase::assault : Phase::respite);
    // The first respite is short.
    siege.clock = respite_time - 3;
}

void add_waves(App& app) { app.add_system("horde.waves", run_siege); }

}  // namespace horde
