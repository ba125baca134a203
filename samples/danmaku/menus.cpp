#include "danmaku/menus.hpp"

#include <shoal/menus.hpp>

#include "danmaku/danmaku.hpp"

namespace danmaku {
namespace {

using namespace shoal;

/// Opens the title whenever the game has come back to its own, and keeps the best score.
class FollowGame final : public AppObserver {
public:
    explicit FollowGame(App& app) : app_(app) {}

private:
    void before_presentation() override {
        World& world = app_.world();
        auto& menus = world.singleton<Menus>();
        auto& local = world.singleton<LocalPlayer>();
        if (!local.is_human || local.autopilot || app_.run_hooks().is_read_only()) return;
        const auto& game = world.singleton<const Game>();
        if (game.mode == Mode::campaign)
            local.best_score =
                static_cast<int>(std::clamp<std::uint64_t>(game.best_score, local.best_score, INT32_MAX));

        const bool is_at_title = game.screen == Screen::title;
        local.wants_start = local.wants_start && is_at_title;
        if (is_at_title && !local.wants_start && !menus.is_open()) menus.open("title");
        const std::optional<UiPress> press = world.singleton<Ui>().unused_press();
        const bool is_fire =
            press && std::ranges::count(world.singleton<Input>().controls_of("danmaku.fire"), press->control) > 0;
        if (menus.page() == "title" && (is_fire || !is_at_title)) menus.play();
    }

    App& app_;
};

}  // namespace

void add_menus(App& app) {
    const auto play = [](App& same) { same.world().singleton<LocalPlayer>().wants_start = true; };
    app.add_plugin(MenuPlugin{{.game = "danmaku",
                               .title = app.world().singleton<LocalPlayer>().autopilot ? "" : "DANMAKU",
                               .subtitle = "Only the dot in the middle of your ship can be hit. Brush past bullets to "
                                           "earn bombs and richer gems. Fly high to draw every gem to you.",
                               .plays_behind_title = true,
                               .on_play = play,
                               .opened_by = {"p", "pad start"},
                               .controls = {{"Up", "danmaku.up"},
                                            {"Down", "danmaku.up", -1},
                                            {"Left", "danmaku.right", -1},
                                            {"Right", "danmaku.right"},
                                            {"Fire", "danmaku.fire"},
                                            {"Slow", "danmaku.slow"},
                                            {"Bomb", "danmaku.bomb"}},
                               .volumes = {{"Volume", "master"}},
                               .settings = {{"", "danmaku.best_score"}}}});
    app.world().singleton<Menus>().pages["title"].anchor.at = vec2(0.5F);
    app.world().singleton<Ui>().theme.accent = {0.4F, 0.75F, 1, 1};
    app.observe<FollowGame>();
}

}  // namespace danmaku
