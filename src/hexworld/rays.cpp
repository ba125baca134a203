#include <shoal/hexworld/probes.hpp>

#include <cmath>

#include "hexworld/geometry.hpp"

namespace shoal {

std::optional<BlockHit> cast_ray(const HexWorld& world, const Ray& ray, float reach, KindSet stops) {
    using namespace detail::hex;
    const double length = glm::length(dvec3(ray.direction));
    if (!(length > 0 && std::isfinite(length) && reach >= 0)) return {};
    const dvec3 way = dvec3(ray.direction) / length;
    const dvec3 origin = tamed(world.grid(), ray.origin);

    // The cell is left unwrapped, and each crossing is measured from the origin, so no error adds up.
    ivec3 cell = cell_containing(origin);
    HexSide entry = HexSide::up;
    for (double distance = 0; distance <= std::min(reach, max_block_reach);) {
        if (const Block block = world.block(cell); stops.has(block.kind()))
            return BlockHit{world.grid().wrap(cell), block, entry, static_cast<float>(distance)};

        HexSide exit = way.y > 0 ? HexSide::up : HexSide::down;
        double soonest = way.y == 0 ? INFINITY : (cell.y + (way.y > 0 ? 1 : 0) - origin.y) / way.y;
        const dvec2 from_middle = level(origin) - column_center(cell);
        for (int side = 0; side < 6; ++side) {
            const double speed = glm::dot(level(way), side_normals[side]);
            if (speed <= 0) continue;
            if (const double at = (apothem - glm::dot(from_middle, side_normals[side])) / speed; at < soonest) {
                soonest = at;
                exit = static_cast<HexSide>(side);
            }
        }
        distance = std::max(distance, soonest);
        cell += HexGrid::step(cell.z, exit);
        entry = HexGrid::opposite(exit);
    }
    return {};
}

std::optional<BlockHit> cast_ray(const HexWorld& world, const Ray& ray, float reach) {
    return cast_ray(world, ray, reach, world.kinds().solid());
}

int surface_layer(const HexWorld& world, ivec3 cell) {
    cell.y = HexGrid::layers - 1;
    while (!world.kinds().solid().has(world.block(cell).kind())) --cell.y;
    return cell.y + 1;
}

}  // namespace shoal
