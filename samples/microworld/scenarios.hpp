#pragma once

#include <shoal/hexworld.hpp>

namespace microworld {

/// A small world under a roof of glass, all of which is simulated, so that none of its water can leave.
struct Scenario {
    static constexpr int chunks = 3;
    /// The lowest layer of the glass roof.
    static constexpr int roof = 48;
    /// The player's first column, on the lake's north shore.
    static constexpr shoal::ivec3 shore{24, 0, 13};

    shoal::Generator generator() const;

    std::string_view name;
    shoal::Nature nature;
};

/// The scenario with this name, or null for "land", the open landscape.
shoal::Result<const Scenario*> find_scenario(std::string_view name);

}  // namespace microworld
