#include <shoal/app.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Presses {
    int count = 0;
};
SHOAL_REFLECT(Presses, count);

struct KeyDown {
    static constexpr bool shoal_transient = true;
};

TEST(Input, EachPressReachesExactlyOneTickHoweverManyAFrameHas) {
    App app({.threads = 1});
    app.add_input<Presses>([reader = std::make_unique<EventReader<KeyDown>>(app.world())](World& /*world*/) {
        return Presses{static_cast<int>(reader->read().size())};
    });
    app.add_system("keys", [](EventWriter<KeyDown>& keys) { keys.send({}); }).in(groups::initialization);
    std::vector<int> seen;
    app.add_system("play", [&](const Presses& presses) { seen.push_back(presses.count); });
    for (const double ticks : {0.0, 0.0, 3.0, 1.0}) app.frame(ticks / 60);
    EXPECT_EQ(seen, (std::vector{3, 0, 0, 1}));

    app.set_paused(true);
    app.frame(1);
    app.tick();
    app.set_paused(false);
    app.frame(0);
    EXPECT_EQ(seen, (std::vector{3, 0, 0, 1, 1}));
    EXPECT_CHECK(app.add_input<Presses>([](World&) { return Presses{}; }), "has a source already");
}

TEST(Input, ARewindNeitherRepeatsAPressNorLosesOne) {
    App app({.threads = 1});
    EventReader<KeyDown> reader(app.world());
    app.add_input<Presses>([&](World& /*world*/) { return Presses{static_cast<int>(reader.read().size())}; });
    auto& rewinder = app.observe<Rewinder>();
    for (const int presses : {2, 0, 1}) {
        for (int i = 0; i < presses; ++i) send_event(app.world(), KeyDown{});
        rewinder.go_to(0);
        app.tick();
        EXPECT_EQ(app.world().singleton<Presses>().count, presses);
    }
}

TEST(Settings, ChangeTogetherOrNotAtAll) {
    Settings settings;
    int low = 1;
    int high = 2;
    bool flag = false;
    std::string text;
    settings.add("a.low", low, 0, 9, "");
    settings.add("a.high", high, 0, 9, "");
    settings.add("a.flag", flag, "");
    settings.add("a.text", text, "");
    settings.add_rule([&] { return low <= high ? Status() : Error{"crossed"}; });
    std::vector<std::string> changed;
    settings.on_change([&](const Settings::Entry& entry) { changed.push_back(entry.name); });

    using List = std::vector<Assignment>;
    EXPECT_ERROR(settings.set(List{{"a.text", "x"}, {"a.low", "5"}}), "crossed");
    EXPECT_ERROR(settings.set(List{{"a.low", "0"}, {"a.flag", "yes"}}), "a.flag must be true or false");
    EXPECT_TRUE(settings.try_out(List{{"a.low", "0"}}, [&] { EXPECT_EQ(low, 0); }));
    EXPECT_EQ(std::tuple(low, text, changed.size()), std::tuple(1, "", 0U));

    EXPECT_TRUE(
        settings.set(List{{"A.Low", "5"}, {"a.high", "2"}, {"a.flag", "TRUE"}, {"a.text", " {}%s "}, {"a.high", "6"}}));
    EXPECT_TRUE(settings.set("a.low", "5"));
    EXPECT_EQ(settings.values(), (List{{"a.low", "5"}, {"a.high", "6"}, {"a.flag", "true"}, {"a.text", " {}%s "}}));
    EXPECT_EQ(changed, (std::vector<std::string>{"a.low", "a.flag", "a.text", "a.high"}));
}

TEST(Rewinder, ForgetsWhatIsOlderThanItsSeconds) {
    App app({.threads = 1});
    auto& rewinder = app.observe<Rewinder>(RewindOptions{.seconds = 0.51, .cost = 1e12});
    for (int tick = 0; tick < 100; ++tick) app.tick();
    EXPECT_EQ(std::pair(rewinder.oldest(), rewinder.newest()), std::pair(70UL, 100UL));
    rewinder.go_to(0);
    EXPECT_EQ(app.world().singleton<Time>().tick, 70U);

    // After a jump, the ticks before it belong to another course.
    app.world().singleton<Time>().tick = 90;
    app.tick();
    EXPECT_EQ(std::pair(rewinder.oldest(), rewinder.newest()), std::pair(90UL, 91UL));
}

TEST(Rewinder, TurnsBackASettingThatLiesOutsideTheWorld) {
    App app({.threads = 1});
    int step = 1;
    app.settings().add("a.step", step, 0, 9, "");
    const Presses& total = app.world().set_singleton(Presses{});
    app.add_system("add", [&](Presses& sum) { sum.count += step; });
    auto& rewinder = app.observe<Rewinder>(RewindOptions{.cost = 1e-12});
    for (int tick = 0; tick < 20; ++tick) {
        ASSERT_TRUE(app.settings().set("a.step", tick < 10 ? "1" : "5"));
        app.tick();
    }
    rewinder.go_to(7);
    EXPECT_EQ(std::pair(total.count, step), std::pair(7, 1));
    rewinder.go_to(12);
    EXPECT_EQ(std::pair(total.count, step), std::pair(20, 5));
}

TEST(Rewinder, PresentationDoesNotHearTheTicksThatAreSimulatedAgain) {
    App app({.threads = 1});
    std::size_t heard = 0;
    app.add_system("ring", [](EventWriter<Presses>& rings) { rings.send({}); });
    app.add_system("hear", [&](EventReader<Presses>& rings) { heard += rings.read().size(); }).in(groups::presentation);
    auto& rewinder = app.observe<Rewinder>(RewindOptions{.cost = 1e-12});
    for (int frame = 0; frame < 20; ++frame) app.frame(1.0 / 60);
    rewinder.go_to(15);
    app.frame(1.0 / 60);
    EXPECT_EQ(heard, 21U);
}

TEST(Rewinder, NoticesARestoredSnapshotAndSoDoesTheTickRate) {
    App slow({.threads = 1, .tick_rate = 50});
    slow.world().set_singleton(Presses{4});
    slow.tick();
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(slow.world()));

    App app({.threads = 1});
    auto& rewinder = app.observe<Rewinder>(RewindOptions{.cost = 1e-12});
    app.tick();
    snapshot.restore(app.world());
    app.tick();
    app.tick();
    rewinder.go_to(2);
    EXPECT_EQ(app.world().state_hash(), (slow.tick(), slow.world().state_hash()));
    EXPECT_EQ(app.settings().values(), slow.settings().values());
}

TEST(Rewinder, SaysWhyItHasNoHistory) {
    App app({.threads = 1});
    auto& rewinder = app.observe<Rewinder>();
    app.tick();
    app.world().spawn(std::make_unique<int>());
    app.note_edit();
    app.tick();
    EXPECT_ERROR(rewinder.status(), "unique_ptr");
    rewinder.go_to(0);
    EXPECT_EQ(app.world().singleton<Time>().tick, 2U);
}

}  // namespace
