#pragma once

#include <shoal/assets/mesh.hpp>
#include <shoal/core/function.hpp>

#include <span>

namespace whales {

/// Adds a smooth sheet of quadrilaterals. `at(u, v)` gives all of a vertex but its normal, for u and v from 0 to 1. The
/// sheet faces the side from which v lies anticlockwise of u, or with `flipped`, the other.
void add_patch(shoal::Mesh& mesh, shoal::ivec2 steps, shoal::FunctionRef<shoal::Vertex(float u, float v)> at,
               bool flipped = false);

/// A Catmull-Rom spline through evenly spaced points, evaluated at a share of the way from the first to the last.
shoal::vec4 curve_through(std::span<const shoal::vec4> points, float share);

}  // namespace whales
