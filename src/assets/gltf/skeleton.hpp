#pragma once

#include "assets/animation/rig.hpp"
#include "assets/gltf/accessors.hpp"

// Reads the nodes, skins and animations of a glTF file. Bad input is thrown as a Refusal.
namespace shoal::detail {

/// Reads the node hierarchy and the skins into a rig that has no submeshes yet.
Rig read_skeleton(const tinygltf::Model& document, GltfAccessors& accessors, Budget& memory);

/// Reads the animations, and gives each a unique name.
std::vector<Animation> read_animations(const tinygltf::Model& document, const Rig& rig, GltfAccessors& accessors);

/// The nodes of the file's default scene, parents first; or all nodes, if the file has no scene.
std::vector<std::uint32_t> scene_nodes(const tinygltf::Model& document, const Rig& rig);

}  // namespace shoal::detail
