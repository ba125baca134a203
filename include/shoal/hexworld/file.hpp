#pragma once

#include <shoal/core/result.hpp>
#include <shoal/hexworld/grid.hpp>

#include <string>

namespace shoal {

/// The format version of the block world files that this Shoal writes, and the latest that it reads.
inline constexpr int block_world_version = 1;

/// What a world's file holds.
struct WorldFileInfo {
    int format_version = 0;
    std::uint64_t seed = 0;
    HexGrid grid;
    std::string generator;
    int generator_version = 0;
    /// How many chunks are stored, how many of those cannot be read, and how many damaged ones were set aside earlier.
    std::size_t chunks = 0;
    std::size_t damaged = 0;
    std::size_t set_aside = 0;
};

/// Checks a world file's integrity: reads every chunk, and changes nothing. It needs neither the generator nor the
/// kinds of the world.
Result<WorldFileInfo> check_world_file(std::string_view path);

}  // namespace shoal
