#include "microworld/player.hpp"

#include <shoal/math.hpp>
#include <shoal/transform.hpp>

#include "microworld/microworld.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;
using microworld::Player;

/// Somebody at the keys, on a floor of brick in the sky, facing east.
class PlayedGame {
public:
    static constexpr int floor = 200;

    explicit PlayedGame(const std::string& path = "") {
        app.add_plugin(microworld::Plugin{});
        world.singleton<microworld::LocalState>() = {.path = path, .manned = true};
        world.singleton<microworld::Microworld>().view_radius = 1;
        world.singleton<microworld::Microworld>().agents = 0;
        world.singleton<FairySpeed>().steps = 0;
        SHOAL_REQUIRE(microworld::open(app), "cannot open the world");
        world.query<const Player>().each([&](Entity entity, const Player& /*player*/) { self_ = entity; });
        if (blocks().fingerprint() != 0) return;
        for (int i = 0; i < 30 * 5; ++i) put({i % 30 - 15, floor - 1, i / 30 - 2});
        feet() = blocks().grid().center({-4, floor + 3, 0});
        player().look.y = 0;
        wait(60);
    }

    HexWorld& blocks() { return world.singleton<HexWorld>(); }
    Player& player() { return world.get<Player>(self_); }
    vec3& feet() { return world.get<Position>(self_).value; }
    float east() { return blocks().grid().offset(vec3(0), feet()).x; }
    void put(ivec3 cell, BlockKind kind = BlockKind::brick) { blocks().set(cell, blocks().kinds().block(kind)); }
    void build_wall(int column, int height) {
        for (int i = 0; i < 5 * height; ++i) put({column, floor + i / 5, i % 5 - 2});
    }

    void wait(int ticks) {
        for (int i = 0; i < ticks; ++i) app.tick();
    }
    void hold(std::string_view key, int ticks = 1) {
        world.singleton<Input>().feed(key, 1);
        wait(ticks);
        world.singleton<Input>().feed(key, 0);
        wait(1);
    }

    App app{{.threads = 1}};
    World& world = app.world();

private:
    Entity self_;
};

TEST(MicroworldPlayer, FallsWalksOverTheSeamHopsUpAStepAndStopsAtAWall) {
    PlayedGame game;
    EXPECT_EQ(game.feet().y, PlayedGame::floor);
    for (int column = 2; column < 6; ++column) game.build_wall(column, 1);
    game.build_wall(6, 3);
    game.hold("w", 300);
    EXPECT_EQ(game.feet().y, PlayedGame::floor + 1);
    EXPECT_NEAR(game.east(), 5.5 * HexGrid::column_step - 0.4, 0.01);
}

TEST(MicroworldPlayer, JumpsFliesAndSwims) {
    PlayedGame game;
    game.hold("space", 18);
    EXPECT_NEAR(game.feet().y, PlayedGame::floor + 1.4, 0.1);
    game.hold("f");
    game.hold("space", 60);
    game.wait(120);
    EXPECT_NEAR(game.feet().y, PlayedGame::floor + 15.3, 1);

    for (int y = 0; y < 20; ++y) game.put({-4, PlayedGame::floor + y, 0}, BlockKind::water);
    game.hold("f");
    game.wait(60);
    EXPECT_GT(game.feet().y, PlayedGame::floor + 13);
}

TEST(MicroworldPlayer, DigsAndPlacesButNotIntoItselfOrBedrock) {
    PlayedGame game;
    game.build_wall(-1, 3);
    const auto ahead = [&](int column) { return game.blocks().block({column, PlayedGame::floor + 1, 0}).kind(); };
    game.hold("mouse left");
    EXPECT_EQ(ahead(-1), BlockKind::air);

    game.put({0, PlayedGame::floor + 1, 0}, BlockKind::bedrock);
    game.hold("mouse left");
    EXPECT_EQ(ahead(0), BlockKind::bedrock);
    game.hold("4");
    game.hold("mouse right", 120);
    for (const int column : {-1, -2, -3}) EXPECT_EQ(ahead(column), BlockKind::sand);
    EXPECT_EQ(ahead(-4), BlockKind::air);
}

TEST(MicroworldPlayer, ComesBackWhereItLeftOff) {
    const support::TempFolder folder;
    vec3 feet(0);
    {
        PlayedGame game(folder.path("world"));
        game.hold("f");
        game.hold("w", 20);
        feet = game.feet();
    }
    PlayedGame game(folder.path("world"));
    EXPECT_EQ(game.feet(), feet);
    EXPECT_TRUE(game.player().flying);
}

}  // namespace
