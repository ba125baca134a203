#pragma once

#include "hexworld/fairies/simulated_region.hpp"

namespace shoal::detail::hex {

/// The boundary condition: the block that rules see outside the simulated region and the layers. No rule moves anything
/// into it or out of it.
inline constexpr Block boundary_block = Block::of(BlockKind::bedrock);

inline constexpr int columns_per_section = Section::side * Section::side;

/// What a rule may read: the section that a fairy visits, and the sections round it.
struct Stencil {
    /// The furthest that any rule reads from a block, in cells.
    static constexpr int reach = 2;
    /// The number of the visited section's own chunk in `SimulatedChunk::around`.
    static constexpr int middle = 4;

    /// The section `rise` above the visited one, in one of the nine chunks of `SimulatedChunk::around`. Where nothing
    /// is simulated, that is a section of the boundary block.
    const Section& section(int neighbor, int rise) const {
        const SimulatedChunk* const next = chunk.around[neighbor];
        const int wanted = number + rise;
        return next && wanted >= 0 && wanted < section_count ? next->resident->sections[wanted] : boundary();
    }

    /// The groups of the visited section that have a liquid in them or directly over them, and perhaps some more.
    GroupSet groups_under_liquid() const;
    /// The groups of the visited section that have a liquid in them or beside them, and perhaps some more.
    GroupSet groups_beside_liquid() const;

    /// Finds how deep daylight reaches into each column of the visited section: the layers from its top down to and
    /// including the first block that is not `clear`. That is 0 if such a block lies in a higher section, and 17 if the
    /// light passes right through. Returns the groups that have any light.
    GroupSet find_daylight(SimdTarget simd, KindSet clear, std::span<std::uint8_t, columns_per_section> depths) const;

    const SimulatedChunk& chunk;
    /// The visited section's number from the bottom of its chunk.
    int number = 0;
    /// The world's cell at the corner of the visited section.
    ivec3 corner{0};
    /// How many blocks away the present rule reads: sideways (x), and up and down (y).
    ivec2 rule_reach{0};
    /// The planes that the present rule reads.
    PlaneSet rule_reads = all_planes;
    /// The kinds in the visited section, and in those within `rule_reach` of it.
    KindSet kinds_near;
    /// The kinds in the section under the visited one.
    KindSet kinds_under;
    /// The planes that the next visit will read, for a rule to prefetch as it goes. They may repeat, and are never
    /// null.
    std::array<const std::uint8_t*, Section::planes> upcoming{};

private:
    static const Section& boundary();
};

}  // namespace shoal::detail::hex
