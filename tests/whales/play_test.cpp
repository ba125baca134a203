#include "sea.hpp"
#include "support/temp_folder.hpp"
#include "whales/seabed.hpp"

namespace whales {
namespace {

using namespace shoal;

TEST(Play, KeysMouseAndPadSteerAlike) {
    const auto course_after = [](std::string_view right, std::string_view up, float amount) {
        Sea sea({.fish = 0});
        sea.sit_down();
        sea.place().y = -20;
        sea.input().feed(right, amount);
        sea.input().feed(up, amount);
        sea.play(60);
        return vec2(sea.whale().yaw, sea.whale().pitch);
    };
    const vec2 by_keys = course_after("d", "w", 1);
    EXPECT_LT(by_keys.x, -Whale::turn_rate);
    EXPECT_GT(by_keys.y, 1);
    EXPECT_EQ(course_after("pad left x", "pad left y", 1), by_keys);
    EXPECT_EQ(course_after("mouse x", "mouse y", 500), by_keys);
}

TEST(Play, BubblesCostBreathAndTheSurfaceRestoresIt) {
    Sea sea({.fish = 0});
    sea.sit_down();
    sea.hold({"space", "d"}, 300);
    EXPECT_NEAR(sea.whale().breath, 0.67F, 0.01F);
    EXPECT_GE(sea.world.query<const Puff>().count(), 15U);
    sea.hold({"space", "d"}, 900);
    EXPECT_EQ(sea.whale().breath, 0);
    EXPECT_TRUE(sea.world.query<const Puff>().empty());
    sea.hold({"left shift"}, 1);
    EXPECT_FALSE(sea.whale().lunging());
    sea.hold({"w"}, 400);
    EXPECT_EQ(sea.whale().breath, 1);
    EXPECT_LT(sea.place().y, 0);
}

TEST(Play, TheBedAndOtherWhalesAreSolid) {
    Sea sea({.fish = 0});
    sea.sit_down();
    for (int tick = 0; tick < 600; ++tick) {
        sea.hold({"s", "left shift"}, 1);
        ASSERT_GT(sea.place().y, bed_height(chart(sea.place())) + Whale::girth / 2);
    }
    EXPECT_LT(sea.place().y, highest_bed + 8);

    sea.world.singleton<Ocean>().bots = 2;
    sea.play(1);
    const Entity other = sea.at_place(1);
    sea.place() = sea.world.get<Position>(other).value + vec3(0.5F, 0, 0);
    sea.whale().yaw = sea.whale().pitch = 0;
    sea.play(45);
    EXPECT_GT(glm::distance(sea.place(), sea.world.get<Position>(other).value), 1.9F * Whale::girth);
}

TEST(Play, AWhaleCannotSwimAway) {
    Sea sea({.fish = 0});
    sea.sit_down();
    sea.hold({"e"}, 1500);
    EXPECT_LT(glm::length(chart(sea.place())), sea.round().extent + 35);
}

TEST(Rounds, GoFromTheTitleToTheResultsAndOn) {
    Sea sea({.fish = 100, .bots = 3, .seconds = 2});
    sea.world.singleton<LocalPlayer>().is_human = true;
    sea.play(30);
    EXPECT_EQ(sea.round().stage, Stage::title);
    EXPECT_FALSE(sea.whale().played);
    sea.hold({"enter"}, 1);
    EXPECT_TRUE(sea.whale().played);
    EXPECT_EQ(sea.world.query<const Whale>().count(), 3U);
    sea.round().scores[1] = 7;
    sea.play(122);
    EXPECT_EQ(sea.round().stage, Stage::results);
    sea.hold({"enter"}, 1);
    sea.play(400);
    EXPECT_EQ(sea.round().stage, Stage::results);
    sea.hold({"enter"}, 1);
    EXPECT_EQ(std::tuple(sea.round().number, sea.round().score(), sea.round().best), std::tuple(2U, 0U, 7U));
    EXPECT_EQ(sea.world.query<Herring>().count(), 100U);

    sea.world.singleton<LocalPlayer>().is_human = false;
    sea.play(450);
    EXPECT_FALSE(sea.whale().played);
    EXPECT_EQ(sea.round().number, 3U);
}

TEST(Rounds, APlayerTakesAnyPlaceAndTheComputerStandsIn) {
    Sea sea({.fish = 0, .bots = 2});
    sea.play(1);
    sea.world.singleton<LocalPlayer>().is_human = true;
    sea.world.singleton<shoal::LocalPlayers>().first = 5;
    sea.play(1);
    EXPECT_TRUE(sea.world.get<Whale>(sea.at_place(5)).played);
    const Entity own = sea.at_place(5);
    sea.world.singleton<LocalPlayer>().is_human = false;
    sea.play(1);
    EXPECT_FALSE(sea.world.get<Whale>(own).played);
    EXPECT_EQ(sea.world.query<const Whale>().count(), 3U);
}

TEST(Rounds, KeepTheirSchoolsAndTakeAnyInput) {
    Sea sea({.fish = 1200, .bots = 1, .seconds = 1});
    sea.play(1);
    const auto schools = [&] {
        std::vector<Entity> all;
        sea.world.query<With<Swarm>>().each([&](Entity school) { all.push_back(school); });
        return all;
    };
    const std::vector<Entity> first = schools();
    sea.world.singleton<Ocean>().fish = 600;
    sea.round().stage = Stage::title;
    sea.play(1);
    EXPECT_EQ(schools(), std::vector(first.begin(), first.begin() + 2));
    EXPECT_EQ(sea.world.query<Herring>().count(), 600U);

    const auto wild = [](Players& players) { players.seat(0, {.present = true, .helm = {{NAN, -9}, 100}}); };
    sea.app.add_system("wild", wild).first();
    sea.play(5);
    EXPECT_EQ(sea.whale().helm.steer, vec2(0, -1));
    EXPECT_EQ(sea.whale().helm.pace, 1);
}

TEST(Determinism, ARoundHasOneHashOnAnyThreadsAndTargetAndAcrossASave) {
    const support::TempFolder folder;
    SeaOptions options{.fish = 1100, .bots = 8, .seconds = support::sanitized ? 3 : 28};
    const int until_save = options.seconds * 35;
    const int the_rest = options.seconds * 25 + 5;
    Sea first(options);
    first.play(until_save);
    ASSERT_TRUE(save_world(first.world, folder.path("a.save")));
    first.play(the_rest);
    EXPECT_EQ(first.round().stage, Stage::results);
    EXPECT_TRUE(support::sanitized || first.round().caught > 100);

    for (const SimdTarget simd : SimdTarget::available()) {
        options.threads = options.threads % 3 + 2;
        options.simd = simd;
        Sea other(options);
        other.play(until_save + the_rest);
        EXPECT_EQ(other.world.state_hash(), first.world.state_hash()) << simd.name();
    }
    Sea loaded;
    const Result<LoadReport> report = load_world(loaded.world, folder.path("a.save"));
    ASSERT_TRUE(report) << report.error().message;
    loaded.play(the_rest);
    EXPECT_EQ(loaded.world.state_hash(), first.world.state_hash());
}

}  // namespace
}  // namespace whales
