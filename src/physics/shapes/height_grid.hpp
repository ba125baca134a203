#pragma once

#include "physics/shapes/concave_shape.hpp"

namespace shoal::detail {

/// A valid HeightField prepared for queries. Its triangles are made when they are asked for. The two of the square at
/// column x and row z have the parts `2 * (z * (columns - 1) + x)` and the next.
class HeightGrid final : public TriangleTree {
public:
    HeightGrid(const HeightField& source, JobSystem& jobs, SimdTarget simd);

    void each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const override;

private:
    /// An entry of the BVH is a tile with this many squares along each side.
    static constexpr int tile_side = 2;

    float test_entry(const WorldShape& whole, std::uint32_t id, Test test) const override;
    /// A point of the grid, in the shape's own space.
    vec3 point_at(ivec2 place) const {
        return {corner_.x + static_cast<float>(place.x), heights_[place.y * (squares_.x + 1) + place.x],
                corner_.y + static_cast<float>(place.y)};
    }
    /// The bounds of the squares from `low` up to, but not with, `high`.
    Bounds bounds_of(ivec2 low, ivec2 high) const;
    void visit_square(const WorldShape& whole, ivec2 square, Visit visit) const;

    std::vector<float> heights_;
    /// How many squares and tiles there are along x and z.
    ivec2 squares_;
    ivec2 tiles_;
    /// The x and z of the first point.
    vec2 corner_;
};

}  // namespace shoal::detail
