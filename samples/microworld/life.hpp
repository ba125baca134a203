#pragma once

#include <shoal/app.hpp>
#include <shoal/hexworld.hpp>

namespace microworld {

/// The water budget: where the water of the simulated chunks and of the agents is.
struct Waters {
    static constexpr std::array<std::string_view, 5> places{"lake", "ice, snow", "soil, agents", "air",
                                                            "cloud, fog, rain"};

    std::uint64_t total() const;

    std::array<std::uint64_t, places.size()> amounts{};
    shoal::Census census;
};

Waters find_waters(const shoal::World& world);

/// Singleton of a closed world: the water that it had when it was made.
struct Beginning {
    std::uint64_t water = 0;
    std::uint64_t lake_blocks = 0;
};
SHOAL_REFLECT(Beginning, water, lake_blocks);

/// Adds the fairies (cellular automata), the agents, and the systems that steer them.
void add_life(shoal::App& app);
/// Spawns the agents round the player, who must exist. A closed world goes on from where its file has it.
void start_life(shoal::World& world);

}  // namespace microworld
