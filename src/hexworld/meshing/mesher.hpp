#pragma once

#include <shoal/hexworld/meshes.hpp>
#include <shoal/simd/target.hpp>

#include <array>
#include <vector>

#include "hexworld/blocks/chunk.hpp"
#include "hexworld/meshing/view_filter.hpp"

namespace shoal::detail::hex {

/// The faces of one section, in the groups that SectionFaces describes.
struct SectionMesh {
    std::vector<BlockFace> faces;
    SectionFaces::GroupStarts starts{};
};

/// The meshes of a chunk's sections, from the bottom up.
using ChunkMesh = std::array<SectionMesh, section_count>;

/// Meshes these sections of the middle chunk into `mesh`, by binary greedy meshing: bitmasks of columns cull hidden
/// faces, and equal sides merge upwards.
///
/// An opaque block shows a face to any block that is not opaque. A translucent one shows a face to what is not drawn,
/// and to translucent kinds of a higher number, so that there is never more than one face between two blocks. Rain
/// hides nothing, and has all its sides and no top or bottom.
void mesh_sections(const ChunkNeighborhood& around, SectionSet sections, const BlockKinds& kinds,
                   const ViewFilter& filter, SimdTarget simd, ChunkMesh& mesh);

}  // namespace shoal::detail::hex
