#pragma once

#include <shoal/menus.hpp>

#include "ghosts.hpp"

inline void show_hud(const Night& night, const Input& input, Ui& ui) {
    ui.panel({.at = {0.5F, 0}}, {.size = {360, 0}, .padding = 12, .color = ui.theme.panel}, [&] {
        ui.label(std::to_string(night.banished) + " banished", {.align = 0.5F});
        ui.bar(static_cast<float>(night.courage) / 10);
        const std::string key = binding_text(input, {"", "ring"}, input.last_device());
        ui.label(key + (night.courage > 0 ? ": ring the bell" : ": try again"), {.size = 18, .align = 0.5F});
    });
}

inline void add_screens(App& app) {
    app.add_plugin(MenuPlugin{{.game = "bells",
                               .title = "Bells",
                               .controls = {{"Up", "ahead"},
                                            {"Down", "ahead", -1},
                                            {"Left", "right", -1},
                                            {"Right", "right"},
                                            {"Jump", "jump"},
                                            {"Ring", "ring"}}}});
    app.add_system("show_hud", show_hud).in(groups::presentation);
}
