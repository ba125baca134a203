#pragma once

#include "hexworld/meshing/mesher.hpp"

// The reference for the mesher, in the tests and the benchmark.
namespace plain {

using namespace shoal;
using detail::hex::ChunkNeighborhood;
using detail::hex::Section;

inline const Section& section_at(const ChunkNeighborhood& around, ivec3 cell) {
    return (*around.chunks[4 + (cell.x >> 4) + 3 * (cell.z >> 4)])[cell.y >> 4];
}

inline int index_at(ivec3 cell) { return Section::index(cell.x & 15, cell.y & 15, cell.z & 15); }

/// The block at a cell of the middle chunk, or just outside it.
inline Block block_at(const ChunkNeighborhood& around, ivec3 cell) {
    if (cell.y < 0 || cell.y >= HexGrid::layers) return Block::of(cell.y < 0 ? BlockKind::bedrock : BlockKind::air);
    return section_at(around, cell)[index_at(cell)];
}

inline BlockKind kind_at(const ChunkNeighborhood& around, ivec3 cell) {
    if (cell.y < 0 || cell.y >= HexGrid::layers) return block_at(around, cell).kind();
    return section_at(around, cell).kind(index_at(cell));
}

inline int shortfall_at(const ChunkNeighborhood& around, ivec3 cell) {
    using enum BlockKind;
    const Block block = block_at(around, cell);
    if (block.kind() == water && kind_at(around, cell + ivec3(0, 1, 0)) == water) return 0;
    return KindSet{water, fog, cloud, rain}.has(block.kind()) ? 31 - block.amount() / 8 : 0;
}

inline ivec3 next_to(ivec3 cell, int side) { return cell + HexGrid::step(cell.z, static_cast<HexSide>(side)); }

inline unsigned occlusion_of(const ChunkNeighborhood& around, KindSet opaque, ivec3 cell, int side) {
    const auto dark = [&](ivec3 at) { return opaque.has(kind_at(around, at)) ? 1U : 0U; };
    const ivec3 front = next_to(cell, side);
    if (side < 6) {
        return dark(next_to(cell, (side + 5) % 6)) * BlockFace::previous_side |
               dark(next_to(cell, (side + 1) % 6)) * BlockFace::next_side | dark(next_to(front, 7)) * BlockFace::floor |
               dark(next_to(front, 6)) * BlockFace::ceiling;
    }
    unsigned occlusion = 0;
    for (int edge = 0; edge < 6; ++edge) occlusion |= dark(next_to(front, edge)) << edge;
    return occlusion;
}

/// Meshes block by block, with one face for each visible side of each. It skips the sections that are all air.
inline void mesh(const ChunkNeighborhood& around, const BlockKinds& kinds, std::vector<BlockFace>& faces) {
    const KindSet opaque = kinds.opaque();
    const KindSet translucent = kinds.translucent();
    const ivec3 corner = ivec3(around.place.x, 0, around.place.y) * 16;
    faces.clear();
    for (int number = 0; number < 16; ++number) {
        const Section& section = (*around.chunks[4])[number];
        if (section.is_uniform() && !(opaque | translucent).has(section[0].kind())) continue;
        for (int i = 0; i < Section::volume; ++i) {
            const BlockKind kind = section.kind(i);
            if (!(opaque | translucent).has(kind)) continue;
            const ivec3 cell(i / 16 % 16, 16 * number + i % 16, i / 256);
            for (int side = 0; side < 8; ++side) {
                const BlockKind other = kind_at(around, next_to(cell, side));
                const auto add = [&](unsigned occlusion, int shortfall) {
                    faces.push_back(BlockFace::of(corner + cell, side, 1, kind, occlusion).with_shortfall(shortfall));
                };
                if (opaque.has(kind)) {
                    if (!opaque.has(other)) add(occlusion_of(around, opaque, cell, side), 0);
                    continue;
                }
                const int shortfall = shortfall_at(around, cell);
                const bool is_hidden =
                    opaque.has(other) || (translucent.has(other) && other <= kind && other != BlockKind::rain);
                if (kind == BlockKind::rain ? side < 6 : !is_hidden) {
                    add(0, shortfall);
                } else if (kind == BlockKind::water && shortfall > 0) {
                    const int its_shortfall = other == kind ? shortfall_at(around, next_to(cell, side)) : shortfall;
                    if (side == 6) add(0, shortfall);
                    if (side < 6 && its_shortfall < shortfall) add(32 - shortfall, its_shortfall);
                }
            }
        }
    }
}

/// The fast mesher's faces with each run cut into blocks again, in order.
inline std::vector<BlockFace> unmerged(const detail::hex::ChunkMesh& mesh) {
    std::vector<BlockFace> faces;
    for (const auto& section : mesh) {
        for (const BlockFace run : section.faces) {
            for (int y = 0; y < run.length(); ++y) {
                const unsigned lost = (y > 0 ? BlockFace::floor : 0) | (y + 1 < run.length() ? BlockFace::ceiling : 0);
                const bool is_submerged = run.kind() == BlockKind::water && y + 1 < run.length();
                faces.push_back(
                    BlockFace::of(run.cell() + ivec3(0, y, 0), run.side(), 1, run.kind(), run.occlusion() & ~lost)
                        .with_shortfall(is_submerged ? 0 : run.shortfall()));
            }
        }
    }
    std::ranges::sort(faces);
    return faces;
}

}  // namespace plain
