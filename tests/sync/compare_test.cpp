#include <shoal/scene/compare.hpp>

#include <shoal/ecs/untyped.hpp>

#include <gtest/gtest.h>

#include <bit>
#include <memory>

#include "scene/ties.hpp"
#include "support/temp_folder.hpp"

namespace compared {

using namespace shoal;
using namespace game;

struct Glow {
    static constexpr bool shoal_transient = true;
    int level = 0;
};

/// No save can hold this, since the elements of its list have no default value.
struct Stamp {
    explicit Stamp(int value) : number(value) {}
    int number;
};
SHOAL_REFLECT(Stamp, number);

struct Album {
    std::vector<Stamp> stamps;
};
SHOAL_REFLECT(Album, stamps);

/// Two equal worlds with the entities 1:1, 2:1 and 3:1, of which a test changes `a`.
class Compare : public testing::Test {
protected:
    Compare() {
        both([&](World& world) {
            world.spawn();
            for (Entity& each : e) each = world.spawn(Health{4}, Stunned{}, Team{"red"}, Banner{1});
            world.set_singleton(Storm{});
        });
    }

    template <class F>
    void both(const F& change) {
        change(a);
        change(b);
    }

    std::string text() {
        const std::optional<WorldDifference> found = first_difference(a, b);
        EXPECT_EQ(found.has_value(), a.state_hash() != b.state_hash());
        return found ? found->text : "";
    }

    World a;
    World b;
    std::array<Entity, 3> e;
};

TEST_F(Compare, NamesTheTypeTheEntityAndTheField) {
    EXPECT_EQ(text(), "");
    a.get<Health>(e[1]).points = a.get<Health>(e[2]).points = 3;
    const WorldDifference found = first_difference(a, b).value_or(WorldDifference{});
    EXPECT_EQ(found.type, "Health");
    EXPECT_EQ(found.entity, e[1]);
    EXPECT_EQ(found.text, "Health.points of entity 2:1 is 3, and not 4");
    EXPECT_EQ(found.count, 2U);
}

TEST_F(Compare, SpellsEachKindOfValue) {
    both([&](World& world) { world.add(e[0], Diary{"a", {1, 2}, {Diary{"b"}}}); });
    a.get<Diary>(e[0]).volumes[0].title = "日記";
    EXPECT_EQ(text(), "Diary.volumes[0].title of entity 1:1 is \"日記\", and not \"b\"");
    a.get<Diary>(e[0]).days[1] = -2;
    EXPECT_EQ(text(), "Diary.days[1] of entity 1:1 is -2, and not 2");
    a.get<Diary>(e[0]).days.push_back(0);
    EXPECT_EQ(text(), "Diary.days of entity 1:1 has a length of 3, and not 2");
    a.get<Health>(e[0]).mood = Mood::angry;
    EXPECT_EQ(text(), "Health.mood of entity 1:1 is angry, and not calm");
    a.singleton<Storm>().strength = 0.5F;
    EXPECT_EQ(text(), "Storm.strength is 0.5, and not 1");
    a.set_enabled<Stunned>(e[2], false);
    EXPECT_EQ(text(), "Stunned of entity 3:1 is off, and not on");
}

TEST_F(Compare, TakesAllNansAsEqualButNotBothZeros) {
    a.singleton<Storm>().strength = std::bit_cast<float>(0x7fc00001U);
    b.singleton<Storm>().strength = std::bit_cast<float>(0xffc00000U);
    EXPECT_EQ(text(), "");
    a.singleton<Storm>().strength = -0.0F;
    b.singleton<Storm>().strength = 0;
    EXPECT_EQ(text(), "Storm.strength is -0, and not 0");
}

TEST_F(Compare, PutsCausesBeforeEffects) {
    both([&](World& world) { world.add(e[0], Position{}); });
    a.get<Position>(e[0]).value.y = 2;
    EXPECT_EQ(text(), "Position.value[1] of entity 1:1 is 2, and not 0");
    for (const Entity each : e) a.get<Health>(each).luck = 1;
    EXPECT_EQ(text(), "Health.luck of entity 1:1 is 1, and not 0.5");
    b.add(e[2], Ablaze{});
    EXPECT_EQ(text(), "Ablaze of entity 3:1 is missing");
    b.destroy(e[1]);
    EXPECT_EQ(text(), "entity 2:1 (Banner, Health, Stunned, Team) is extra");
    a.set_singleton(Time{.tick = 5});
    b.set_singleton(Time{.tick = 6});
    EXPECT_EQ(text(), "Time.tick is 5, and not 6");
}

TEST_F(Compare, SeesPairsAndOnlyThatOrderOfThemWhichIsState) {
    a.relate(e[0], Admires{}, e[1]);
    EXPECT_EQ(text(), "Admires from entity 1:1 to entity 2:1 is extra");
    both([&](World& world) { world.relate(e[1], Admires{}, e[2]); });
    b.relate(e[0], Admires{}, e[1]);
    EXPECT_EQ(text(), "");
    both([&](World& world) { world.relate(e[0], Admires{}, e[2]); });
    untyped::move_to_back(a, e[1], type_info<Admires>, e[2]);
    EXPECT_EQ(text(),
              "among the sources of Admires of entity 3:1, entity 1:1 comes before entity 2:1, and not after it");
    a.relate(e[0], Trades{1}, e[1]);
    b.relate(e[1], Trades{2}, e[0]);
    EXPECT_EQ(text(), "Trades.price from entity 1:1 to entity 2:1 is 1, and not 2");
}

TEST_F(Compare, NamesATransientComponentOnlyWhereItChangesTheOrder) {
    for (const Entity each : e) a.add(each, Glow{});
    both([&](World& world) { world.add(e[0], Banner{1}); });
    EXPECT_EQ(text(), "");
    for (const Entity each : e) b.add(each, Glow{7});
    a.remove<Glow>(e[2]);
    both([&](World& world) { world.add(e[2], Banner{1}); });
    EXPECT_EQ(text(), "compared::Glow of entity 3:1 is missing");
}

TEST_F(Compare, SeesTheOrderOfEntitiesAndOfFreeIds) {
    for (int i = 0; i < 2; ++i) both([](World& world) { world.spawn(); });
    a.destroy({4, 1});
    both([&](World& world) { world.destroy({5, 1}); });
    b.destroy({4, 1});
    EXPECT_EQ(text(), "free id number 1 is that of entity 5:2, and not of entity 4:2");
    a.add<Hungry>(e[0]);
    a.remove<Hungry>(e[0]);
    EXPECT_EQ(text(),
              "in the order of queries, entity 3:1 (Banner, Health, Stunned, Team) comes before entity 1:1, and not "
              "after it");
}

TEST_F(Compare, NeedsNoSaveableWorld) {
    both([&](World& world) {
        world.add(e[0], Album{{Stamp(1)}});
        world.set_singleton(std::make_unique<int>(1));
    });
    ASSERT_FALSE(check_saveable(a));
    EXPECT_EQ(text(), "");
    a.get<Album>(e[0]).stamps[0].number = 2;
    EXPECT_EQ(text(), "Album.stamps[0].number of entity 1:1 is 2, and not 1");
}

TEST(CompareGames, AgreesWithTheStateHashAndWithSavesAfterAnyChange) {
    const support::TempFolder folder;
    App app({.threads = 1});
    build(app, 4);
    add_ties(app);
    Random random(9);
    int different = 0;
    for (int round = 0; round < 120; ++round) {
        app.tick();
        Snapshot snapshot;
        ASSERT_TRUE(snapshot.capture(app.world()));
        World a;
        World b;
        snapshot.restore(a);
        snapshot.restore(b);
        ASSERT_FALSE(first_difference(a, app.world()));
        const std::vector<Entity> all = a.query<>().entities();
        const auto count = static_cast<std::uint32_t>(all.size());
        const Entity entity = all[random.below(count)];
        act(a, random, entity, all[random.below(count)]);
        const std::optional<WorldDifference> found = first_difference(a, b);
        ASSERT_EQ(found.has_value(), a.state_hash() != b.state_hash()) << round;
        different += found ? 1 : 0;
        if (round % 4 != 0) continue;

        ASSERT_TRUE(save_world(a, folder.path("a.save")));
        ASSERT_TRUE(save_world(b, folder.path("b.save")));
        const Result<std::vector<WorldDifference>> stored = compare_saves(folder.path("a.save"), folder.path("b.save"));
        ASSERT_TRUE(stored);
        EXPECT_EQ(stored->empty() ? "" : stored->front().text, found ? found->text : "");
    }
    EXPECT_GT(different, 80);
}

TEST(CompareGames, SavesAlsoDifferInUnreadEventsAndSwitches) {
    const support::TempFolder folder;
    App app({.threads = 1});
    add_systems(app);
    ASSERT_TRUE(save_world(app.world(), folder.path("b.save")));
    send_event(app.world(), Shout{});
    app.schedule().set_enabled("starve", false);
    ASSERT_TRUE(save_world(app.world(), folder.path("a.save")));
    const Result<std::vector<WorldDifference>> found = compare_saves(folder.path("a.save"), folder.path("b.save"));
    ASSERT_TRUE(found);
    ASSERT_EQ(found->size(), 2U);
    EXPECT_EQ((*found)[0].text, "the system 'starve' is switched off, and not on");
    EXPECT_EQ((*found)[1].text, "Shout of an unread event is extra");
    EXPECT_FALSE(compare_saves(folder.path("a.save"), folder.path("none.save")));
}

}  // namespace compared
