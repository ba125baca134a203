#include "waves.hpp"

#include <shoal/app/players.hpp>
#include <shoal/navigation.hpp>

#include <algorithm>

#include "enemies.hpp"
#include "layout.hpp"
#include "machines.hpp"
#include "players.hpp"
#include "supplies.hpp"
#include "warlord.hpp"

namespace horde {
namespace {

using namespace shoal;

/// The percentage of the horde that charges in each wave.
constexpr std::size_t wave_shares[full_wave] = {10, 18, 28, 42, 60, 80, 100};
constexpr Side sides[] = {{"south", {0, 1}}, {"west", {-1, 0}}, {"east", {1, 0}}, {"north", {0, -1}}};
/// The most enemies that are replaced in a tick.
constexpr int replacements = 40;
/// What a wave that is held adds to the score, for each of its number.
constexpr std::uint64_t wave_points = 500;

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
    const Breed breed = roll < 81   ? Breed::walker
                        : roll < 83 ? Breed::bloater
                        : roll < 98 ? Breed::runner
                                    : Breed::brute;
    return spawn_enemy(world, breed, out * away);
}

/// Sets the waiting enemies that are most to the wave's side charging. Runners join from the second wave, brutes from
/// the third and bloaters from the fourth. After the full wave, each is tougher than the last.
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
    const float fury = fury_of(siege.wave);
    for (const auto& [order, entity] : waiting) {
        Enemy& enemy = world.get<Enemy>(entity);
        enemy.charges = true;
        enemy.health *= fury * fury;
        if (auto* const agent = world.try_get<NavAgent>(entity)) agent->speed *= std::min(0.7F + 0.3F * fury, 2.0F);
    }
    siege.attackers += static_cast<std::uint32_t>(waiting.size());
    if (siege.wave % warlord_waves == 0 && !waiting.empty())
        spawn_warlord(world, level(outward) * layout::ring_inner, siege.wave);
    siege.has_begun = true;
    siege.best_wave = std::max(siege.best_wave, siege.wave);
    enter(siege, Phase::assault);
}

void end_wave(World& world, Siege& siege) {
    world.query<Player>().each([](Player& player) {
        player.health = std::clamp(player.health + 25, player.max_health() / 2, player.max_health());
        ++player.picks;
    });
    siege.score += wave_points * siege.wave;
    mend_door(world);
    restock(world);
    ++siege.wave;
    enter(siege, Phase::respite);
}

/// The game begins anew as the lobby ends, since the rules may have changed there.
void wait_in_lobby(World& world, const PlayerInputs<Intent>& people, const Rules& rules, Siege& siege) {
    const auto is_ready = [](const PlayerInput<Intent>& person) { return !person.present || person.input.ready; };
    const bool is_anyone_there = std::ranges::any_of(people, &PlayerInput<Intent>::present);
    if (rules.lobby && !(is_anyone_there && std::ranges::all_of(people, is_ready))) return;
    begin_game(world);
    siege.has_begun = true;
}

void run_siege(World& world, const PlayerInputs<Intent>& people, const Rules& rules, Siege& siege, const Time& time) {
    siege.clock += time.dt;
    if (rules.peaceful) return;
    if (rules.lobby && !siege.has_begun && siege.phase == Phase::respite) enter(siege, Phase::lobby);
    if (siege.phase == Phase::lobby) return wait_in_lobby(world, people, rules, siege);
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
    } else if (siege.clock >= assault_time(siege.wave) ||
               (siege.attackers <= stragglers && world.query<With<Warlord>>().count() == 0)) {
        end_wave(world, siege);
    }
}

}  // namespace

const Side& side_of(std::uint32_t wave) { return sides[(wave - 1) % std::size(sides)]; }

float fury_of(std::uint32_t wave) { return 1 + 0.08F * static_cast<float>(std::max(wave, full_wave) - full_wave); }

float assault_time(std::uint32_t wave) { return (wave % warlord_waves == 0 ? 2.0F : 1.0F) * longest_assault; }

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
    siege.has_begun = false;
    siege.score = 0;
    siege.offer_seed = siege.random.below(UINT32_MAX);
    enter(siege, rules.peaceful ? Phase::assault : Phase::respite);
    // The first respite is short.
    siege.clock = respite_time - 3;
}

void add_waves(App& app) { app.add_system("horde.waves", run_siege); }

}  // namespace horde
