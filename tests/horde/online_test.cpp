#include <shoal/scene.hpp>

#include <cstdlib>

#include "horde/match.hpp"
#include "rollback/session.hpp"
#include "support/temp_folder.hpp"

namespace horde {
namespace {

using session::Machine;

/// The release check asks for ten minutes of the whole horde, by this variable.
bool is_long() { return std::getenv("SHOAL_LONG_SESSION") != nullptr; }

void build(App& app) {
    app.add_plugin(Plugin{});
    app.world().singleton<Rules>() = {.enemies = is_long() ? 2000 : 150, .wave = is_long() ? 1 : 7};
    start(app).require();
}

TEST(HordeOnline, FourPlayersAndFourSpectatorsAgreeThroughLateJoinsAndKills) {
    const support::TempFolder folder;
    session::Session game(build);
    auto& recorder = game.server.app.observe<Recorder>();
    const std::vector<SimdTarget> targets = SimdTarget::available();
    std::array<Machine*, 8> peers = {};
    std::uint64_t verified = 0;
    std::uint64_t rollbacks = 0;
    const auto take_stock = [&](Machine& peer) {
        EXPECT_TRUE(peer.is_playing()) << peer.client().reason();
        EXPECT_EQ(peer.status().desyncs, 0U) << peer.status().last_desync;
        verified += peer.status().verified_ticks;
        rollbacks += peer.stats().corrections;
    };
    // Each start of a peer has the next SIMD target, and one of three thread counts.
    const auto launch = [&](std::size_t number) {
        const SimdTarget target = targets[game.calls % targets.size()];
        peers[number] = &game.call({.link = session::bad_link,
                                    .client = {.identity = std::to_string(number), .spectator = number >= max_players},
                                    .before = [target](App& app) { app.world().set_singleton(target); },
                                    .threads = 1 + game.calls % 3});
    };

    const int ticks = is_long() ? 36'000 : 1200;
    for (std::size_t number = 0; number < peers.size(); ++number) {
        launch(number);
        game.play(30);
    }
    for (std::size_t victim = 1; static_cast<int>(game.server.tick()) + 600 < ticks;
         victim = (victim + 5) % peers.size()) {
        game.play(is_long() ? 500 : 150);
        take_stock(*peers[victim]);
        peers[victim]->world.set_singleton(LinkConditions{.loss = 1});
        game.play(1);
        game.remove(*peers[victim]);
        game.play(victim % 2 == 0 && is_long() ? 400 : 30);
        launch(victim);
    }
    game.play(std::max(ticks - static_cast<int>(game.server.tick()), 400) - 120);
    game.expect_same_world(*peers[1]);
    for (Machine* const peer : peers) take_stock(*peer);
    EXPECT_GT(verified, 6U * ticks);
    EXPECT_GT(rollbacks, ticks / 4U);
    EXPECT_GT(game.server.world.singleton<Siege>().kills, 50U);
    EXPECT_EQ(game.server.status().desyncs, 0U);
    std::printf("%d starts, %zu hashes agreed, %zu rollbacks\n", game.calls, std::size_t{verified},
                std::size_t{rollbacks});

    ASSERT_TRUE(recorder.write(folder.path("session.replay")));
    Machine again(build, {.threads = 2});
    const auto& replay = again.app.observe<Replay>(*Recording::read(folder.path("session.replay")));
    while (!replay.finished()) again.app.tick();
    EXPECT_TRUE(replay.status()) << replay.status().error().message;
    EXPECT_EQ(again.world.state_hash(), game.server.world.state_hash());
}

TEST(HordeOnline, APersonInASeatWithoutAPlayerGetsOne) {
    Drill drill({0, 0, 0});
    drill.world.singleton<LocalPlayers>().count = 3;
    drill.run(0.1F);
    EXPECT_EQ(drill.count<Player>(), 3U);
}

}  // namespace
}  // namespace horde
