#pragma once

#include <shoal/app.hpp>
#include <shoal/hexworld.hpp>

namespace microworld {

/// Singleton: the "microworld." settings that are part of the simulation.
struct Microworld {
    bool is_closed() const { return scenario != "land"; }
    shoal::Status shoal_validate() const;

    std::string scenario = "land";
    int agents = 6;
    int fairy_radius = 3;
    int view_radius = 10;
    int chunks = shoal::HexGrid::max_chunks;
    /// The autopilot's speed in metres a second, and its heading in degrees clockwise from north. It flies when nobody
    /// is at the controls.
    float speed = 50;
    float heading = 90;
};
SHOAL_REFLECT(Microworld, scenario, agents, fairy_radius, view_radius, chunks, speed, heading);

/// Singleton: the kinds that a scene adds.
struct Materials {
    std::vector<shoal::KindDefinition> kinds;

    shoal::Result<shoal::BlockKinds> with_builtin_kinds() const;
    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Materials, kinds);

/// The names of the overlays, in the order of BlockOverlay.
inline constexpr std::array<std::string_view, 4> overlays{"none", "temperature", "moisture", "pressure"};

/// Singleton: the settings and view state of this machine, which are no part of the simulation.
struct LocalState {
    static constexpr bool shoal_transient = true;

    shoal::BlockOverlay shown_overlay() const;

    /// The world's file, or empty for none.
    std::string path;
    /// Whether somebody sits at the controls.
    bool manned = false;
    /// Whether the player has tried to quit, and been told that the world cannot be saved.
    bool warned = false;
    std::string overlay = "none";
    bool plot = false;
    /// Whether the world is seen from outside, and the share of it that is then cut off at the front.
    bool cut_away = false;
    float cut = 0.3F;
};

/// Adds the "microworld." settings and systems.
struct Plugin {
    static void build(shoal::App& app);
};

/// Opens the block world, and puts the player where its file last had them. Call it once the scene is loaded.
shoal::Status open(shoal::App& app);

/// The text of microworld.toml, which is built into the program.
std::string_view scene_text();

}  // namespace microworld
