#include <shoal/hexworld.hpp>

#include "gym/episodes.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace episodes;

struct Bid {
    int amount = 0;
};
SHOAL_REFLECT(Bid, amount);

struct Purses {
    int bonus = 0;
    std::array<int, 3> coins{};
};
SHOAL_REFLECT(Purses, bonus, coins);

struct Seen {
    std::uint64_t tick = 0;
    std::uint64_t seed = 0;
    int coins = 0;
};
SHOAL_REFLECT(Seen, tick, seed, coins);

/// In each tick, every player gains their bid and the bonus. The game's own source of input bids 1,000.
Game auction(bool has_seats) {
    const auto build = [has_seats](App& app) {
        app.settings().add("bonus", app.world().set_singleton(Purses()).bonus, 0, 9, "for each tick");
        if (has_seats) {
            add_player_input(app, 3, [](World& /*world*/, const PlayerControls& /*controls*/) { return Bid{1000}; });
            app.add_system("pay", [](const PlayerInputs<Bid>& players, Purses& purses) {
                for (const PlayerInput<Bid>& player : players)
                    purses.coins.at(player.id) += player.input.amount + purses.bonus;
            });
        } else {
            app.add_input<Bid>([](World& /*world*/) { return Bid{1000}; });
            app.add_system("pay", [](const Bid& bid, Purses& purses) { purses.coins[0] += bid.amount + purses.bonus; });
        }
    };
    return {.name = "auction", .build = build};
}

/// A player is done with 10 coins.
GameTask<Seen, Bid> bidding() {
    static constexpr auto coins = [](const World& world, int agent) {
        return world.singleton<Purses>().coins.at(agent);
    };
    return {.ticks_per_step = 3,
            .observe =
                [](const World& world, int agent) {
                    return Seen{world.singleton<Time>().tick, world.singleton<Seed>().value, coins(world, agent)};
                },
            .score = coins,
            .is_over = [](const World& world, int agent) { return coins(world, agent) >= 10; },
            .action_ranges = {{"amount", 0, 9}}};
}

class GameTasks : public testing::Test {
protected:
    template <class Task>
    VectorEnvironment start(const Game& game, const Task& task) {
        VectorEnvironment made = *VectorEnvironment::create(jobs, share(make_environment(game, task)));
        made.reset(41).require();
        return made;
    }
    static std::vector<float> step(VectorEnvironment& environment, const std::vector<Bid>& bids) {
        environment.step(std::span(bids)).require();
        return {environment.rewards().begin(), environment.rewards().end()};
    }

    JobSystem jobs{{.threads = 1}};
};

TEST_F(GameTasks, AnActionIsHeldAsTheInputUntilTheEpisodeIsOver) {
    GameTask<Seen, Bid> task = bidding();
    task.settings = {{"bonus", "1"}};
    task.reward = [](const World& /*world*/, int /*agent*/) { return -0.25; };
    VectorEnvironment game = start(auction(false), task);
    EXPECT_EQ(game.observations<Seen>()[0].seed, 41);
    EXPECT_EQ(step(game, {{1}}), std::vector{5.25F});
    EXPECT_EQ(step(game, {{4}}), std::vector{4.75F});
    EXPECT_EQ(game.terminated()[0], 1);
    EXPECT_EQ(game.observations<Seen>()[0].tick, 4);
    step(game, {{4}});
    EXPECT_EQ(game.observations<Seen>()[0].coins, 0);
    EXPECT_NE(game.observations<Seen>()[0].seed, 41);
    EXPECT_FLOAT_EQ(static_cast<float>(game.type()->step_seconds), 0.05F);
}

TEST_F(GameTasks, AgentsTakeTheSeatsAndOneThatHasFinishedIdles) {
    GameTask<Seen, Bid> task = bidding();
    task.agents = 2;
    VectorEnvironment game = start(auction(true), task);
    EXPECT_EQ(step(game, {{6}, {1}}), std::vector({12.0F, 3.0F}));
    EXPECT_EQ(step(game, {{6}, {2}}), std::vector({0.0F, 6.0F}));
    EXPECT_EQ(game.observations<Seen>()[0].coins, 12);
    EXPECT_EQ(game.terminated()[1], 0);
}

TEST_F(GameTasks, AWrongTaskIsRefused) {
    const auto changed = [](auto change) {
        GameTask<Seen, Bid> task = bidding();
        change(task);
        return task;
    };
    EXPECT_ERROR(make_environment(auction(false), changed([](auto& task) { task.agents = 2; })), "add_player_input");
    EXPECT_ERROR(make_environment(auction(true), changed([](auto& task) { task.agents = 4; })), "3 seats");
    EXPECT_ERROR(make_environment(Game(), bidding()), "Bid is no input of the game");
    EXPECT_ERROR(make_environment(auction(true), changed([](auto& task) { task.score = {}; })), "`score` or `reward`");
    EXPECT_ERROR(make_environment(auction(true), changed([](auto& task) { task.ticks_per_step = 0; })), "not 0");
    EXPECT_ERROR(make_environment(auction(true), changed([](auto& task) { task.settings = {{"bonu", "1"}}; })),
                 "'bonus'");
}

TEST_F(GameTasks, ACatalogTakesOptionsWithinTheTasksLimits) {
    GameTask<Seen, Bid> task = bidding();
    task.agents = 2;
    task.max_agents = 3;
    const Catalog catalog = Catalog().add("Auction-v0", auction(true), task);
    const Catalog::Entry& entry = catalog.environments.at(0);
    EXPECT_FALSE(entry.allows_one_agent);
    EXPECT_EQ(entry.make({.options = {{"agents", "3"}}})->agents, 3);
    EXPECT_EQ(entry.make({.options = {{"max_steps", "7"}}})->max_steps, 7);
    EXPECT_ERROR(entry.make({.options = {{"agents", "1"}}}), "from 2 to 3");
    EXPECT_ERROR(entry.make({.settings = {{"bonus", "10"}}}), "from 0 to 9");
}

/// Each tick raises a pillar in a world of blocks, whose land follows from the seed.
Game mason(const std::string& path) {
    const auto start = [path](App& app) -> Status {
        Result<HexWorld> blocks = HexWorld::open(app.world().jobs(), {.path = path,
                                                                      .seed = app.world().singleton<Seed>().value,
                                                                      .grid = {{1, 1}},
                                                                      .generator = AgentTask::find_water().generator});
        if (!blocks) return blocks.error();
        app.add_plugin(HexWorldPlugin{*std::move(blocks)});
        app.add_system("build", [](HexWorld& world, const Bid& bid, const Time& time) {
            world.set({bid.amount, 5 + time.tick, 0}, Block::of(BlockKind::brick));
        });
        return {};
    };
    Game game = auction(false);
    game.start = start;
    return game;
}

TEST_F(GameTasks, StateOutsideTheWorldGoesWithASnapshot) {
    GameTask<Seen, Bid> task = bidding();
    task.is_over = {};
    VectorEnvironment games = *VectorEnvironment::create(jobs, share(make_environment(mason(""), task)), {.worlds = 2});
    games.reset(1).require();
    play(games, 0, 3);
    const VectorEnvironment::Snapshot snapshot = *games.snapshot(0);
    const std::uint64_t future = play(games, 0, 2);
    games.restore(std::vector<std::size_t>{0, 1}, std::vector(2, snapshot)).require();
    EXPECT_EQ(games.world(0).state_hash(), games.world(1).state_hash());
    EXPECT_EQ(play(games, 1, 2), future);
}

TEST_F(GameTasks, AnEnvironmentLeavesNoFile) {
    const support::TempFolder folder;
    {
        VectorEnvironment game = start(mason(folder.path("land.world")), bidding());
        step(game, {{1}});
    }
    EXPECT_EQ(folder.file_count(), 0);
}

}  // namespace
