#pragma once

#include <shoal/hexworld/meshes.hpp>
#include <shoal/hexworld/terrain.hpp>
#include <shoal/simd/target.hpp>

#include <vector>

#include "hexworld/lens.hpp"

namespace shoal::detail::hex {

using Face = BlockFace;
using GroupStarts = SectionFaces::GroupStarts;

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
