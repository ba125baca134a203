#pragma once

#include <shoal/hexworld.hpp>
#include <shoal/math.hpp>

#include "support/checks.hpp"

namespace lands {

using namespace shoal;

inline constexpr Block air = Block::of(BlockKind::air);
inline constexpr Block stone = Block::of(BlockKind::stone);
inline constexpr Block brick = Block::of(BlockKind::brick);

/// A generator of flat land, with stone up to layer 31.
inline Generator flat() {
    return {.name = "flat", .fill = [](NewChunk& chunk) { chunk.fill_layers(0, 32, stone); }};
}

inline ivec3 any_cell(Random& random, const HexGrid& grid, int low = 0, int high = HexGrid::layers) {
    return ivec3{random.below(grid.cells().x), low + random.below(high - low), random.below(grid.cells().y)};
}

inline Viewpoint at_chunk(ivec2 chunk, int radius, bool sees = true) {
    return {HexGrid().center(ivec3(chunk.x, 0, chunk.y) * 16 + 8), {radius, sees}};
}

inline void catch_up(HexWorld& world, const Viewpoint& viewpoint) { world.catch_up({&viewpoint, 1}); }

/// A hash of every block in a rectangle of chunks.
inline std::uint64_t hash_of(const HexWorld& world, ivec2 first, ivec2 count) {
    std::uint64_t hash = 0;
    for (int z = 16 * first.y; z < 16 * (first.y + count.y); ++z) {
        for (int x = 16 * first.x; x < 16 * (first.x + count.x); ++x) {
            for (int y = 0; y < HexGrid::layers; ++y) hash = mix_bits(hash + 1) ^ world.block({x, y, z}).bits;
        }
    }
    return hash;
}

}  // namespace lands
