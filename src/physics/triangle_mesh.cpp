#include "physics/triangle_mesh.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/math/rotation.hpp>

#include <numeric>
#include <tuple>

namespace shoal::detail {
namespace {

vec3 area_vector(const mat3& corners) { return glm::cross(corners[1] - corners[0], corners[2] - corners[0]); }

/// Thinner ones have a normal that is mostly rounding.
bool has_area(const mat3& corners) {
    const float longest = largest({length_squared(corners[1] - corners[0]), length_squared(corners[2] - corners[1]),
                                   length_squared(corners[0] - corners[2])});
    return longest > 1e-12F && glm::length(area_vector(corners)) > 1e-6F * longest;
}

/// For each vertex, one number for all that are at its place, since exporters split them along seams.
std::vector<std::uint32_t> welded(const std::vector<vec3>& vertices) {
    std::vector<std::uint32_t> order(vertices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {},
                      [&](std::uint32_t i) { return std::tie(vertices[i].x, vertices[i].y, vertices[i].z); });
    std::vector<std::uint32_t> places(vertices.size());
    for (std::uint32_t i = 1; i < order.size(); ++i) {
        places[order[i]] = vertices[order[i]] == vertices[order[i - 1]] ? places[order[i - 1]] : i;
    }
    return places;
}

}  // namespace

TriangleMesh::TriangleMesh(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd) : source_(source) {
    std::vector<TreeBox> boxes(source.indices.size() / 3);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        const mat3 at = corners(i);
        const Aabb box = Aabb{at[0], at[0]}.joined({at[1], at[1]}).joined({at[2], at[2]});
        bounds_ = bounds_.joined(box);
        for (const auto word : std::bit_cast<std::array<std::uint32_t, 9>>(at)) digest_ = mix_bits(digest_ + word);
        boxes[i] = {box.padded(1e-5F * largest(box.size())), has_area(at) ? 1U : 0U};
    }
    tree_.build(boxes, jobs, simd);
    find_ridges(boxes);
}

mat3 TriangleMesh::corners(std::size_t number) const {
    const std::uint32_t* const at = &source_.indices[3 * number];
    return {source_.vertices[at[0]], source_.vertices[at[1]], source_.vertices[at[2]]};
}

Solid TriangleMesh::triangle(const Solid& whole, std::uint32_t number) const {
    const mat3 at = corners(number);
    Solid piece = Solid::ball(whole.to_world(at[0] * whole.half), 0, whole.planar);
    piece.kind = Solid::Kind::triangle;
    piece.axes = {vec3(0), whole.axes * ((at[1] - at[0]) * whole.half), whole.axes * ((at[2] - at[0]) * whole.half)};
    return piece;
}

void TriangleMesh::find_ridges(std::span<const TreeBox> boxes) {
    const std::vector<std::uint32_t> places = welded(source_.vertices);
    std::vector<std::pair<BoxPair, std::uint32_t>> sides;
    for (std::uint32_t side = 0; side < 3 * boxes.size(); ++side) {
        if (boxes[side / 3].layers == 0) continue;
        const std::uint32_t next = side - side % 3 + (side + 1) % 3;
        sides.emplace_back(pair_of(places[source_.indices[side]], places[source_.indices[next]]), side);
    }
    std::ranges::sort(sides);

    // A side is a seam from wherever some other triangle at it runs on flat, or rises.
    ridges_.assign(boxes.size(), 0b111'111);
    const auto compare = [&](std::uint32_t side, std::uint32_t other) {
        const mat3 own = corners(side / 3);
        const vec3 from = own[static_cast<int>(side % 3)];
        const vec3 along = glm::normalize(own[static_cast<int>((side + 1) % 3)] - from);
        const vec3 normal = math::normalize_or(area_vector(own), vec3(0));
        const vec3 wing = corners(other / 3)[static_cast<int>((other + 2) % 3)] - from;
        const vec3 onward = math::normalize_or(wing - along * glm::dot(wing, along), vec3(0));
        const float rise = glm::dot(onward, normal);
        const bool flat = std::abs(rise) < least_bend;
        if (flat && glm::dot(onward, glm::cross(along, normal)) < 0) return;  // It is folded back onto this one.
        const unsigned seams = (flat || rise > 0 ? 1U : 0U) | (flat || rise < 0 ? 8U : 0U);
        ridges_[side / 3] &= static_cast<std::uint8_t>(~(seams << side % 3));
    };
    constexpr std::size_t most_at_a_side = 4;
    for (std::size_t i = 0; i < sides.size(); ++i) {
        const std::size_t end = std::min(sides.size(), i + most_at_a_side);
        for (std::size_t j = i + 1; j < end && sides[j].first == sides[i].first; ++j) {
            compare(sides[i].second, sides[j].second);
            compare(sides[j].second, sides[i].second);
        }
    }
}

const TriangleMesh* MeshShelf::find(const CollisionMesh& source, JobSystem& jobs, SimdTarget simd) {
    const auto [place, is_new] = meshes_.try_emplace(&source);
    if (is_new && source.shoal_validate()) place->second = std::make_unique<TriangleMesh>(source, jobs, simd);
    return place->second.get();
}

vec3 local_half(const Solid& mesh, vec3 half) {
    const mat3 spread(glm::abs(mesh.axes[0]), glm::abs(mesh.axes[1]), glm::abs(mesh.axes[2]));
    return half * spread / glm::abs(mesh.half);
}

}  // namespace shoal::detail
