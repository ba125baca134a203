#pragma once

#include <shoal/assets/mesh.hpp>

// Both face +z.
namespace whales {

/// At its true size. The `uv` of a vertex is how far round the throat it lies, and which part it belongs to; see
/// whale.glsl.
shoal::Mesh humpback_mesh();

/// 1 long.
shoal::Mesh herring_mesh(bool close);

}  // namespace whales
