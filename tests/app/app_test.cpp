#include <shoal/app.hpp>

#include <cmath>

#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Logging {
    static void build(App& app) {
        app.world().set_singleton(std::string());
        app.add_system("begin", [](std::string& log) { log += "("; }).in(groups::initialization);
        app.add_system("tick", [](std::string& log, const Time& time) { log += std::to_string(time.tick); });
        app.add_system("end", [](std::string& log) { log += ")"; }).in(groups::presentation);
    }
};

TEST(App, RunsTheTicksThatHaveComeDue) {
    App app({.threads = 1, .tick_rate = 10});
    app.add_plugin(Logging{});
    for (const double seconds : {0.05, 0.05, 0.22, 0.0}) app.frame(seconds);
    EXPECT_EQ(app.world().singleton<std::string>(), "()(0)(12)()");
    EXPECT_NEAR(app.world().singleton<Frame>().overshoot, 0.2, 1e-6);
    EXPECT_EQ(app.world().singleton<Frame>().index, 4U);
    EXPECT_NEAR(app.world().singleton<Time>().elapsed(), 0.3, 1e-6);
}

TEST(App, CatchesUpOnlySoFarAndThenForgets) {
    App app({.threads = 1, .max_ticks_per_frame = 3});
    app.add_plugin(Logging{});
    for (const double seconds : {1e9, 0.0, 1.0 / 60}) app.frame(seconds);
    EXPECT_EQ(app.world().singleton<std::string>(), "(012)()(3)");
}

TEST(App, KeepsTimeAtAnyFrameRate) {
    for (const int frames : {30, 60, 75, 144, 1000}) {
        App app({.threads = 1});
        for (int frame = 0; frame < 10 * frames; ++frame) app.frame(1.0 / frames);
        EXPECT_EQ(app.world().singleton<Time>().tick, 600U) << frames;
    }
}

TEST(App, RunsUntilAskedToQuit) {
    JobSystem jobs({.threads = 2});
    App app({.jobs = &jobs, .tick_rate = 1000});
    int observed = 0;
    app.after_each_tick([&](double seconds) { observed += seconds > 0 ? 1 : 0; });
    app.add_system("quit", [](const Time& time, Quit& quit) { quit.requested = time.tick == 9; });
    app.run();
    EXPECT_EQ(app.world().singleton<Time>().tick, 10U);
    EXPECT_EQ(observed, 10);
    EXPECT_EQ(&app.world().jobs(), &jobs);
}

TEST(App, BuildsAPluginOnce) {
    struct Game {
        int level = 1;
        void build(App& app) const { app.add_plugin(Logging{}).world().set_singleton(level); }
    };
    App app({.threads = 1});
    app.add_plugin(Game{2}).add_plugin(Logging{});
    EXPECT_EQ(app.schedule().report().size(), 3U);
    EXPECT_CHECK(app.add_plugin(Game{3}), "Game", "twice");
    EXPECT_EQ(app.world().singleton<int>(), 2);
}

TEST(App, RefusesNonsense) {
    EXPECT_CHECK(App({.tick_rate = 0}), "tick_rate");
    EXPECT_CHECK(App({.max_ticks_per_frame = 0}), "max_ticks_per_frame");
    EXPECT_CHECK(App().frame(NAN), "nan");
}

class SettingsTest : public testing::Test {
protected:
    SettingsTest() {
        settings.add("game.count", count, 0, 1'000'000, "");
        settings.add("game.speed", speed, 0.01F, 10, "");
    }

    int count = 1;
    float speed = 2;
    Settings settings;
};

TEST_F(SettingsTest, ReadNumbersAsPeopleWriteThem) {
    for (const char* text : {"100000", "100_000", "1e5", "+100000", " 100000\r", "100000.0"}) {
        count = 0;
        EXPECT_TRUE(settings.set(" game.count ", text)) << text;
        EXPECT_EQ(count, 100'000) << text;
    }
    for (const char* text : {"0.01", ".5", "10"}) {
        EXPECT_TRUE(settings.set("game.speed", text)) << text;
        EXPECT_EQ(speed, std::stof(text));
    }
}

TEST_F(SettingsTest, RefuseTheRestWithTheRangeAndChangeNothing) {
    for (const char* text : {"", "-1", "1000001", "1.5", "nan", "inf", "1e999", "ten", "10x", "0x10", "1,000", "1 2"}) {
        EXPECT_ERROR(settings.set("game.count", text), "game.count must be a whole number from 0 to 1000000", text);
    }
    EXPECT_ERROR(settings.set("game.speed", "0"), "a number from 0.01 to 10");
    EXPECT_ERROR(settings.set("game.speed", "1,5"), "comma");
    EXPECT_ERROR(settings.set("game.sped", "1"), "did you mean 'game.speed'");
    EXPECT_EQ(count, 1);
    EXPECT_EQ(speed, 2);
}

TEST(App, EventsCrossBetweenFramesAndTicksExactlyOnce) {
    struct Key {
        int code;
    };
    App app({.threads = 2});
    std::string keys;
    std::string ticks;
    app.add_system("press", [code = 0](EventWriter<Key>& writer) mutable { writer.send({code++}); })
        .in(groups::initialization);
    app.add_system("step", [&](EventReader<Key>& reader, EventWriter<Time>& writer, const Time& time) {
        for (const Key key : reader.read()) keys += std::to_string(key.code);
        writer.send(time);
    });
    app.add_system("show",
                   [&](EventReader<Time>& reader) {
                       for (const Time& time : reader.read()) ticks += std::to_string(time.tick);
                   })
        .in(groups::presentation);

    for (const int due : {0, 0, 0, 3, 0, 1, 2}) app.frame(due / 60.0 + 1e-6);
    EXPECT_EQ(keys, "0123456");
    EXPECT_EQ(ticks, "012345");
}

TEST(App, TheTimeScaleChangesHowOftenTicksRunAndNotTheirLength) {
    App app({.threads = 1, .tick_rate = 10});
    app.add_plugin(Logging{});
    for (const double scale : {2.0, 0.0, 0.5, 0.5}) {
        app.set_time_scale(scale);
        app.frame(0.1);
    }
    EXPECT_EQ(app.world().singleton<std::string>(), "(01)()()(2)");
    EXPECT_EQ(app.world().singleton<Time>().dt, 0.1F);
    for (const double scale : {-1.0, 1e300, std::nan("")}) EXPECT_CHECK(app.set_time_scale(scale), "time scale");
}

TEST(App, AllowingMoreTicksPerFrameNeverLowersTheLimit) {
    App app({.threads = 1, .max_ticks_per_frame = 2});
    app.add_plugin(Logging{});
    for (const int ticks : {1, 3}) {
        app.allow_ticks_per_frame(ticks);
        app.frame(1);
    }
    EXPECT_EQ(app.world().singleton<std::string>(), "(01)(234)");
}

struct Throttle {
    int level = 0;
    bool boost = false;
};
SHOAL_REFLECT(Throttle, level, boost);

TEST(App, AResimulatedTickKeepsTheCallersInputAndTellsNoObserver) {
    App app({.threads = 1});
    std::vector<int> levels;
    int observed = 0;
    app.add_input<Throttle>([](World& /*world*/) { return Throttle{1}; });
    app.add_system("note", [&](const Throttle& throttle) { levels.push_back(throttle.level); });
    app.after_each_tick([&](double /*seconds*/) { ++observed; });
    app.tick();
    app.world().set_singleton(Throttle{5});
    app.resimulate_tick();
    EXPECT_EQ(levels, (std::vector{1, 5}));
    EXPECT_EQ(observed, 1);
    EXPECT_EQ(app.world().singleton<Time>().tick, 2U);
}

TEST(Settings, AreReadFromAnotherCopyOfTheObjectThatHoldsThem) {
    Throttle present{1, true};
    int elsewhere = 9;
    Settings settings;
    settings.add("level", present.level, 0, 9, "");
    settings.add("elsewhere", elsewhere, 0, 9, "");
    settings.add("boost", present.boost, "");

    const TypeInfo& type = type_info<Throttle>;
    const Throttle saved{4, true};
    using Assignments = std::vector<Assignment>;
    EXPECT_EQ(settings.values_in(type, &present, &saved), (Assignments{{"level", "4"}, {"boost", "true"}}));
    EXPECT_EQ(settings.changes_in(type, &present, &saved), (Assignments{{"level", "4"}}));
    EXPECT_EQ(present.level, 1);
    EXPECT_TRUE(settings.values_in(type, nullptr, &saved).empty());
    EXPECT_CHECK(settings.values_in(type, &present, nullptr), "'level'", "null");
}

}  // namespace
