#pragma once

#include <shoal/hexworld/terrain.hpp>

namespace shoal::detail::hex {

/// The boundary condition: the block that rules see outside the simulated region and the layers. No rule moves anything
/// into it or out of it.
inline constexpr Block boundary_block = Block::of(BlockKind::bedrock);

inline constexpr int columns_per_section = Section::side * Section::side;

/// What a rule may read: the section that a fairy visits, and the sections round it.
struct Stencil {
    /// The furthest that any rule reads from a block, in cells.
    static constexpr int reach = 2;

    /// Reads the columns of one section of a stencil in the same way, whether that is mixed, uniform or boundary.
    class Columns {
    public:
        /// Picks the section `rise` above the visited one, in one of the stencil's nine chunks.
        Columns(const Stencil& stencil, int chunk, int rise);
        Columns(const Columns&) = delete;
        Columns& operator=(const Columns&) = delete;
        ~Columns() = default;

        /// The 16 blocks of a column. The next three columns may be read after it, if they are in the section.
        const Block* operator[](int column) const { return first_ + (std::ptrdiff_t{column} * Section::side & mask_); }
        /// The 16 blocks of the column at x and z, which count from the visited section's corner and wrap at 16.
        const Block* at(int x, int z) const { return (*this)[(z & 15) * Section::side + (x & 15)]; }

    private:
        std::array<Block, std::size_t{4} * Section::side> uniform_;
        const Block* first_;
        int mask_;
    };

    /// The visited section's chunk and the eight round it, row by row. A chunk that is not simulated is null.
    std::array<const Sections*, 9> chunks{};
    /// The world's cell at the corner of the visited section.
    ivec3 corner{0};
    /// The visited section's slot in the SimulatedRegion.
    int slot = 0;
    /// How many blocks away the present rule reads: sideways (x), and up and down (y).
    ivec2 rule_reach{0};
    /// The kinds in each section of the visited chunk.
    std::span<const KindSet> kinds;
    /// The blocks of a section that the next visit will read, for a rule to prefetch as it goes. It may be null.
    const Block* prefetch = nullptr;

    /// Finds how deep daylight reaches into each column of the visited section: the layers from its top down to and
    /// including the first block that is not `clear`. That is 0 if such a block lies in a higher section, and 17 if the
    /// light passes right through.
    void find_daylight(KindSet clear, std::span<std::uint8_t, columns_per_section> depths) const;
};

}  // namespace shoal::detail::hex
