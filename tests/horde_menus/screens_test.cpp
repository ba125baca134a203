#include <shoal/runner.hpp>

#include "games.hpp"
#include "horde/horde.hpp"
#include "horde/players.hpp"
#include "horde/view_parts.hpp"
#include "ui/desk.hpp"

namespace horde {
namespace {

using namespace shoal;

/// Horde's whole view, off screen. A stand-in for the keys carries the wishes of the screens.
class HordeScreens : public testing::Test, public desk::Hands {
protected:
    HordeScreens() {
        const Game horde = game();
        horde.build(app);
        app.settings().set("horde.enemies", "40").require();
        horde.start(app).require();
        desk::open_window(app);
        world.set_singleton(Speaker::offline());
        horde.view(app);
        world.singleton<ControlSource>().read = read_keys;
        app.schedule().set_enabled("render.present", false);
        app.add_system("clear", [](Canvas& canvas) { canvas.clear(); }).in(groups::presentation).last();
        settle();
        world.singleton<Menus>().open("title");
        settle();
    }

    App& subject() override { return app; }
    Phase phase() const { return world.singleton<const Siege>().phase; }
    std::size_t players() const { return world.query<With<Player>>().count(); }

    App app{{.threads = 1}};
    World& world = app.world();
};

TEST_F(HordeScreens, AGamepadGoesFromTheTitleThroughAGameAndBack) {
    EXPECT_FALSE(world.singleton<const PlayerInputs<Intent>>()[0].present) << "the computer plays behind the title";
    const auto& online = world.set_singleton(OnlineMenu());
    choose({"Play online", "Your name"});
    tap({"pad a", "pad b"});
    choose({"Host", "Back"});
    EXPECT_EQ(std::pair(online.name, online.request), std::pair(std::string("1"), OnlineMenu::Request::host));
    choose({"Options", "Language", "Controls", "Back", "Back", "Play"});
    EXPECT_EQ(std::pair(phase(), ui().translate("Start")), std::pair(Phase::lobby, std::string_view("開始")));
    choose({"The computer fills the seats", "The horde", "Start"});
    EXPECT_EQ(std::tuple(phase(), players(), world.query<With<Enemy>>().count()),
              std::tuple(Phase::respite, 1U, 2000U));

    world.singleton<Siege>().score = 1234;
    world.get<Player>(player_in(world, 0)).health = 0;
    settle(100);
    EXPECT_TRUE(ui().find("The keep has fallen"));
    EXPECT_EQ(world.singleton<Profile>().best_score, 1234);
    choose({"Again"});
    EXPECT_EQ(phase(), Phase::lobby);
    tap({"pad start"});
    choose({"Back to the title"});
    tap({"pad right", "pad a"});
    EXPECT_EQ(std::tuple(world.singleton<Menus>().page(), phase(), players()), std::tuple("title", Phase::respite, 4U));
}

TEST_F(HordeScreens, EachPlayerAtOneMachineHasACameraAndAGamepad) {
    choose({"Play", "Players here", "Players here", "Start"});
    const std::vector<SeatView> views = seat_views(world);
    ASSERT_EQ(views.size(), 3U);
    for (const SeatView& view : views) EXPECT_EQ(view.camera.follows, player_in(world, view.seat));

    input().feed("pad right x", 1, 1);
    input().feed("pad right trigger", 1, 1);
    settle(20);
    for (const SeatView& view : seat_views(world)) {
        EXPECT_EQ(view.camera.yaw != math::pi, view.seat == 2);
        EXPECT_EQ(world.get<Intent>(player_in(world, view.seat)).fire, view.seat == 2);
    }
}

TEST_F(HordeScreens, AFightIsHeardAndLeavesHeadroom) {
    auto& speaker = world.singleton<Speaker>();
    const auto loudness = [&](int frames) {
        double energy = 0;
        for (int frame = 0; frame < frames; ++frame) {
            settle(1);
            for (const float sample : speaker.render(1.0 / 60).samples) energy += double{sample} * sample;
        }
        return std::sqrt(energy / (2.0 * frames / 60 * Sound::rate));
    };
    const double music = loudness(150);
    EXPECT_TRUE(music > 0.005 && music < 0.15) << music;
    speaker.set_bus_volume("music", 0);
    while (world.singleton<Siege>().shots == 0) loudness(1);
    const double fight = loudness(30);
    EXPECT_TRUE(fight > 0.005 && fight < 0.3) << fight;
}

}  // namespace
}  // namespace horde
