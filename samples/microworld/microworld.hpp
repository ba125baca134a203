#pragma once

#include <shoal/app.hpp>
#include <shoal/hexworld.hpp>

namespace microworld {

/// Singleton: the settings.
struct Microworld {
    bool is_closed() const { return scenario != "land"; }
    shoal::Status shoal_validate() const;

    std::string scenario = "land";
    int agents = 6;
    int fairy_radius = 3;
    int view_radius = 10;
    int chunks = shoal::HexGrid::max_chunks;
    /// Of the flight, with nobody at the controls: in metres a second, and degrees clockwise from north.
    float speed = 50;
    float heading = 90;
};
SHOAL_REFLECT(Microworld, scenario, agents, fairy_radius, view_radius, chunks, speed, heading);

/// Singleton: the kinds that a scene adds.
struct Materials {
    std::vector<shoal::KindDefinition> kinds;

    shoal::Result<shoal::BlockKinds> with_shoals_own() const;
    shoal::Status shoal_validate() const;
};
SHOAL_REFLECT(Materials, kinds);

/// In the order of BlockOverlay.
inline constexpr std::array<std::string_view, 4> overlays{"none", "temperature", "moisture", "pressure"};

/// Singleton: what is of this machine, and so no part of the simulation.
struct Station {
    static constexpr bool shoal_transient = true;

    shoal::BlockOverlay shown_overlay() const;

    std::string path;
    /// Whether somebody sits at the controls.
    bool manned = false;
    /// Whether they have tried to quit, and been told that the world cannot be saved.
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

/// Call it once the scene is in. It opens the world, and puts the player where its file last had them.
shoal::Status open(shoal::App& app);

/// microworld.toml, built in.
std::string_view scene_text();

}  // namespace microworld
