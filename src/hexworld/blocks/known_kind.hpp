#pragma once

#include <shoal/hexworld/kinds.hpp>

namespace shoal::detail::hex {

/// Fails a check if the block is of a kind that the world lacks.
inline void require_known(const BlockKinds& kinds, Block block) {
    SHOAL_REQUIRE(!kinds[block.kind()].name.empty(), "this world has no kind with the number ",
                  static_cast<int>(block.kind()), ". Add kinds to HexWorldOptions::kinds before it is opened");
}

}  // namespace shoal::detail::hex
