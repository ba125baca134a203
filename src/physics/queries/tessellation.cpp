#include <shoal/physics/tessellation.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/math/trig.hpp>
#include <shoal/physics/body.hpp>

#include "physics/broad_phase/collider_index.hpp"
#include "physics/shapes/triangle_mesh.hpp"

namespace shoal {
namespace {

using Facets = std::vector<std::array<vec3, 3>>;

/// Adds a quadrilateral, whose corners run counter-clockwise as seen from outside.
void add_quad(Facets& facets, vec3 a, vec3 b, vec3 c, vec3 d) {
    facets.push_back({a, b, c});
    facets.push_back({a, c, d});
}

void tessellate_box(const detail::WorldShape& box, Facets& facets) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {1.0F, -1.0F}) {
            const vec3 face = box.center + box.axes[axis] * (box.half[axis] * side);
            const vec3 u = box.axes[(axis + 1) % 3] * (box.half[(axis + 1) % 3] * side);
            const vec3 v = box.axes[(axis + 2) % 3] * box.half[(axis + 2) % 3];
            add_quad(facets, face - u - v, face + u - v, face + u + v, face - u + v);
        }
    }
}

/// Tessellates a sphere or a capsule as two domes, with a band between them.
void tessellate_round(const detail::WorldShape& shape, Facets& facets) {
    constexpr int sectors = 16;
    constexpr int dome_rings = sectors / 4;
    const auto point = [&](int ring, int sector) {
        constexpr float step = 2 * math::pi / sectors;
        const bool is_upper = ring > dome_rings;
        const float pitch = step * static_cast<float>(ring - dome_rings - (is_upper ? 1 : 0));
        const float yaw = step * static_cast<float>(sector % sectors);
        const float level = std::max(math::cos(pitch), 0.0F);
        const vec3 outward(level * math::sin(yaw), math::sin(pitch), level * math::cos(yaw));
        return shape.to_world(outward * shape.radius + vec3(0, is_upper ? shape.half.y : -shape.half.y, 0));
    };
    for (int ring = 0; ring <= 2 * dome_rings; ++ring) {
        for (int i = 0; i < sectors; ++i)
            add_quad(facets, point(ring, i), point(ring, i + 1), point(ring + 1, i + 1), point(ring + 1, i));
    }
}

void tessellate_plane(const detail::WorldShape& plane, const Bounds& region, Facets& facets) {
    const vec3 up = plane.axes[1];
    const vec3 middle = region.center() - up * glm::dot(region.center() - plane.center, up);
    const vec3 u = detail::perpendicular_to(up) * glm::length(region.sides());
    const vec3 v = glm::cross(up, u);
    add_quad(facets, middle - u - v, middle + u - v, middle + u + v, middle - u + v);
}

StaticPiece::Kind tessellate(const detail::WorldShape& piece, const Bounds& region, Facets& facets) {
    using Kind = detail::WorldShape::Kind;
    if (piece.kind == Kind::triangle) {
        facets.push_back({piece.center + piece.axes[0], piece.center + piece.axes[1], piece.center + piece.axes[2]});
        return StaticPiece::Kind::surface;
    }
    if (piece.kind == Kind::plane) {
        tessellate_plane(piece, region, facets);
        return StaticPiece::Kind::plane;
    }
    if (piece.kind == Kind::box) {
        tessellate_box(piece, facets);
    } else {
        tessellate_round(piece, facets);
    }
    return StaticPiece::Kind::solid;
}

}  // namespace

void each_static_piece(const World& world, const Bounds& region, FunctionRef<void(const StaticPiece&)> visit,
                       std::uint32_t mask) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(detail::within_limit(region.low) && detail::within_limit(region.high),
                  "each_static_piece needs a finite region");
    const detail::ColliderView view = world.cache<detail::ColliderIndex>().view();
    std::vector<const detail::Proxy*> found;
    for (const detail::ColliderView::Tree& tree : view.used()) {
        tree.proxies->bvh().each_overlap({region, 0, mask}, [&](std::uint32_t id) {
            const detail::Proxy& proxy = (*tree.proxies)[id];
            if (tree.proxies->has(id, tree.removals) && !proxy.trigger && !world.has<Body>(proxy.owner))
                found.push_back(&proxy);
        });
    }
    std::ranges::sort(found, {}, &detail::Proxy::key);

    using Part = std::pair<std::uint32_t, detail::WorldShape>;
    std::vector<Part> parts;
    Facets facets;
    for (const detail::Proxy* proxy : found) {
        parts.clear();
        each_piece(proxy->shape, region,
                   [&](const detail::WorldShape& piece, std::uint32_t part) { parts.emplace_back(part, piece); });
        std::ranges::stable_sort(parts, {}, &Part::first);
        for (const Part& part : parts) {
            facets.clear();
            const StaticPiece::Kind kind = tessellate(part.second, region, facets);
            visit({proxy->entity, kind, facets});
        }
    }
}

}  // namespace shoal
