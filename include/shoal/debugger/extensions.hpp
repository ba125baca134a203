#pragma once

#include <shoal/app/app.hpp>
#include <shoal/math/vector.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace shoal {

/// The world that the user has chosen in the debugger. A tab has it to itself while it draws.
struct InspectedWorld {
    std::string name;
    World* world = nullptr;
    /// Null for a world that has no app.
    App* app = nullptr;
    /// The entity whose fields the Entities tab shows. A tab that sets it brings that one forward.
    Entity selected = {};

    /// Call this after changing the simulation's state, so that rewinding and recordings take the change in.
    void note_edit() const {
        if (app) app->note_edit();
    }

    /// An entity's id, with the name that its scene gave it: "12:1 ship/turret".
    std::string label_of(Entity entity) const;
};

/// A page of the debugger's side panel.
struct DebuggerTab {
    /// If a tab has this name already, such as "Memory", this one is drawn at the foot of that.
    std::string name;
    /// Called in each frame in which the tab is in front, with its Dear ImGui window current.
    std::function<void(InspectedWorld& inspected)> draw = {};
    /// Whether to offer the tab for a world. Empty means always.
    std::function<bool(const World& world)> applies_to = {};
};

/// The part of the window in which the debugger's panels leave the game to be seen.
struct DebuggerViewport {
    /// In points, from the window's top left corner.
    vec2 size{1};
    mat4 world_to_clip{1};

    /// Where a point of the world shows, in points, with its depth as z. Empty if it is behind the camera.
    std::optional<vec3> project(vec3 point) const;
};

/// Singleton: what a program adds to the debugger, before or after the DebuggerPlugin. Without that it does nothing.
/// Do not change these lists from inside one of their functions.
struct DebuggerExtensions {
    static constexpr bool shoal_transient = true;

    /// An app's own, which the first call makes.
    static DebuggerExtensions& of(App& app);

    /// They come in this order, after the built-in tabs but for the last, Worlds.
    std::vector<DebuggerTab> tabs;
    /// Each draws over the picture of the app's own world, with Dear ImGui, in every frame while the debugger is open.
    std::vector<std::function<void(const World& world, const DebuggerViewport& viewport)>> overlays;
    /// A world for which one of these returns true shares its past with other machines, and so is not rewound.
    std::vector<std::function<bool(const World& world)>> online_tests;
};

}  // namespace shoal
