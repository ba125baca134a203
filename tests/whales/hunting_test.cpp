#include <shoal/ecs/snapshot.hpp>

#include <set>

#include "sea.hpp"
#include "whales/hints.hpp"

namespace whales {
namespace {

using namespace shoal;

TEST(Hunting, NetsBeatChasingAndATeamBeatsOneAlone) {
    if (support::sanitized) GTEST_SKIP() << "it takes half an hour of play";
    std::uint64_t in_the_deep = 0;
    const auto catch_of = [&](int bots, bool bubbles) {
        std::uint64_t caught = 0;
        for (std::uint64_t seed = 1; seed <= 5; ++seed) {
            Sea sea({.fish = 2000, .bots = bots, .bubbles = bubbles, .seed = seed});
            sea.play(7200);
            caught += sea.round().caught;
            in_the_deep += sea.round().caught - sea.round().caught_at_surface;
        }
        return caught;
    };
    const std::uint64_t team = catch_of(4, true);
    EXPECT_LT(in_the_deep, team / 5);
    const std::uint64_t chasers = catch_of(4, false);
    EXPECT_GT(chasers, 0U);
    EXPECT_GE(team, 3 * chasers);
    EXPECT_GT(team, 4 * catch_of(1, true));
}

/// A school in a whole ring of bubbles, and the player's whale under it, nose up.
class Netted : public testing::Test, public Sea {
protected:
    Netted() {
        sit_down();
        play(120);
        middle = swarm().center;
        // The whale blows the ring at once, by being put at each point of it in turn.
        for (int i = 0; i < 36; ++i) {
            const vec2 way = 7.0F * way_of(math::radians(10 * static_cast<float>(i)));
            place() = vec3(middle.x + way.x, -24, middle.z + way.y) - 2.0F * whale().heading();
            whale().since_puff = 1;
            hold({"space"}, 1);
        }
        place() = {middle.x + 30, -20, middle.z};
    }

    /// The distance from the school's middle that this share of the fish is within.
    float radius_of(float share) {
        std::vector<float> distances;
        world.query<Herring, const Position>().each(
            [&](const Position& at) { distances.push_back(glm::distance(at.value, swarm().center)); });
        std::ranges::sort(distances);
        return distances.at(static_cast<std::size_t>(share * static_cast<float>(distances.size() - 1)));
    }

    vec3 middle;
};

TEST_F(Netted, FishBallUpAndDoNotCrossTheCurtain) {
    const float at_ease = radius_of(0.9F);
    const auto from_axis = [&](Entity fish) {
        return glm::distance(chart(world.get<Position>(fish).value), chart(middle));
    };
    std::vector<Entity> inside;
    world.query<Herring>().each([&](Entity fish) {
        if (from_axis(fish) < 4) inside.push_back(fish);
    });
    ASSERT_GT(inside.size(), 250U);
    whale().yaw = math::pi / 2;
    play(270);
    EXPECT_EQ(enclosure(world, swarm().center), 1);
    EXPECT_LT(radius_of(0.9F), 0.8F * at_ease);
    EXPECT_LE(std::ranges::count_if(inside, [&](Entity fish) { return from_axis(fish) > 7; }), 2);
}

TEST_F(Netted, ALungeCatchesInNumbersOnlyAtTheSurface) {
    whale().yaw = math::pi / 2;
    play(150);
    Snapshot ringed;
    ASSERT_TRUE(ringed.capture(world));
    const auto catch_when = [&](float height) {
        ringed.restore(world);
        place() = {middle.x, -25, middle.z};
        whale().pitch = Whale::steepest;
        // The turn keeps the whale near the axis, as it cannot climb straight up.
        for (int tick = 0; tick < 600 && place().y < height; ++tick) hold({"w", "d"}, 1);
        hold({"w", "d", "left shift"}, 100);
        return round().caught;
    };
    const std::uint64_t too_early = catch_when(-24);
    const std::uint64_t pressed = catch_when(-17);
    EXPECT_GT(pressed, 125U);
    EXPECT_LT(too_early, pressed / 3);
}

TEST(Hunting, FishKeepToTheWaterAndNewSchoolsCome) {
    Sea sea({.bots = 3});
    const int ticks = support::sanitized ? 1500 : 3000;
    for (int tick = 0; tick < ticks; tick += 10) {
        sea.play(10);
        sea.world.query<Herring, const Position>().each([&](const Position& at) { ASSERT_LT(at.value.y, 0); });
    }
    EXPECT_GT(sea.round().caught, 250U);
    sea.world.singleton<Ocean>().bots = 0;
    sea.world.destroy(sea.world.query<With<Whale>>());
    sea.play(300);
    EXPECT_GE(sea.world.query<Herring>().count(), 250U);
    EXPECT_EQ(sea.round().score(), sea.round().caught);
}

/// The scripted player has only the keys, and does what the hint says while it steers by eye.
TEST(Hunting, APlayerWhoHeedsTheHintsFeedsWell) {
    if (support::sanitized) GTEST_SKIP() << "it takes minutes of play";
    Sea sea({.bots = 4});
    sea.sit_down();
    std::set<std::string_view> seen;
    for (int tick = 0; tick < 7200; tick += 6) {
        const std::string_view hint = hint_for(sea.world, sea.whale(), sea.place(), &sea.swarm());
        seen.insert(hint);
        const auto says = [&](std::string_view word) { return hint.find(word) != std::string_view::npos; };
        const vec3 way = sea.swarm().center - sea.place();
        const bool rising = says("Turn in") || says("Rise") || says("Lunge");
        const float aside = rising ? 0 : math::pi / 2 - math::atan((glm::length(chart(way)) - 7) / 4);
        const float error = wrapped(sea.whale().yaw - bearing(chart(way)) - aside);
        std::vector<std::string_view> keys;
        if (std::abs(error) > 0.1F) keys.emplace_back(error > 0 ? "d" : "a");
        if (says("(W)") || says("Lunge")) keys.emplace_back("w");
        if (says("(S)") && way.y < 9) keys.emplace_back("s");
        if (says("Space")) keys.emplace_back("space");
        if (says("Shift")) keys.emplace_back("left shift");
        sea.hold(keys, 6);
    }
    EXPECT_GE(seen.size(), 7U);
    EXPECT_GT(sea.round().scores[0], 400U);
}

}  // namespace
}  // namespace whales
