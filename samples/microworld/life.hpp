#pragma once

#include <shoal/app.hpp>
#include <shoal/hexworld.hpp>

namespace microworld {

/// Where the water of the simulated chunks is, with that of the agents.
struct Waters {
    static constexpr std::array<std::string_view, 5> places{"lake", "ice, snow", "soil, agents", "air",
                                                            "cloud, fog, rain"};

    std::uint64_t total() const;

    std::array<std::uint64_t, places.size()> amounts{};
    shoal::Census census;
};

Waters find_waters(const shoal::World& world);

/// Singleton of a closed world: what it had when it was made.
struct Beginning {
    std::uint64_t water = 0;
    std::uint64_t lake_blocks = 0;
};
SHOAL_REFLECT(Beginning, water, lake_blocks);

/// The fairies and the agents.
void add_life(shoal::App& app);
/// The player must be there. A closed world goes on from where its file has it.
void start_life(shoal::World& world);

}  // namespace microworld
