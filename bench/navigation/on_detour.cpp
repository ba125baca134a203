#include <shoal/physics/tessellation.hpp>

#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include <map>

#include "navigation/chase.hpp"

namespace bench {
namespace {

constexpr int most_corners = DT_VERTS_PER_POLYGON;
constexpr NavBakeSettings baked_for;

/// Polygons in the form that Detour takes: for each, its vertices and then its neighbours.
struct PolygonSoup {
    Bounds bounds;
    float cell_size = baked_for.cell_size;
    std::vector<unsigned short> vertices;
    std::vector<unsigned short> polygons;
};

Bounds bounds_of(const NavMesh& mesh) {
    Bounds bounds;
    mesh.each_polygon([&](std::span<const vec3> corners) {
        for (const vec3 corner : corners) bounds.include(corner);
    });
    return bounds.padded(2);
}

/// Shoal's polygons. The few that have more corners than Detour takes are cut into a fan.
PolygonSoup copy_polygons(const NavMesh& mesh) {
    PolygonSoup soup{bounds_of(mesh), 1.0F / 256};
    std::map<std::array<int, 3>, unsigned short> numbers;
    std::map<std::pair<int, int>, std::size_t> open_edges;
    const auto number_of = [&](vec3 corner) {
        const ivec3 at((corner - soup.bounds.low) / vec3(soup.cell_size, baked_for.cell_height, soup.cell_size) + 0.5F);
        const auto [entry, is_new] = numbers.try_emplace({at.x, at.y, at.z}, numbers.size());
        for (int axis = 0; is_new && axis < 3; ++axis) soup.vertices.push_back(static_cast<unsigned short>(at[axis]));
        return entry->second;
    };
    const auto add = [&](std::span<const unsigned short> ring) {
        constexpr std::size_t stride = 2 * std::size_t{most_corners};
        const std::size_t first = soup.polygons.size();
        soup.polygons.resize(first + stride, RC_MESH_NULL_IDX);
        for (std::size_t i = 0; i < ring.size(); ++i) {
            soup.polygons[first + i] = ring[i];
            const std::size_t slot = first + most_corners + i;
            const auto [twin, is_new] = open_edges.try_emplace(std::minmax(ring[i], ring[(i + 1) % ring.size()]), slot);
            if (is_new) continue;
            soup.polygons[slot] = static_cast<unsigned short>(twin->second / stride);
            soup.polygons[twin->second] = static_cast<unsigned short>(first / stride);
        }
    };
    mesh.each_polygon([&](std::span<const vec3> corners) {
        std::vector<unsigned short> ring;
        std::transform(corners.rbegin(), corners.rend(), std::back_inserter(ring), number_of);
        for (; ring.size() > most_corners; ring.erase(ring.begin() + 1, ring.begin() + most_corners - 1))
            add(std::span(ring).first(most_corners));
        add(ring);
    });
    return soup;
}

/// The polygons that Recast makes of the level, with the settings of its own demo for this agent.
PolygonSoup bake_large_polygons(const World& level) {
    PolygonSoup soup{bounds_of(level.singleton<NavMesh>())};
    const ivec3 size(soup.bounds.sides() / soup.cell_size);
    constexpr int headroom = 18;
    constexpr int climb = 4;
    constexpr int radius = 2;
    rcContext context(false);
    rcHeightfield solid;
    rcCreateHeightfield(&context, solid, size.x, size.z, &soup.bounds.low.x, &soup.bounds.high.x, soup.cell_size,
                        baked_for.cell_height);
    each_static_piece(level, soup.bounds, [&](const StaticPiece& piece) {
        for (const auto& [a, b, c] : piece.triangles) {
            const bool is_ground = glm::normalize(glm::cross(b - a, c - a)).y > 0.7F;
            rcRasterizeTriangle(&context, &a.x, &b.x, &c.x, is_ground ? RC_WALKABLE_AREA : RC_NULL_AREA, solid);
        }
    });
    rcFilterWalkableLowHeightSpans(&context, headroom, solid);
    rcCompactHeightfield open;
    rcContourSet contours;
    rcPolyMesh mesh;
    SHOAL_REQUIRE(rcBuildCompactHeightfield(&context, headroom, climb, solid, open) &&
                      rcErodeWalkableArea(&context, radius, open) && rcBuildDistanceField(&context, open) &&
                      rcBuildRegions(&context, open, 0, 64, 400) &&
                      rcBuildContours(&context, open, 1.3F, 60, contours) &&
                      rcBuildPolyMesh(&context, contours, most_corners, mesh),
                  "Recast failed");
    soup.vertices.assign(mesh.verts, mesh.verts + std::ptrdiff_t{3} * mesh.nverts);
    soup.polygons.assign(mesh.polys, mesh.polys + std::ptrdiff_t{2} * most_corners * mesh.npolys);
    return soup;
}

/// Detour's crowd. Each agent gets its whole path before the clock starts, and the end of its corridor then follows the
/// goal by `moveTargetPosition`, which Detour's manual gives for a moving target. Asking for new paths would be slower.
class DetourChase : public Chase {
public:
    DetourChase(const PolygonSoup& soup, std::span<const vec3> starts, vec3 goal, bool avoids) {
        load(soup);
        const NavAgent model;
        SHOAL_REQUIRE(crowd_.init(static_cast<int>(starts.size()), model.radius, &mesh_) &&
                          dtStatusSucceed(query_.init(&mesh_, 65535)),
                      "Detour has no memory");
        dtObstacleAvoidanceParams sampling = *crowd_.getObstacleAvoidanceParams(0);
        sampling.velBias = 0.5F;
        sampling.adaptiveDivs = 5;
        sampling.adaptiveRings = 2;
        sampling.adaptiveDepth = 1;
        crowd_.setObstacleAvoidanceParams(0, &sampling);
        const dtCrowdAgentParams params{
            .radius = model.radius,
            .height = baked_for.agent_height,
            .maxAcceleration = model.acceleration,
            .maxSpeed = model.speed,
            .collisionQueryRange = model.radius * (avoids ? 8 : 3.25F),
            .pathOptimizationRange = model.radius * 30,
            .separationWeight = 2,
            .updateFlags = static_cast<unsigned char>(DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO |
                                                      (avoids ? DT_CROWD_OBSTACLE_AVOIDANCE : DT_CROWD_SEPARATION))};
        dtPolyRef end = 0;
        vec3 target;
        query_.findNearestPoly(&goal.x, crowd_.getQueryExtents(), crowd_.getFilter(0), &end, &target.x);
        for (const vec3 start : starts) {
            dtCrowdAgent& agent = *crowd_.getEditableAgent(crowd_.addAgent(&start.x, &params));
            std::array<dtPolyRef, 255> path{};
            int length = 0;
            query_.findPath(agent.corridor.getFirstPoly(), end, agent.npos, &target.x, crowd_.getFilter(0), path.data(),
                            &length, path.size());
            if (length == 0 || path[length - 1] != end) continue;
            agent.corridor.setCorridor(&target.x, path.data(), length);
            agent.targetState = DT_CROWDAGENT_TARGET_VALID;
            agent.targetRef = end;
        }
    }

    void tick(vec3 goal) override {
        // Each agent hears of the goal in every 24th tick, which is about as often as Shoal's field is renewed.
        constexpr int turns = 24;
        for (int i = ticks_++ % turns; i < crowd_.getAgentCount(); i += turns) {
            dtCrowdAgent& agent = *crowd_.getEditableAgent(i);
            if (agent.targetState != DT_CROWDAGENT_TARGET_VALID) continue;
            agent.corridor.moveTargetPosition(&goal.x, &query_, crowd_.getFilter(0));
            agent.targetRef = agent.corridor.getLastPoly();
        }
        crowd_.update(tick_seconds, nullptr);
    }

    std::vector<vec3> positions() const override {
        std::vector<vec3> all;
        for (int i = 0; i < crowd_.getAgentCount(); ++i) {
            const float* const at = crowd_.getAgent(i)->npos;
            all.emplace_back(at[0], at[1], at[2]);
        }
        return all;
    }

private:
    void load(const PolygonSoup& soup) {
        const std::size_t count = soup.polygons.size() / most_corners / 2;
        const std::vector<unsigned short> flags(count, 1);
        const std::vector<unsigned char> areas(count, 0);
        dtNavMeshCreateParams params{};
        params.verts = soup.vertices.data();
        params.vertCount = static_cast<int>(soup.vertices.size() / 3);
        params.polys = soup.polygons.data();
        params.polyFlags = flags.data();
        params.polyAreas = areas.data();
        params.polyCount = static_cast<int>(count);
        params.nvp = most_corners;
        rcVcopy(params.bmin, &soup.bounds.low.x);
        rcVcopy(params.bmax, &soup.bounds.high.x);
        params.walkableHeight = baked_for.agent_height;
        params.walkableRadius = baked_for.agent_radius;
        params.walkableClimb = baked_for.max_step;
        params.cs = soup.cell_size;
        params.ch = baked_for.cell_height;
        params.buildBvTree = true;
        unsigned char* data = nullptr;
        int size = 0;
        SHOAL_REQUIRE(
            dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh_.init(data, size, DT_TILE_FREE_DATA)),
            "Detour refuses the mesh");
    }

    dtNavMesh mesh_;
    dtNavMeshQuery query_;
    /// Its getters are not const.
    mutable dtCrowd crowd_;
    int ticks_ = 0;
};

}  // namespace

std::unique_ptr<Chase> chase_on_detour(const World& level, std::span<const vec3> starts, vec3 goal,
                                       DetourOptions options) {
    return std::make_unique<DetourChase>(
        options.has_large_polygons ? bake_large_polygons(level) : copy_polygons(level.singleton<NavMesh>()), starts,
        goal, options.avoids);
}

}  // namespace bench
