#include <shoal/physics/tessellation.hpp>

#include <shoal/core/float_mode.hpp>
#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>
#include <shoal/physics/body.hpp>
#include <shoal/physics/character.hpp>
#include <shoal/physics/terrain.hpp>

#include <map>

#include "physics/broad_phase/collider_index.hpp"
#include "physics/shapes/concave_shape.hpp"

namespace shoal {
namespace {

using Facets = std::vector<std::array<vec3, 3>>;

/// How many sides stand for a circle.
constexpr int sectors = 16;
constexpr float sector_angle = 2 * math::pi / sectors;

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
    constexpr int dome_rings = sectors / 4;
    const auto point = [&](int ring, int sector) {
        const bool is_upper = ring > dome_rings;
        const float pitch = sector_angle * static_cast<float>(ring - dome_rings - (is_upper ? 1 : 0));
        const float yaw = sector_angle * static_cast<float>(sector % sectors);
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

void tessellate_cylinder(const detail::WorldShape& cylinder, Facets& facets) {
    const auto rim = [&](int sector, float side) {
        const vec3 outward = math::direction_of(sector_angle * static_cast<float>(sector % sectors), 0);
        return cylinder.to_world(outward * cylinder.half.x + vec3(0, side * cylinder.half.y, 0));
    };
    for (int i = 0; i < sectors; ++i) {
        add_quad(facets, rim(i, -1), rim(i + 1, -1), rim(i + 1, 1), rim(i, 1));
        if (i < 2) continue;
        facets.push_back({rim(0, 1), rim(i - 1, 1), rim(i, 1)});
        facets.push_back({rim(0, -1), rim(i, -1), rim(i - 1, -1)});
    }
}

void tessellate_hull(const detail::WorldShape& shape, Facets& facets) {
    const detail::Hull& hull = shape.hull();
    for (const detail::Hull::Face& face : hull.faces()) {
        const auto corner = [&](std::size_t i) {
            return shape.to_world(hull.vertices()[hull.corners_of(face)[i]] * shape.half);
        };
        for (std::size_t i = 2; i < face.corner_count; ++i) {
            facets.push_back({corner(0), corner(i - 1), corner(i)});
            if (shape.is_mirrored()) std::swap(facets.back()[1], facets.back()[2]);
        }
    }
}

/// Returns whether the piece is a solid.
bool tessellate(const detail::WorldShape& piece, const Bounds& region, Facets& facets) {
    using Kind = detail::WorldShape::Kind;
    switch (piece.kind) {
        case Kind::sphere:
        case Kind::capsule: tessellate_round(piece, facets); return true;
        case Kind::box: tessellate_box(piece, facets); return true;
        case Kind::cylinder: tessellate_cylinder(piece, facets); return true;
        case Kind::hull: tessellate_hull(piece, facets); return true;
        case Kind::triangle:
            facets.push_back(
                {piece.center + piece.axes[0], piece.center + piece.axes[1], piece.center + piece.axes[2]});
            break;
        case Kind::plane: tessellate_plane(piece, region, facets); break;
        case Kind::concave: break;  // No piece is concave.
    }
    return false;
}

/// Calls `visit` for boxes that cover what two boxes share, each small enough for a terrain.
void each_terrain_box(const Bounds& a, const Bounds& b, FunctionRef<void(const Bounds&)> visit) {
    constexpr float side = max_terrain_box / 2;
    const vec3 low = glm::max(a.low, b.low);
    const vec3 high = glm::min(a.high, b.high);
    const ivec3 last((high - low) / side);
    for (int z = 0; z <= last.z; ++z) {
        for (int y = 0; y <= last.y; ++y) {
            for (int x = 0; x <= last.x; ++x) {
                const vec3 corner = low + vec3(x, y, z) * side;
                visit({corner, glm::min(corner + side, high)});
            }
        }
    }
}

/// Tells which entities move, by themselves or with an ancestor. It climbs over no entity twice.
class MovingEntities {
public:
    MovingEntities(const World& world, const StaticFilter& filter) : world_(world), also_moves_(filter.moves) {}

    bool contains(Entity entity) {
        Buffer<Entity, 16> climbed;
        bool moves = moves_itself(entity);
        while (const auto* const parent = moves ? nullptr : world_.try_get<Parent>(entity)) {
            entity = parent->entity;
            if (const auto known = ancestors_.find(entity); known != ancestors_.end()) {
                moves = known->second;
                break;
            }
            climbed.push_back(entity);
            moves = moves_itself(entity);
        }
        for (const Entity ancestor : climbed) ancestors_.emplace(ancestor, moves);
        return moves;
    }

private:
    bool moves_itself(Entity entity) const {
        return world_.has<Body>(entity) || world_.has<CharacterController>(entity) ||
               (also_moves_ && also_moves_(world_, entity));
    }

    const World& world_;
    decltype(StaticFilter::moves) also_moves_;
    std::map<Entity, bool> ancestors_;
};

}  // namespace

void each_static_piece(const World& world, const Bounds& region, FunctionRef<void(const StaticPiece&)> visit,
                       const StaticFilter& filter) {
    const DefaultFloatMode float_mode;
    SHOAL_REQUIRE(detail::within_limit(region.low) && detail::within_limit(region.high),
                  "each_static_piece needs a finite region");
    const detail::ColliderView view = world.cache<detail::ColliderIndex>().view();
    std::vector<const detail::Proxy*> found;
    MovingEntities moving(world, filter);
    for (const detail::ColliderView::Tree& tree : view.used()) {
        tree.proxies->bvh().each_overlap({region, 0, filter.mask}, [&](std::uint32_t id) {
            const detail::Proxy& proxy = (*tree.proxies)[id];
            if (tree.proxies->has(id, tree.removals) && !proxy.trigger && !moving.contains(proxy.entity))
                found.push_back(&proxy);
        });
    }
    std::ranges::sort(found, {}, &detail::Proxy::key);

    using Part = std::pair<std::uint32_t, detail::WorldShape>;
    std::vector<Part> parts;
    Facets facets;
    for (const detail::Proxy* proxy : found) {
        const auto visit_pieces = [&](const Bounds& box) {
            parts.clear();
            each_piece(proxy->shape, box,
                       [&](const detail::WorldShape& piece, std::uint32_t part) { parts.emplace_back(part, piece); });
            std::ranges::sort(parts, {}, &Part::first);
            for (const Part& part : parts) {
                facets.clear();
                const bool is_solid = tessellate(part.second, region, facets);
                visit({proxy->entity, is_solid, facets});
            }
        };
        const Shape shape = world.get<Collider>(proxy->entity).shape;
        if (shape == Shape::terrain) {
            if (filter.endless) each_terrain_box(region, proxy->bounds(), visit_pieces);
        } else if (filter.endless || shape != Shape::plane) {
            visit_pieces(region);
        }
    }
}

}  // namespace shoal
