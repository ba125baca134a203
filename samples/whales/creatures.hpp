#pragma once

#include <shoal/assets/mesh.hpp>

// The procedural meshes of the whale and the herring. Both face +z.
namespace whales {

/// A humpback whale at its true size. The `uv` of a vertex is how far round the throat it lies, and which part it
/// belongs to; see whale.glsl.
shoal::Mesh humpback_mesh();

/// A herring of length 1. `close` chooses the finer of its two levels of detail (LOD).
shoal::Mesh herring_mesh(bool close);

}  // namespace whales
