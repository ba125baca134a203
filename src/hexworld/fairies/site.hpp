#pragma once

#include <shoal/hexworld/terrain.hpp>

namespace shoal::detail::hex {

/// What stands wherever the fairies do not go. No rule moves anything into it or out of it.
inline constexpr Block wall = Block::of(BlockKind::bedrock);

inline constexpr int columns_a_section = Section::side * Section::side;

/// A section that a fairy visits, among its neighbours.
struct Site {
    /// How far any rule looks.
    static constexpr int reach = 2;

    /// A section's columns, whether it is uniform, or a wall, or neither.
    class Columns {
    public:
        Columns(const Site& site, int chunk, int rise);
        Columns(const Columns&) = delete;
        Columns& operator=(const Columns&) = delete;
        ~Columns() = default;

        /// Three more may be read after it, if they are in the section.
        const Block* operator[](int column) const { return first_ + (std::ptrdiff_t{column} * Section::side & mask_); }
        /// They count from the site's corner.
        const Block* at(int x, int z) const { return (*this)[(z & 15) * Section::side + (x & 15)]; }

    private:
        std::array<Block, std::size_t{4} * Section::side> uniform_;
        const Block* first_;
        int mask_;
    };

    /// Its chunk and the eight round it, row by row, or null for walls.
    std::array<const Sections*, 9> chunks{};
    /// The world's cell at its corner.
    ivec3 corner{0};
    /// Its number in the range.
    int slot = 0;
    /// How far this rule looks, sideways (x) and up and down (y).
    ivec2 looks{0};
    /// What each section of its chunk holds.
    std::span<const KindSet> kinds;
    /// A section that the next site will need, for a rule to prefetch as it goes. It may be null.
    const Block* upcoming = nullptr;

    /// For each column, how many of the layers, from the highest, are at or over the first that is not `clear` from the
    /// sky: 0 if that is overhead, and 17 if there is none.
    void find_daylight(KindSet clear, std::span<std::uint8_t, columns_a_section> depths) const;
};

}  // namespace shoal::detail::hex
