#include "navigation/baking/scenery.hpp"

#include <shoal/container/detail/refusal.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/math/trig.hpp>
#include <shoal/navigation/agent.hpp>
#include <shoal/navigation/obstacle.hpp>
#include <shoal/physics/terrain.hpp>

#include "navigation/mesh/plane.hpp"

namespace shoal::detail::nav {
namespace {

/// A point whose height is to be found on the scenery.
struct HeightProbe {
    /// The row of the grid that it is in.
    int row;
    vec2 at;
    float guess;
    float* height;
    bool has_hit = false;
};

/// The height of a triangle over a point, or NaN if it lies elsewhere.
float height_on(const Scenery::Triangle& triangle, vec2 point) {
    const glm::dvec3 u = glm::dvec3(triangle[1]) - glm::dvec3(triangle[0]);
    const glm::dvec3 v = glm::dvec3(triangle[2]) - glm::dvec3(triangle[0]);
    const glm::dvec2 offset = glm::dvec2(point) - glm::dvec2(flat(triangle[0]));
    const double area = u.x * v.z - u.z * v.x;
    const double along_u = (offset.x * v.z - offset.y * v.x) / area;
    const double along_v = (u.x * offset.y - u.z * offset.x) / area;
    if (!(std::min({along_u, along_v, 1 - along_u - along_v}) > -1e-6)) return NAN;
    return static_cast<float>(triangle[0].y + along_u * u.y + along_v * v.y);
}

/// Whether a world has a terrain that no search would meet yet.
bool lacks_terrain_entity(const World& world) {
    const auto* const slot = world.try_singleton<const TerrainSlot>();
    return slot && slot->revision && slot->revision(world) &&
           world.query<With<TerrainTag>, Including<Disabled>>().empty();
}

}  // namespace

Scenery::Scenery(const World& world, const NavBakeSettings& settings)
    : world_(world), settings_(settings), region_(settings.region), min_upward_(math::cos(settings.max_slope) - 1e-4F) {
    if (lacks_terrain_entity(world))
        refuse({"the world's terrain or blocks have no entity yet: call terrain_entity(world) before the bake"});
    if (region_ != Bounds()) return;
    each_piece_in(Bounds::around(vec3(0), vec3(max_coordinate)), false, [&](const StaticPiece& piece) {
        for (const Triangle& triangle : piece.triangles) {
            for (const vec3 corner : triangle) region_.include(corner);
        }
    });
    if (region_ == Bounds()) refuse({"the world has no static collider that has an end, so it needs a region"});
    region_ = region_.padded(4);
}

void Scenery::each_piece_in(const Bounds& box, bool endless, FunctionRef<void(const StaticPiece&)> visit) const {
    const auto moves = [](const World& world, Entity entity) {
        return world.has<NavObstacle>(entity) || world.has<NavAgent>(entity);
    };
    each_static_piece(world_, box, visit, {settings_.mask, endless, moves});
}

bool Scenery::is_walkable(const StaticPiece& piece, const Triangle& triangle) const {
    const vec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
    const float upward = piece.is_solid ? normal.y : std::abs(normal.y);
    return upward > min_upward_ * glm::length(normal);
}

const char* Scenery::why_no_ground() const {
    bool has_piece = false;
    bool has_walkable = false;
    each_piece([&](const StaticPiece& piece) {
        has_piece = true;
        for (const Triangle& triangle : piece.triangles) has_walkable = has_walkable || is_walkable(piece, triangle);
    });
    if (!has_piece && !world_.has_singleton<TerrainSlot>())
        return "no static collider on the layers of the mask reaches into it, and blocks need the PhysicsPlugin";
    if (!has_piece) return "no static collider or terrain on the layers of the mask reaches into it";
    if (!has_walkable) return "all in it is steeper than max_slope";
    return "what is level enough lies above or below it, or has no room for agent_radius and agent_height";
}

void Scenery::settle_heights(Outline& outline) const {
    const auto row_of = [&](float z) {
        return static_cast<int>((std::clamp(z, region_.low.z, region_.high.z) - region_.low.z) /
                                settings_.polygon_size);
    };
    std::vector<HeightProbe> probes;
    const auto add_probe = [&](vec2 at, float& height) { probes.push_back({row_of(at.y), at, height, &height}); };
    const auto order = [](const HeightProbe& probe) { return std::pair(probe.row, probe.at.x); };
    const float window = std::max(settings_.max_step, 2 * settings_.cell_height + settings_.cell_size);

    const auto try_triangle = [&](const Triangle& triangle) {
        Bounds box;
        for (const vec3 corner : triangle) box.include(corner);
        for (int row = row_of(box.low.z); row <= row_of(box.high.z); ++row) {
            for (auto probe = std::ranges::lower_bound(probes, std::pair(row, box.low.x), {}, order);
                 probe != probes.end() && order(*probe) <= std::pair(row, box.high.x); ++probe) {
                const float height = height_on(triangle, probe->at);
                if (!(std::abs(height - probe->guess) <= window) || (probe->has_hit && height <= *probe->height))
                    continue;
                *probe->height = height;
                probe->has_hit = true;
            }
        }
    };
    const auto settle_probes = [&] {
        std::ranges::sort(probes, {}, order);
        each_piece([&](const StaticPiece& piece) {
            for (const Triangle& triangle : piece.triangles) {
                if (is_walkable(piece, triangle)) try_triangle(triangle);
            }
        });
        probes.clear();
    };

    for (Outline::Vertex& vertex : outline.vertices) add_probe(outline.to_world(vertex.at), vertex.height);
    settle_probes();
    std::vector<ivec2> ring;
    for (Outline::Face& face : outline.faces) {
        double sum = 0;
        for (const std::uint32_t vertex : face.vertices) sum += outline.vertices[vertex].height;
        face.height = static_cast<float>(sum / static_cast<double>(face.vertices.size()));
        outline.ring_of(face.vertices, ring);
        add_probe(outline.to_world(centroid(ring)), face.height);
    }
    settle_probes();
}

}  // namespace shoal::detail::nav
