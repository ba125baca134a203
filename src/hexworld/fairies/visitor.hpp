#pragma once

#include <shoal/hexworld/fairies.hpp>

#include "hexworld/fairies/patch.hpp"

namespace shoal::detail::hex {

/// Takes a user's fairy through one section.
struct Visitor {
    /// Writes what the section becomes, and returns `is_restless`. A fairy that gives does so towards `side`.
    bool apply(HexSide side, Block* out);

    const Fairy& fairy;
    Patch patch;
    ivec3 corner;
    const HexGrid& grid;
    const BlockKinds& kinds;
    std::uint64_t age;
    std::uint64_t salt;
    /// Whether the rule has asked for something that changes with time.
    bool is_restless = false;

private:
    Visit visit(ivec3 cell);
    /// What a cell wants to give, as far as it can.
    Gift offer(ivec3 cell, HexSide side);
    void exchange(HexSide side, Block* out);
};

}  // namespace shoal::detail::hex
