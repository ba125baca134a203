#pragma once

#include <shoal/hexworld/detail/section.hpp>
#include <shoal/hexworld/grid.hpp>
#include <shoal/hexworld/kinds.hpp>

#include <functional>

namespace shoal {

class NewChunk;

namespace detail::hex {
/// The blocks of one chunk, as its sections from the bottom up.
using Sections = std::array<Section, HexGrid::layers / Section::side>;
/// Takes the sections out of a generated chunk, making each uniform that can be.
Sections finish(NewChunk&& chunk);
}  // namespace detail::hex

/// A chunk that a generator is to fill. It starts as air. Cells count from its own corner: x and z are from 0 to 15.
/// What is written outside it is dropped, so a tree on a border can be drawn whole into each chunk that it reaches.
class NewChunk {
public:
    NewChunk(const HexGrid& grid, const BlockKinds& kinds, std::uint64_t seed, int version, ivec2 chunk)
        : grid_(grid), kinds_(&kinds), seed_(seed), version_(version), chunk_(chunk) {}

    const HexGrid& grid() const { return grid_; }
    const BlockKinds& kinds() const { return *kinds_; }
    std::uint64_t seed() const { return seed_; }
    /// The version that the generator had when the world was begun.
    int version() const { return version_; }
    /// The world's cell at the chunk's corner.
    ivec3 corner() const { return ivec3(chunk_.x, 0, chunk_.y) * HexGrid::chunk_side; }

    /// The block at a cell of the chunk, or air for a cell outside it.
    Block block(ivec3 cell) const;
    void set(ivec3 cell, Block block) { fill_column(cell.x, cell.z, cell.y, cell.y + 1, block); }
    /// `fill_column` and `fill_layers` fill the layers from `low` up to, but without, `high`.
    void fill_column(int x, int z, int low, int high, Block block);
    void fill_layers(int low, int high, Block block);

private:
    friend detail::hex::Sections detail::hex::finish(NewChunk&& chunk);

    HexGrid grid_;
    const BlockKinds* kinds_;
    std::uint64_t seed_;
    int version_;
    ivec2 chunk_;
    detail::hex::Sections sections_;
};

/// A procedural terrain generator. Only changed chunks are stored, so it must give the same blocks for the same chunk
/// for ever: to change the land, raise `version`, and go on serving the earlier ones by `NewChunk::version`.
struct Generator {
    /// A world's file opens only with the generator of this name.
    std::string name;
    int version = 1;
    /// Fills one chunk. It is called on any thread, and for several chunks at once, and must use neither the HexWorld
    /// nor the JobSystem.
    std::function<void(NewChunk& chunk)> fill;

    /// Hills, mountains, caves and trees, with lakes whose top layer is 63.
    static Generator landscape();
};

}  // namespace shoal
