#pragma once

#include <shoal/hexworld/fairies.hpp>

#include "hexworld/fairies/padded_section.hpp"

namespace shoal::detail::hex {

/// Applies a user's fairy to each block of one section.
struct UserRuleRunner {
    /// Makes a patch of the blocks of `section` that change, and returns `stays_awake`. If the fairy transfers Gifts
    /// between blocks, they go towards `side`.
    bool apply(HexSide side, const Section& section, SectionPatch& patch);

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
    /// Runs a fairy that has a rule.
    void transform(const Section& section, SectionPatch& patch);
    /// Runs one pass of a fairy that transfers Gifts: every block hands its Gift to its neighbour on `side` at once.
    void exchange(HexSide side, const Section& section, SectionPatch& patch);
};

}  // namespace shoal::detail::hex
