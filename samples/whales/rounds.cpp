#include <shoal/flock.hpp>

#include <algorithm>

#include "whales/seabed.hpp"
#include "whales/systems.hpp"

namespace whales {
namespace {

using namespace shoal;

/// The seconds for which the results stay: at least, and when no player is present.
constexpr double shortest_results = 1;
constexpr double unattended_results = 5;

void begin(World& world, Stage stage) {
    Round& round = world.singleton<Round>();
    round.stage = stage;
    round.seconds = 0;
    round.number += stage == Stage::playing ? 1 : 0;
    round.scores = {};
    round.random = Random(world.singleton<const Seed>().value, round.number);
    world.set_singleton(Hunts{});
    world.destroy(world.query<AnyOf<Whale, Herring, Puff, Splash, Seabed>>());
    spawn_schools(world);
    spawn_seabed(world, round.extent);
}

void change_stage(World& world) {
    const auto& players = world.singleton<const Players>().places;
    const bool attended = std::ranges::any_of(players, &Player::present);
    const bool asked = std::ranges::any_of(players, [](const Player& one) { return one.present && one.start; });
    Round& round = world.singleton<Round>();
    switch (round.stage) {
        case Stage::playing:
            if (round.seconds < world.singleton<const Ocean>().seconds) break;
            round.stage = Stage::results;
            round.seconds = 0;
            round.best = std::max(round.best, round.score());
            break;
        case Stage::title:
            if (asked || !attended) begin(world, Stage::playing);
            break;
        case Stage::results:
            if (attended ? asked && round.seconds > shortest_results : round.seconds > unattended_results)
                begin(world, Stage::playing);
            break;
        default: begin(world, attended ? Stage::title : Stage::playing);
    }
    round.seconds += double{world.singleton<const Time>().dt};
}

/// Clamps a helm and replaces NaN, since an input may come from a file or the network.
Helm within_bounds(Helm helm) {
    for (float* value : {&helm.steer.x, &helm.steer.y, &helm.pace})
        *value = std::isnan(*value) ? 0 : std::clamp(*value, -1.0F, 1.0F);
    return helm;
}

/// Gives each player the whale of their place, and bots the first free places. Between rounds, bots steer every whale.
/// No whale leaves in the middle of a round: the computer stands in for a player who has gone.
void assign_whales(World& world) {
    const auto& players = world.singleton<const Players>();
    const bool playing = world.singleton<const Round>().stage == Stage::playing;
    std::array<Entity, max_whales> pod;
    world.query<const Whale>().each([&](Entity entity, const Whale& whale) { pod.at(whale.place) = entity; });

    auto bots = world.singleton<const Ocean>().bots - std::ranges::count_if(players.places, &Player::present);
    for (int place = 0; place < max_whales; ++place) {
        const Player player = players.at(place);
        if (!player.present && bots-- <= 0 && !pod[place]) continue;
        auto& whale = world.get<Whale>(pod[place] ? pod[place] : spawn_whale(world, place));
        whale.played = player.present && playing;
        whale.helm = within_bounds(player.helm);
    }
}

}  // namespace

void add_rounds(App& app) {
    app.add_system("whales.stage", change_stage);
    app.add_system("whales.muster", assign_whales);
}

}  // namespace whales
