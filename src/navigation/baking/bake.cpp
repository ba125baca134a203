#include <shoal/navigation/bake.hpp>

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/buffer.hpp>

#include <recastnavigation/Recast.h>

#include "navigation/baking/grid_cut.hpp"
#include "navigation/baking/scenery.hpp"
#include "navigation/search/passages.hpp"

namespace shoal {
namespace detail::nav {
namespace {

/// The lattice points along the side of a voxel.
constexpr int units_per_cell = 256;
/// The most voxel columns of a bake. Recast numbers their spans in 24 bits.
constexpr double max_columns = 1 << 23;
/// How many voxels a simplified wall may stray. From 1 on, a rounded corner can tilt a whole straight wall.
constexpr float max_wall_error = 0.9F;

/// Turns Recast's complaints into a Refusal.
class RecastLog : public rcContext {
public:
    void require(bool succeeded) const {
        if (!succeeded) refuse({"Recast failed (", complaint_, "); try a smaller region or a larger cell_size"});
    }

private:
    void doLog(const rcLogCategory category, const char* message, const int length) override {
        if (category == RC_LOG_ERROR) complaint_.assign(message, length);
    }

    std::string complaint_;
};

/// Runs Recast's stages, from triangles to large convex polygons.
class Baker {
public:
    Baker(const Scenery& scenery, const NavBakeSettings& settings)
        : scenery_(scenery),
          settings_(settings),
          low_(scenery.region().low),
          headroom_(whole_up(settings.agent_height / settings.cell_height)),
          climb_(-whole_up(-settings.max_step / settings.cell_height)) {}

    Outline bake() {
        find_open_space();
        mark_obstacles();
        build_polygons();
        const int cells = std::max(1, whole_up(settings_.polygon_size / settings_.cell_size - 0.5F));
        Outline outline{.agent_radius = settings_.agent_radius,
                        .agent_height = settings_.agent_height,
                        .max_step = settings_.max_step,
                        .origin = flat(low_),
                        .unit = settings_.cell_size / units_per_cell,
                        .square = cells * units_per_cell};
        cut_polygons(outline);
        if (outline.faces.empty()) refuse({"there is no ground in the region: ", scenery_.why_no_ground()});
        scenery_.settle_heights(outline);
        return outline;
    }

private:
    /// Rounds up, but not for the rounding error of a quotient that should be whole.
    static int whole_up(float value) { return static_cast<int>(std::ceil(value - 1e-3F)); }

    /// Voxelizes the scenery, and keeps the tops on which the agent fits.
    void find_open_space() {
        const Bounds& region = scenery_.region();
        if (!is_within(region.low, max_extent) || !is_within(region.high, max_extent))
            refuse({"the region must lie within ", max_extent, " m of the origin"});
        const ivec2 size(glm::ceil(flat(region.sides()) / settings_.cell_size));
        const int layers = whole_up(region.sides().y / settings_.cell_height);
        if (static_cast<double>(size.x) * size.y > max_columns || std::max(size.x, size.y) > UINT16_MAX / 2 ||
            layers > RC_SPAN_MAX_HEIGHT) {
            refuse({"the region is ", size.x, " by ", size.y, " voxels and ", layers, " high, and the limits are ",
                    max_columns, " columns, ", UINT16_MAX / 2, " a side and ", RC_SPAN_MAX_HEIGHT,
                    " high; give a smaller region or larger cells"});
        }

        rcHeightfield solid;
        log_.require(rcCreateHeightfield(&log_, solid, size.x, size.y, &region.low.x, &region.high.x,
                                         settings_.cell_size, settings_.cell_height));
        scenery_.each_piece([&](const StaticPiece& piece) {
            if (piece.is_solid) fill(piece, solid);
            for (const Scenery::Triangle& triangle : piece.triangles) {
                const unsigned char area = scenery_.is_walkable(piece, triangle) ? RC_WALKABLE_AREA : RC_NULL_AREA;
                log_.require(
                    rcRasterizeTriangle(&log_, &triangle[0].x, &triangle[1].x, &triangle[2].x, area, solid, 1));
            }
        });
        rcFilterLowHangingWalkableObstacles(&log_, climb_, solid);
        // A ledge is left to the erosion, which keeps the agent's radius from it. Recast's own filter would also take
        // the steps of steep stairs for ledges.
        rcFilterWalkableLowHeightSpans(&log_, headroom_, solid);
        if (rcGetHeightFieldSpanCount(&log_, solid) >= 1 << 24)
            refuse({"the region has over 16,777,215 walkable voxels; give a smaller region or a larger cell_size"});
        log_.require(rcBuildCompactHeightfield(&log_, headroom_, climb_, solid, open_));
        log_.require(rcErodeWalkableArea(&log_, whole_up(settings_.agent_radius / settings_.cell_size), open_));
    }

    /// Fills the inside of a convex solid. Recast sees only surfaces, and would find a floor inside each thick wall.
    void fill(const StaticPiece& piece, rcHeightfield& solid) {
        const vec3 voxel(settings_.cell_size, settings_.cell_height, settings_.cell_size);
        Bounds box;
        std::vector<vec4> planes;
        for (const Scenery::Triangle& triangle : piece.triangles) {
            const auto corner = [&](int i) { return (triangle[i] - low_) / voxel; };
            for (int i = 0; i < 3; ++i) box.include(corner(i));
            const vec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
            if (glm::length(normal) > 1e-2F) planes.emplace_back(normal, glm::dot(normal, corner(0)));
        }
        if (box.sides().y < static_cast<float>(headroom_)) return;
        const vec2 size(solid.width, solid.height);
        const ivec2 first(glm::clamp(flat(box.low), vec2(0), size));
        const ivec2 end(glm::clamp(glm::ceil(flat(box.high)), vec2(0), size));
        for (int z = first.y; z < end.y; ++z) {
            for (int x = first.x; x < end.x; ++x) {
                float bottom = std::max(box.low.y, 0.0F);
                float top = std::min(box.high.y, static_cast<float>(RC_SPAN_MAX_HEIGHT));
                for (const vec4 plane : planes) {
                    const float room = plane.w - glm::dot(flat(vec3(plane)), vec2(x, z) + 0.5F);
                    if (plane.y > 0) top = std::min(top, room / plane.y);
                    if (plane.y < 0) bottom = std::max(bottom, room / plane.y);
                    if (plane.y == 0 && room < 0) top = 0;
                }
                if (top - bottom < 2) continue;
                log_.require(rcAddSpan(&log_, solid, x, z, static_cast<std::uint16_t>(bottom),
                                       static_cast<std::uint16_t>(top), RC_NULL_AREA, 1));
            }
        }
    }

    /// Gives the ground under each obstacle polygons of its own, so that a door closes no more than it must.
    void mark_obstacles() {
        constexpr unsigned char obstacle_area = 1;
        const float margin = settings_.agent_radius + settings_.cell_size;
        const auto cell_of = [&](vec3 point) { return ivec2(flat(point - low_) / settings_.cell_size); };
        const auto mark = [&](Entity /*entity*/, const NavObstacle& /*obstacle*/, const Footprint& print) {
            if (!print.is_valid()) return;
            const Bounds box = print.bounds().padded(2 * margin);
            each_span(cell_of(box.low), cell_of(box.high), [&](ivec2 cell, unsigned span) {
                if (open_.areas[span] != RC_NULL_AREA &&
                    print.covers(flat(low_) + (vec2(cell) + 0.5F) * settings_.cell_size, margin) &&
                    print.reaches(height_of(span) + settings_.max_step, height_of(span) + settings_.agent_height))
                    open_.areas[span] = obstacle_area;
            });
        };
        each_obstacle(scenery_.world(), mark);
    }

    void build_polygons() {
        // Islands that are smaller than the agent are dropped, and regions of under 16 square metres are merged.
        const int square_metre = whole_up(1 / (settings_.cell_size * settings_.cell_size));
        const int island = whole_up(std::min(4 * settings_.agent_radius * settings_.agent_radius, 1.0F) *
                                    static_cast<float>(square_metre));
        log_.require(rcBuildDistanceField(&log_, open_));
        log_.require(rcBuildRegions(&log_, open_, 0, island, 16 * square_metre));
        rcContourSet contours;
        log_.require(rcBuildContours(&log_, open_, max_wall_error, 0, contours));
        log_.require(rcBuildPolyMesh(&log_, contours, 6, polygons_));
    }

    void cut_polygons(Outline& outline) const {
        GridCutter cutter(outline);
        std::vector<ivec2> ring;
        for (int polygon = 0; polygon < polygons_.npolys; ++polygon) {
            ring.clear();
            float sum = 0;
            for (int i = polygons_.nvp - 1; i >= 0; --i) {
                const std::ptrdiff_t vertex = polygons_.polys[2 * polygons_.nvp * polygon + i];
                if (vertex == RC_MESH_NULL_IDX) continue;
                const unsigned short* const at = &polygons_.verts[3 * vertex];
                ring.emplace_back(at[0] * units_per_cell, at[2] * units_per_cell);
                sum += low_.y + static_cast<float>(at[1]) * settings_.cell_height;
            }
            const float mean = sum / static_cast<float>(ring.size());
            cutter.add(ring, polygons_.areas[polygon],
                       [&](ivec2 at) { return height_in_region(at / units_per_cell, polygons_.regs[polygon], mean); });
        }
        cutter.finish();
    }

    /// The height of the nearest voxel of one of Recast's regions, which tells the floors apart. On a spiral, a region
    /// may end right above its start, and then `guess` decides.
    float height_in_region(ivec2 cell, int region, float guess) const {
        for (const int reach : {1, 3, 8}) {
            Buffer<std::pair<int, float>, 9> near;
            each_span(cell - reach, cell + reach, [&](ivec2 at, unsigned span) {
                if (open_.spans[span].reg == region)
                    near.push_back({std::abs(at.x - cell.x) + std::abs(at.y - cell.y), height_of(span)});
            });
            if (near.empty()) continue;
            const float floor =
                std::ranges::min(near, {}, [&](auto voxel) { return std::abs(voxel.second - guess); }).second;
            return std::ranges::min(near, {},
                                    [&](auto voxel) {
                                        return std::pair(std::abs(voxel.second - floor) > settings_.agent_height / 2,
                                                         voxel.first);
                                    })
                .second;
        }
        return guess;
    }

    /// Calls `visit(cell, span)` for the open spans in the columns from `low` to `high`.
    template <class F>
    void each_span(ivec2 low, ivec2 high, const F& visit) const {
        for (int z = std::max(low.y, 0); z <= std::min(high.y, open_.height - 1); ++z) {
            for (int x = std::max(low.x, 0); x <= std::min(high.x, open_.width - 1); ++x) {
                const rcCompactCell column = open_.cells[z * open_.width + x];
                for (unsigned i = 0; i < column.count; ++i) visit(ivec2(x, z), column.index + i);
            }
        }
    }

    float height_of(unsigned span) const {
        return low_.y + static_cast<float>(open_.spans[span].y) * settings_.cell_height;
    }

    const Scenery& scenery_;
    const NavBakeSettings& settings_;
    vec3 low_;
    /// The agent's height and its highest step, in voxels.
    int headroom_;
    int climb_;
    RecastLog log_;
    rcCompactHeightfield open_;
    rcPolyMesh polygons_;
};

}  // namespace
}  // namespace detail::nav

Result<NavMesh> bake_nav_mesh(const World& world, const NavBakeSettings& settings) {
    const DefaultFloatMode float_mode;
    return detail::unless_refused({"cannot bake a navigation mesh: "}, [&] {
        detail::insist(settings.shoal_validate());
        const detail::nav::Scenery scenery(world, settings);
        return NavMesh(std::make_shared<detail::nav::Mesh>(detail::nav::Baker(scenery, settings).bake()));
    });
}

}  // namespace shoal
