#include <shoal/app.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

TEST(Frames, MakeUpForTimeSpentWaitingForTheDisplayAndForNoOther) {
    const auto ticks_in_five_seconds = [](double frame_seconds, double waited) {
        App app({.threads = 1});
        app.add_system("swap", [=](Frame& frame) { frame.waited += waited; }).in(groups::presentation);
        app.frame(0);
        for (int frame = 0; frame * frame_seconds < 4.99; ++frame) app.frame(frame_seconds);
        return app.world().singleton<Time>().tick;
    };
    EXPECT_NEAR(static_cast<double>(ticks_in_five_seconds(1, 0.99)), 300, 1);
    EXPECT_NEAR(static_cast<double>(ticks_in_five_seconds(1.0 / 6, 0.16)), 300, 1);
    EXPECT_EQ(ticks_in_five_seconds(1, 0), 20U);
    EXPECT_LT(ticks_in_five_seconds(3600, 3600), 130U) << "the machine was suspended";
}

TEST(Frames, ShowWhatWasFedBeforeOrDuringThemExactlyOnce) {
    App app({.threads = 1});
    Input& input = app.add_plugin(InputPlugin{}).world().singleton<Input>();
    input.bind("jump", {"space"}).require();
    const auto tap = [&] {
        input.feed("space", 1);
        input.feed("space", 0);
    };
    bool taps_inside = false;
    std::vector<int> presses;
    app.add_system("device", [&](Input& /*same*/) { std::exchange(taps_inside, false) ? tap() : void(); })
        .in(groups::initialization);
    app.add_system("menu", [&](const Input& same) { presses.push_back(same.frame("jump").presses); })
        .in(groups::presentation);

    tap();
    app.frame(0.01);
    app.frame(0.01);
    taps_inside = true;
    app.frame(0.01);
    app.frame(0.01);
    tap();
    taps_inside = true;
    app.frame(0.01);
    EXPECT_EQ(presses, (std::vector{1, 0, 1, 0, 2}));
}

struct Skin {
    static constexpr auto shoal_kind = ComponentKind::shared;
    std::shared_ptr<int> texture;
    bool operator==(const Skin&) const = default;
};

TEST(Frames, FreeTheSharedValuesThatTheyLeaveUnused) {
    App app({.threads = 1});
    const auto texture = std::make_shared<int>();
    const Entity entity = app.world().spawn(Skin{texture});
    app.tick();
    EXPECT_EQ(texture.use_count(), 2);
    app.world().destroy(entity);
    app.tick();
    EXPECT_EQ(texture.use_count(), 1);
}

}  // namespace
