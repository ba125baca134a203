#pragma once

#include <shoal/hexworld/fairies.hpp>

#include "hexworld/fairies/padded_section.hpp"

namespace shoal::detail::hex {

/// Applies a user's fairy to each block of one section.
struct UserRuleRunner {
    /// Writes the section's new blocks to `out`, and returns `stays_awake`. If the fairy transfers Gifts between
    /// blocks, they go towards `side`.
    bool apply(HexSide side, Block* out);

    const Fairy& fairy;
    PaddedSection padded;
    /// The world's cell at the section's corner.
    ivec3 corner;
    const HexGrid& grid;
    const BlockKinds& kinds;
    std::uint64_t age;
    /// The seed of `Visit::chance` in this pass.
    std::uint64_t salt;
    /// Whether the rule has called `Visit::chance` or `Visit::age`, and so may give another result in a later turn.
    bool stays_awake = false;

private:
    Visit visit(ivec3 cell);
    /// The transfer that a cell offers its neighbour on `side`, clamped to what the cell has and the neighbour has room
    /// for.
    Gift offer(ivec3 cell, HexSide side);
    /// Runs one pass of a fairy that transfers Gifts: every block hands its Gift to its neighbour on `side` at once.
    void exchange(HexSide side, Block* out);
};

}  // namespace shoal::detail::hex
