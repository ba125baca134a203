#pragma once

#include <shoal/assets/mesh.hpp>

namespace boids {

enum class Detail : std::uint8_t { close, distant };

/// A fish one unit long that faces +z: blue above, silver below, with yellow fins.
shoal::Mesh fish_mesh(Detail detail);

}  // namespace boids
