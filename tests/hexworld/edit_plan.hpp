#pragma once

#include <shoal/hexworld.hpp>
#include <shoal/math.hpp>

// A long row of edits that follows from a seed, for the program that is killed and the test that looks at what it left.
namespace edit_plan {

using namespace shoal;

inline HexWorldOptions options(const std::string& path) {
    return {.path = path, .seed = 3, .grid = {{4, 4}}, .save_seconds = 0};
}

inline std::pair<ivec3, Block> edit(std::uint64_t number) {
    Random random(77, number);
    const ivec3 cell{random.below(64), 50 + random.below(30), random.below(64)};
    return {cell, Block{static_cast<std::uint32_t>(random.bits())}.with_kind(BlockKind::brick)};
}

/// How many of the planned edits a world has had, by its note.
inline std::uint64_t done(const HexWorld& world) { return std::strtoull(world.note("done").c_str(), nullptr, 10); }

}  // namespace edit_plan
