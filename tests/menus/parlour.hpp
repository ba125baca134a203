#pragma once

#include <shoal/menus.hpp>

#include "support/temp_folder.hpp"
#include "ui/desk.hpp"

namespace parlour {

using namespace shoal;

struct Walked {
    float steps = 0;
};
SHOAL_REFLECT(Walked, steps);

struct Walk {
    float right = 0;
};
SHOAL_REFLECT(Walk, right);

/// A game in which one walks to the right.
inline void build_game(App& app) {
    app.add_plugin(InputPlugin{});
    auto& input = app.world().singleton<Input>();
    input.bind("right", {"d", "-a", "pad left x"}).require();
    input.bind("jump", {"space", "pad a"}).require();
    app.world().set_singleton(Walked());
    app.add_input<Walk>([&input](World& /*world*/) { return Walk{input.tick("right").value}; });
    app.add_system("walk", [](const Walk& walk, Walked& walked) { walked.steps += walk.right; });
}

/// One run of that game, with its menus.
struct Session final : desk::Hands {
    explicit Session(const support::TempFolder& folder, const std::vector<Assignment>& given = {}) {
        build_game(app);
        desk::open_window(app);
        app.settings().add("game.shake", shake, "");
        app.settings().add("game.best", best, 0, 100'000, "");
        app.settings().set(given).require();
        app.add_plugin(MenuPlugin{{.game = "walk",
                                   .title = "Walk",
                                   .controls = {{"Left", "right", -1}, {"Right", "right"}, {"Jump", "jump"}},
                                   .settings = {{"Shake", "game.shake"}, {"", "game.best"}},
                                   .languages = {{"English"}, {"Deutsch", {{"Play", "Spielen"}}}},
                                   .folder = folder.path()}});
    }

    App& subject() override { return app; }
    Menus& menus() { return world.singleton<Menus>(); }
    float steps() const { return world.singleton<const Walked>().steps; }
    float volume(std::string_view bus) const { return world.singleton<const Speaker>().bus_volume(bus); }

    Session& open(std::string_view page) {
        settle(1);
        menus().open(page);
        settle();
        return *this;
    }

    bool shake = true;
    int best = 0;
    App app{{.threads = 1}};
    World& world = app.world();
};

}  // namespace parlour
