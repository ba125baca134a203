#pragma once

#include "assets/animation/rig.hpp"
#include "assets/gltf/accessors.hpp"
#include "assets/gltf/materials.hpp"

namespace shoal::detail {

/// What a primitive's material and node mean for reading it.
struct PrimitiveContext {
    const GltfMaterial& material;
    /// The number of joints in the skin, or 0 if the primitive is rigid.
    std::size_t joints;
    /// Whether the node's transform mirrors, which reverses the winding of its triangles.
    bool mirrors;
};

/// A glTF primitive, split into what animation moves and what it leaves alone.
struct GltfPrimitive {
    Submesh submesh;
    /// The indices, colours and texture coordinates. Positions, normals and tangents are not set, since they follow
    /// from `submesh`.
    Mesh mesh;
    /// Empty unless the material has maps.
    std::vector<MapVertex> map_vertices;
};

/// Reads a primitive that has positions and is made of triangles. Bad input is thrown as a Refusal.
GltfPrimitive read_primitive(GltfFile& file, std::size_t mesh, std::size_t index, const PrimitiveContext& context,
                             GltfAccessors& accessors, Budget& memory);

}  // namespace shoal::detail
