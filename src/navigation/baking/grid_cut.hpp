#pragma once

#include <shoal/core/function.hpp>

#include <map>

#include "navigation/mesh/outline.hpp"

namespace shoal::detail::nav {

/// Cuts large convex polygons along a grid, and joins the pieces within each square again. Open ground so becomes plain
/// squares, on which a flow field has no seams and an obstacle closes only its surroundings.
class GridCutter {
public:
    /// `outline` has its sizes, and gets the vertices and faces. The heights of the faces are left to the caller.
    explicit GridCutter(Outline& outline) : outline_(outline) {}

    /// Adds a polygon of lattice points. Only pieces of one `area` are joined. `height_at` gives its rough height.
    void add(std::span<const ivec2> ring, int area, FunctionRef<float(ivec2)> height_at);
    /// Joins the pieces, and writes the faces.
    void finish();

private:
    using Loop = std::vector<std::uint32_t>;
    struct Piece {
        Loop loop;
        int area;
    };

    std::uint32_t weld(ivec2 at, float height);
    bool is_convex_loop(const Loop& loop) const;
    void add_convex_parts(const Loop& loop, int area, std::vector<Piece>& pieces) const;
    bool join(std::vector<Piece>& pieces, std::span<const std::size_t> chosen) const;
    void join_within_square(std::vector<Piece>& pieces) const;
    void drop_needless_vertices();

    Outline& outline_;
    /// The vertices at each lattice point, one for each floor.
    std::multimap<std::pair<int, int>, std::uint32_t> welded_;
    /// The pieces of each square, by its row and column.
    std::map<std::pair<int, int>, std::vector<Piece>> squares_;
};

}  // namespace shoal::detail::nav
