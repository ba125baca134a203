#pragma once

#include "hexworld/state.hpp"

namespace shoal::detail::hex {

/// Reads blocks as `HexWorld::block` does, at cells that need not be wrapped, for a query that reads many close
/// together. It remembers the last section, so the world must not change while it is in use.
class BlockReader {
public:
    explicit BlockReader(const HexWorld& world) : cache_(State::of(world).cache), world_(world) {}

    Block block(ivec3 cell) { return section_of(cell)[index_of(cell)]; }
    /// A block's kind, which takes a quarter of the memory traffic.
    BlockKind kind(ivec3 cell) { return section_of(cell).kind(index_of(cell)); }

private:
    static int index_of(ivec3 cell) { return Section::index(cell.x & 15, cell.y & 15, cell.z & 15); }

    const Section& section_of(ivec3 cell) {
        if (!section_ || (cell >> 4) != place_) {
            place_ = cell >> 4;
            if (cell.y >= 0 && cell.y < HexGrid::layers) {
                section_ = &cache_.section(cache_.section_of(cache_.grid().wrap(cell)));
            } else {
                section_ = &(outside_ = Section(world_.block(cell)));
            }
        }
        return *section_;
    }

    const ChunkCache& cache_;
    const HexWorld& world_;
    ivec3 place_{0};
    const Section* section_ = nullptr;
    /// Stands in for a section under or over the layers.
    Section outside_;
};

}  // namespace shoal::detail::hex
