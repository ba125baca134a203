#pragma once

#include "assets/animation/rig.hpp"
#include "assets/gltf/accessors.hpp"
#include "assets/gltf/materials.hpp"

namespace shoal::detail {

/// The node that places a primitive in the scene, and that node's skin.
struct NodePlacement {
    std::uint32_t node;
    std::optional<std::uint32_t> skin;
    /// The number of joints in the skin.
    std::size_t joints;
    /// Whether the node's transform mirrors, which reverses the winding of its triangles.
    bool mirrors;
};

/// A glTF primitive, split into what animation moves and what it leaves alone.
struct GltfPrimitive {
    Rig::Submesh submesh;
    /// The indices, colours and texture coordinates. Positions and normals are not set, since they follow from
    /// `submesh`.
    Mesh mesh;
};

/// Reads a primitive that has positions and is made of triangles. Bad input is thrown as a Refusal.
GltfPrimitive read_primitive(const tinygltf::Primitive& source, const NodePlacement& placement,
                             const GltfMaterial& material, GltfAccessors& accessors, Budget& memory);

}  // namespace shoal::detail
