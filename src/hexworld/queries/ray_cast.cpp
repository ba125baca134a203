#include <shoal/core/float_mode.hpp>
#include <shoal/hexworld/probes.hpp>

#include <cmath>

#include "hexworld/blocks/hex_geometry.hpp"
#include "hexworld/queries/block_reader.hpp"

namespace shoal {

BlockHit cast_ray(const HexWorld& world, const Ray& ray, float reach, KindSet stops) {
    const DefaultFloatMode float_mode;
    using namespace detail::hex;
    const double length = glm::length(dvec3(ray.direction));
    if (!(length > 0 && std::isfinite(length) && reach >= 0)) return {};
    const dvec3 direction = dvec3(ray.direction) / length;
    const dvec3 origin = sanitize_position(world.grid(), ray.origin);

    // Of each two opposite sides of a hexagon, the ray can leave by only one.
    struct Exit {
        int side;
        double inverse_speed;
    };
    std::array<Exit, 3> exits{};
    std::size_t exit_count = 0;
    for (int side = 0; side < 6; ++side) {
        if (const double speed = glm::dot(horizontal(direction), side_normals[side]); speed > 1e-300)
            exits[exit_count++] = {side, 1 / speed};
    }

    // Voxel traversal (DDA) over hexagonal prisms. The cell is left unwrapped, and each crossing is measured from the
    // origin, so no error adds up.
    ivec3 cell = cell_containing(origin);
    HexSide entry = HexSide::up;
    BlockReader blocks(world);
    for (double distance = 0; distance <= std::min(reach, max_block_reach);) {
        if (stops.has(blocks.kind(cell)))
            return {world.grid().wrap(cell), blocks.block(cell), entry, static_cast<float>(distance), true};

        HexSide exit = direction.y > 0 ? HexSide::up : HexSide::down;
        double soonest = direction.y == 0 ? INFINITY : (cell.y + (direction.y > 0 ? 1 : 0) - origin.y) / direction.y;
        const dvec2 from_middle = horizontal(origin) - column_center(cell);
        for (const auto& [side, inverse_speed] : std::span(exits).first(exit_count)) {
            if (const double at = (apothem - glm::dot(from_middle, side_normals[side])) * inverse_speed; at < soonest) {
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

BlockHit cast_ray(const HexWorld& world, const Ray& ray, float reach) {
    return cast_ray(world, ray, reach, world.kinds().solid());
}

int surface_layer(const HexWorld& world, ivec3 cell) {
    cell.y = HexGrid::layers - 1;
    while (!world.kinds().solid().has(world.block(cell).kind())) --cell.y;
    return cell.y + 1;
}

}  // namespace shoal
