#pragma once

#include <shoal/hexworld/world.hpp>

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>

// The meshes of a block world, for any renderer. A renderer gets the rest from the HexWorld:
//
// - Which chunks to draw: those `in_range` of an observer in `viewpoints()` that `sees`. To place such an observer is
//   also how to ask for meshes. `HexWorld::stream` makes them, nearest first, and the HexWorldPlugin calls it.
// - Colours: `kinds()[face.kind()]` has `color` and `under`, and `BlockView::color` has the scale of an overlay.
// - The overlay and the cut-away: `view()`. The meshes already follow both.
// - Where a cell is: `grid()`. The world wraps, so a chunk of a later lap is drawn shifted by `grid().size()`.
namespace shoal {

/// A packed face: a block's top or bottom (a *cap*), or a vertical run of equal sides (greedy meshing). Its four or six
/// vertices follow from these eight bytes, so a vertex shader can read faces as `uvec2` (vertex pulling). A face holds
/// its wrapped cell in the world, so faces of different chunks can share a draw call.
///
///     cell_bits        0-11   column (x)
///                     12-23   row (z)
///                     24-31   layer (y) of the run's lowest block
///     attribute_bits   0-2    side()
///                      3-6    length() - 1
///                      7-12   kind()
///                     13-18   occlusion()
///                     19-23   shortfall()
///                     24-31   overlay_value()
struct BlockFace {
    /// The bits of `occlusion` for a side. Each says that an opaque block stands in front of the block's previous side
    /// or next side (in the order of HexSide), in front of the run's foot, or in front of its head.
    static constexpr unsigned previous_side = 1;
    static constexpr unsigned next_side = 2;
    static constexpr unsigned floor = 4;
    static constexpr unsigned ceiling = 8;

    /// Packs a face with no shortfall and no overlay value. Each argument must fit its bits.
    static constexpr BlockFace of(ivec3 cell, int side, int length, BlockKind kind, unsigned occlusion) {
        return {static_cast<unsigned>(cell.x | cell.z << 12) | static_cast<unsigned>(cell.y) << 24,
                static_cast<unsigned>(side | (length - 1) << 3 | static_cast<int>(kind) << 7) | occlusion << 13};
    }
    /// A copy with a shortfall. The face must have none yet.
    constexpr BlockFace with_shortfall(int shortfall) const {
        return {cell_bits, attribute_bits | static_cast<unsigned>(shortfall) << 19};
    }
    /// A copy with an overlay value. The face must have none yet.
    constexpr BlockFace with_overlay_value(int value) const {
        return {cell_bits, attribute_bits | static_cast<unsigned>(value) << 24};
    }

    /// The cell of the face's block, which for a run is the lowest.
    ivec3 cell() const { return ivec3(cell_bits & 4095, cell_bits >> 24, cell_bits >> 12 & 4095); }
    /// The HexSide that the face looks towards, as a number: 0 to 5 are sides, 6 is a top and 7 a bottom.
    int side() const { return static_cast<int>(attribute_bits & 7); }
    /// The layers that a run of sides covers, from 1 to 16. A cap has 1.
    int length() const { return static_cast<int>(attribute_bits >> 3 & 15) + 1; }
    BlockKind kind() const { return static_cast<BlockKind>(attribute_bits >> 7 & 63); }
    /// For ambient occlusion: the edges of an opaque face that an opaque block darkens. A side uses the four bits named
    /// above. A cap has bit n for a block beyond its edge n, in the layer that the cap looks into.
    ///
    /// A translucent face has 0, with one exception. Where water stands higher than its neighbour, the lower block has
    /// a side for the step, and this is the height of that side's foot, in 32nds of a block.
    unsigned occlusion() const { return attribute_bits >> 13 & 63; }
    /// For water, fog, cloud and rain: by how many 32nds the block (the highest of a run) is short of full.
    int shortfall() const { return static_cast<int>(attribute_bits >> 19 & 31); }
    /// The block's place on the colour scale of a BlockOverlay, from 1 to 255, or 0 to keep the colour of its kind.
    int overlay_value() const { return static_cast<int>(attribute_bits >> 24); }

    friend auto operator<=>(const BlockFace&, const BlockFace&) = default;

    std::uint32_t cell_bits;
    std::uint32_t attribute_bits;
};

/// The mesh of one section: 16 by 16 columns of 16 layers. The faces are sorted into 16 groups, so that a renderer can
/// skip a group that looks away from the eye. Group n holds the opaque faces of HexSide n, and group
/// `first_translucent_group + n` the translucent ones.
struct SectionFaces {
    static constexpr int first_translucent_group = 8;
    /// The most sides, and the most caps, that one section can have.
    static constexpr int max_sides = 6 * 16 * 16 * 16;
    static constexpr int max_caps = 2 * 16 * 16 * 16;

    using GroupStarts = std::array<std::uint16_t, 17>;

    /// Rises whenever the section is meshed again. It is 0 while there is no mesh.
    std::uint64_t version = 0;
    /// The world's own memory, valid until the next `stream` or `catch_up`.
    std::span<const BlockFace> faces;
    /// Group n is the faces from `starts[n]` up to `starts[n + 1]`. The last entry is the number of faces.
    GroupStarts starts{};
};

/// A renderer's read-only access to the meshes of one HexWorld. Keep it between frames, and make a new one when `is_of`
/// turns false. Its other members need that world to be open, and no thread to be in `stream` or `catch_up`.
///
/// Chunks are named by `HexGrid::chunk_index`. To keep a copy on the GPU, remember the versions that were uploaded:
///
/// - A chunk whose `version` is higher has new faces, in just those sections whose own version differs.
/// - A chunk whose `version` is 0 is not meshed yet, or has been released. A copy of it may be drawn on, or dropped.
///
/// Versions come from one counter for each world, so they also rise when a released chunk comes back.
class BlockMeshes {
public:
    explicit BlockMeshes(const HexWorld& world);

    /// Whether these are the meshes of `world`. It tells a closed world from a later one at the same address, and stays
    /// true when the HexWorld is moved.
    bool is_of(const HexWorld& world) const;

    /// The highest version of the chunk's sections, or 0 if the chunk has no mesh. It never loads a chunk.
    std::uint64_t version(int chunk_index) const;
    /// One of a chunk's `HexGrid::sections` meshes, counted from the bottom. It is empty if the chunk has no mesh.
    SectionFaces section(int chunk_index, int section) const;

    /// Whether the world's BlockView shows a chunk, given in unwrapped coordinates. Only a cut-away hides any: it shows
    /// its chunks in one lap of the world and in no other.
    bool shows(ivec2 chunk) const;

private:
    const detail::hex::State& state() const;

    const detail::hex::State* state_;
    /// Expires when the world is closed.
    std::weak_ptr<const void> lifetime_;
};

}  // namespace shoal
