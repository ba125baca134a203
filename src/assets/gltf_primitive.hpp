#pragma once

#include "assets/accessors.hpp"
#include "assets/gltf_materials.hpp"
#include "assets/rig.hpp"

namespace shoal::detail {

/// Where a primitive is used.
struct Mount {
    std::uint32_t node;
    std::optional<std::uint32_t> skin;
    std::size_t joints;
    /// Whether the node turns its triangles inside out.
    bool mirrors;
};

struct Primitive {
    Rig::Piece piece;
    /// Its vertices lack their positions and normals, which follow from the piece.
    Mesh mesh;
};

/// For one that has positions, and is made of triangles. A fault is thrown as a Refusal.
Primitive read_primitive(const tinygltf::Primitive& source, const Mount& mount, const Surface& surface,
                         Accessors& accessors, Budget& memory);

}  // namespace shoal::detail
