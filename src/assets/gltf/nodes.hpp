#pragma once

#include "assets/animation/rig.hpp"
#include "assets/gltf/accessors.hpp"

// Reads the nodes and skins of a glTF file. Bad input is thrown as a Refusal.
namespace shoal::detail {

/// Reads the node hierarchy and the skins. The file's nodes keep their indices, and instances follow them.
Rig read_rig(GltfFile& file, GltfAccessors& accessors, Budget& memory);

/// The roots of the file's default scene; or all roots, if the file has no scene.
std::vector<std::uint32_t> scene_roots(const tinygltf::Model& document, const Rig& rig);

}  // namespace shoal::detail
