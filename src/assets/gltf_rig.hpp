#pragma once

#include "assets/accessors.hpp"
#include "assets/rig.hpp"

// The nodes, skins and animations of a glTF file. A fault is thrown as a Refusal.
namespace shoal::detail {

/// It has no pieces yet.
Rig read_skeleton(const tinygltf::Model& document, Accessors& accessors, Budget& memory);

/// Each has a name of its own.
std::vector<Animation> read_animations(const tinygltf::Model& document, const Rig& rig, Accessors& accessors);

/// The nodes of the file's scene, parents first. A file with no scene shows all.
std::vector<std::uint32_t> shown_nodes(const tinygltf::Model& document, const Rig& rig);

}  // namespace shoal::detail
