#pragma once

#include "hexworld/mesh.hpp"

// The reference for the mesher, in the tests and the benchmark.
namespace plain {

using namespace shoal;
using detail::hex::Face;
using detail::hex::Section;
using detail::hex::Surroundings;

/// A cell of the middle chunk, or one just outside it.
inline Block block_at(const Surroundings& around, ivec3 cell) {
    if (cell.y < 0 || cell.y >= HexGrid::layers) return Block::of(cell.y < 0 ? BlockKind::bedrock : BlockKind::air);
    const Section& section = (*around.chunks[4 + (cell.x >> 4) + 3 * (cell.z >> 4)])[cell.y >> 4];
    return section[Section::index(cell.x & 15, cell.y & 15, cell.z & 15)];
}

inline BlockKind kind_at(const Surroundings& around, ivec3 cell) { return block_at(around, cell).kind(); }

inline int lack_at(const Surroundings& around, ivec3 cell) {
    using enum BlockKind;
    const Block block = block_at(around, cell);
    if (block.kind() == water && kind_at(around, cell + ivec3(0, 1, 0)) == water) return 0;
    return KindSet{water, fog, cloud, rain}.has(block.kind()) ? 31 - block.amount() / 8 : 0;
}

inline ivec3 next_to(ivec3 cell, int side) { return cell + HexGrid::step(cell.z, static_cast<HexSide>(side)); }

inline unsigned shade_of(const Surroundings& around, KindSet opaque, ivec3 cell, int side) {
    const auto dark = [&](ivec3 at) { return opaque.has(kind_at(around, at)) ? 1U : 0U; };
    const ivec3 front = next_to(cell, side);
    if (side < 6) {
        return dark(next_to(cell, (side + 5) % 6)) * Face::earlier_flank |
               dark(next_to(cell, (side + 1) % 6)) * Face::later_flank | dark(next_to(front, 7)) * Face::floor |
               dark(next_to(front, 6)) * Face::ceiling;
    }
    unsigned shade = 0;
    for (int edge = 0; edge < 6; ++edge) shade |= dark(next_to(front, edge)) << edge;
    return shade;
}

/// Block by block, with one face for each side of each. It skips the sections that are all air.
inline void mesh(const Surroundings& around, const BlockKinds& kinds, std::vector<Face>& faces) {
    const KindSet opaque = kinds.opaque();
    const KindSet translucent = kinds.translucent();
    const ivec3 corner = ivec3(around.place.x, 0, around.place.y) * 16;
    faces.clear();
    for (int number = 0; number < 16; ++number) {
        const Section& section = (*around.chunks[4])[number];
        if (!section.blocks() && !(opaque | translucent).has(section[0].kind())) continue;
        for (int i = 0; i < Section::volume; ++i) {
            const BlockKind kind = section[i].kind();
            if (!(opaque | translucent).has(kind)) continue;
            const ivec3 cell(i / 16 % 16, 16 * number + i % 16, i / 256);
            for (int side = 0; side < 8; ++side) {
                const BlockKind other = kind_at(around, next_to(cell, side));
                const auto add = [&](unsigned shade, int lack) {
                    faces.push_back(Face::of(corner + cell, side, 1, kind, shade).with_lack(lack));
                };
                if (opaque.has(kind)) {
                    if (!opaque.has(other)) add(shade_of(around, opaque, cell, side), 0);
                    continue;
                }
                const int lack = lack_at(around, cell);
                const bool is_hidden =
                    opaque.has(other) || (translucent.has(other) && other <= kind && other != BlockKind::rain);
                if (kind == BlockKind::rain ? side < 6 : !is_hidden) {
                    add(0, lack);
                } else if (kind == BlockKind::water && lack > 0) {
                    const int its_lack = other == kind ? lack_at(around, next_to(cell, side)) : lack;
                    if (side == 6) add(0, lack);
                    if (side < 6 && its_lack < lack) add(32 - lack, its_lack);
                }
            }
        }
    }
}

/// The fast mesher's faces with each run cut into blocks again, in order.
inline std::vector<Face> unmerged(const detail::hex::ChunkMesh& mesh) {
    std::vector<Face> faces;
    for (const auto& section : mesh) {
        for (const Face run : section.faces) {
            for (int y = 0; y < run.length(); ++y) {
                const unsigned lost = (y > 0 ? Face::floor : 0) | (y + 1 < run.length() ? Face::ceiling : 0);
                const bool is_submerged = run.kind() == BlockKind::water && y + 1 < run.length();
                faces.push_back(Face::of(run.cell() + ivec3(0, y, 0), run.side(), 1, run.kind(), run.shade() & ~lost)
                                    .with_lack(is_submerged ? 0 : run.lack()));
            }
        }
    }
    std::ranges::sort(faces);
    return faces;
}

}  // namespace plain
