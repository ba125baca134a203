#pragma once

#include "shapes.hpp"

namespace shapes {

/// A singleton for a terrain of one's own: a square of 16 by 16 pillars around the origin, each 1 wide.
struct Pillars {
    static constexpr int side = 16;

    /// How far each pillar reaches over y = -4. With 0 it is gone.
    std::vector<std::uint8_t> tops = std::vector<std::uint8_t>(std::size_t{side} * side, 4);

    std::uint8_t& at(int x, int z) { return tops[(z + side / 2) * side + x + side / 2]; }

    static void add_pieces(const Pillars& pillars, const Bounds& box, const TerrainPieces& out) {
        for (std::uint32_t i = 0; i < pillars.tops.size(); ++i) {
            const vec3 size(1, pillars.tops[i], 1);
            const vec3 middle = vec3(i % side, 0, i / side) - vec3(side / 2, 4, side / 2) + size / 2.0F;
            if (size.y > 0 && Bounds::around(middle, size / 2.0F).overlaps(box)) out.add(i, shapes::box(size), middle);
        }
    }

    static void install(World& world) {
        world.set_singleton(Pillars());
        const auto revision = [](const Pillars& pillars) {
            Hasher hasher;
            for (const std::uint8_t top : pillars.tops) hasher.add(top);
            return hasher.value();
        };
        set_terrain<Pillars>(world, {add_pieces, revision, Bounds::around(vec3(0), vec3(side))});
    }
};
SHOAL_REFLECT(Pillars, tops);

}  // namespace shapes
