#pragma once

#include <shoal/hexworld/terrain.hpp>
#include <shoal/simd/target.hpp>

#include <vector>

#include "hexworld/lens.hpp"

namespace shoal::detail::hex {

/// A top, a bottom, or a run of sides one above another: all of its four or six vertices in eight bytes. It holds the
/// world's own cell, so any faces can be drawn together. blocks.glsl unpacks it.
struct Face {
    // For a side, `shade` has these bits, for an opaque block that stands beside it, or lies in front of its foot or
    // over its head. For a top or bottom it has a bit for each side, with an opaque block there in the layer that the
    // face looks into. Translucent faces have none. But where water stands higher than its neighbour, the lower
    // block has a side for the step, whose `shade` is its own height in 32nds.
    static constexpr unsigned earlier_flank = 1;
    static constexpr unsigned later_flank = 2;
    static constexpr unsigned floor = 4;
    static constexpr unsigned ceiling = 8;

    static constexpr Face of(ivec3 cell, int side, int length, BlockKind kind, unsigned shade) {
        return {static_cast<unsigned>(cell.x | cell.z << 12) | static_cast<unsigned>(cell.y) << 24,
                static_cast<unsigned>(side | (length - 1) << 3 | static_cast<int>(kind) << 7) | shade << 13};
    }

    /// For water, fog, cloud and rain: how many 32nds of a block it is short of full.
    constexpr Face with_lack(int lack) const { return {place, look | static_cast<unsigned>(lack) << 19}; }
    /// Its place on the scale of an overlay, from 1 to 255.
    constexpr Face with_reading(int reading) const { return {place, look | static_cast<unsigned>(reading) << 24}; }

    /// The lowest of a run.
    ivec3 cell() const { return ivec3(place & 4095, place >> 24, place >> 12 & 4095); }
    int side() const { return static_cast<int>(look & 7); }
    int length() const { return static_cast<int>(look >> 3 & 15) + 1; }
    BlockKind kind() const { return static_cast<BlockKind>(look >> 7 & 63); }
    unsigned shade() const { return look >> 13 & 63; }
    int lack() const { return static_cast<int>(look >> 19 & 31); }
    int reading() const { return static_cast<int>(look >> 24); }

    friend auto operator<=>(const Face&, const Face&) = default;

    std::uint32_t place;
    std::uint32_t look;
};

/// Where each group of a section's faces starts, and the last ends. The groups are the opaque faces of each HexSide,
/// and then the translucent ones.
using GroupStarts = std::array<std::uint16_t, 17>;

struct SectionMesh {
    std::vector<Face> faces;
    GroupStarts starts{};
};

/// One bit for each section of a chunk.
using SectionSet = std::uint16_t;
inline constexpr SectionSet all_sections = 0xffff;
inline constexpr int section_count = 16;

using ChunkMesh = std::array<SectionMesh, section_count>;

/// A chunk in the middle of the eight round it, row by row.
struct Surroundings {
    ivec2 place{0};
    std::array<const Sections*, 9> chunks{};
};

/// Replaces the meshes of these sections.
///
/// An opaque block shows a face to any block that is not. A translucent one shows a face to what is not drawn, and to
/// translucent kinds of a higher number, so that there is never more than one face between two blocks. Rain hides
/// nothing, and has all its sides and no top or bottom.
void mesh_sections(const Surroundings& around, SectionSet sections, const BlockKinds& kinds, const Lens& lens,
                   SimdTarget simd, ChunkMesh& mesh);

}  // namespace shoal::detail::hex
