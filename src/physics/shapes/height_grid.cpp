#include "physics/shapes/height_grid.hpp"

#include "physics/support/hash_words.hpp"

namespace shoal::detail {
namespace {

/// One of a square's two triangles: its corners, anticlockwise from above, and the third corner of its neighbour at
/// each edge. All are relative to the square.
struct GridTriangle {
    std::array<ivec2, 3> corners;
    std::array<ivec2, 3> wings;
};
constexpr std::array<GridTriangle, 2> triangles_of_a_square{
    {{{{{0, 0}, {0, 1}, {1, 1}}}, {{{-1, 0}, {1, 2}, {1, 0}}}},
     {{{{0, 0}, {1, 1}, {1, 0}}}, {{{0, 1}, {2, 1}, {0, -1}}}}}};

}  // namespace

HeightGrid::HeightGrid(const HeightField& source, JobSystem& jobs, SimdTarget simd)
    : heights_(source.heights),
      squares_(source.columns - 1, source.heights.size() / source.columns - 1),
      tiles_((squares_ + tile_side - 1) / tile_side),
      corner_(vec2(squares_) * -0.5F) {
    bounds_ = bounds_of({0, 0}, squares_);
    digest_ = source.columns;
    for (const float height : heights_) digest_ = hash_words(digest_, height);
    std::vector<BvhEntry> boxes;
    for (int tile = 0; tile < tiles_.x * tiles_.y; ++tile) {
        const ivec2 low = ivec2(tile % tiles_.x, tile / tiles_.x) * tile_side;
        const Bounds box = bounds_of(low, glm::min(low + tile_side, squares_));
        boxes.push_back({box.padded(1e-5F * max_component(box.sides()))});
    }
    tree_.build(boxes, jobs, simd);
}

Bounds HeightGrid::bounds_of(ivec2 low, ivec2 high) const {
    Bounds box;
    for (int z = low.y; z <= high.y; ++z) {
        for (int x = low.x; x <= high.x; ++x) box.include(point_at({x, z}));
    }
    return box;
}

void HeightGrid::visit_square(const WorldShape& whole, ivec2 square, Visit visit) const {
    auto part = static_cast<std::uint32_t>(2 * (square.y * squares_.x + square.x));
    for (const GridTriangle& triangle : triangles_of_a_square) {
        const mat3 corners(point_at(square + triangle.corners[0]), point_at(square + triangle.corners[1]),
                           point_at(square + triangle.corners[2]));
        WorldShape piece = world_triangle(whole, corners);
        // Bends are judged in world space, since a height field is usually stretched.
        for (int i = 0; i < 3 && piece.kind == WorldShape::Kind::triangle; ++i) {
            const ivec2 wing = square + triangle.wings[i];
            if (wing != glm::clamp(wing, ivec2(0), squares_)) continue;
            const unsigned internal = internal_sides(piece.face_normal(), piece.axes[(i + 1) % 3] - piece.axes[i],
                                                     whole.axes * ((point_at(wing) - corners[i]) * whole.half));
            piece.active_edges &= static_cast<std::uint8_t>(~(internal << i));
        }
        visit(piece, part++);
    }
}

void HeightGrid::each_in_box(const WorldShape& whole, const Bounds& box, Visit visit) const {
    const Bounds local = local_box(whole, box);
    if (!local.overlaps(bounds_)) return;
    const auto square_at = [&](vec3 point) {
        return ivec2(glm::clamp(vec2(point.x, point.z) - corner_, vec2(0), vec2(squares_ - 1)));
    };
    const ivec2 low = square_at(local.low - 1e-3F);
    const ivec2 high = square_at(local.high + 1e-3F);
    for (ivec2 square = low; square.y <= high.y; ++square.y) {
        for (square.x = low.x; square.x <= high.x; ++square.x) {
            if (bounds_of(square, square + 1).padded(1e-4F).overlaps(local)) visit_square(whole, square, visit);
        }
    }
}

float HeightGrid::test_entry(const WorldShape& whole, std::uint32_t id, Test test) const {
    const ivec2 low = ivec2(static_cast<int>(id) % tiles_.x, static_cast<int>(id) / tiles_.x) * tile_side;
    const ivec2 high = glm::min(low + tile_side, squares_);
    float reach = 0;
    for (ivec2 square = low; square.y < high.y; ++square.y) {
        for (square.x = low.x; square.x < high.x; ++square.x)
            visit_square(whole, square,
                         [&](const WorldShape& piece, std::uint32_t part) { reach = test(piece, part); });
    }
    return reach;
}

}  // namespace shoal::detail
