#include <shoal/core/detail/glue.hpp>
#include <shoal/hexworld/world.hpp>
#include <shoal/physics/terrain.hpp>

#include <cmath>

namespace shoal::detail {
namespace {

constexpr double half_column = HexGrid::column_step / 2;

/// A block: a hexagonal prism about the middle of its foot.
const ConvexHull& block_prism() {
    static const ConvexHull prism = [] {
        constexpr auto side = static_cast<float>(half_column);
        std::vector<vec3> corners;
        for (const vec2 corner : {vec2(0, 1), vec2(side, 0.5F), vec2(side, -0.5F)}) {
            for (const float y : {0.0F, 1.0F})
                corners.insert(corners.end(), {{corner.x, y, corner.y}, {-corner.x, y, -corner.y}});
        }
        return *ConvexHull::of(corners);
    }();
    return prism;
}

/// The first and the last whole number from `low` to `high`.
std::pair<int, int> whole_numbers(double low, double high) {
    return {static_cast<int>(std::ceil(low)), static_cast<int>(std::floor(high))};
}

/// Adds the solid blocks in a box. They lie where the box does, in whatever lap of the world that is.
void add_blocks(const HexWorld& blocks, const Bounds& box, const TerrainPieces& out) {
    const KindSet solid = blocks.kinds().solid();
    const auto [lowest, highest] = whole_numbers(box.low.y - 1.0, box.high.y);
    const auto [first_row, last_row] =
        whole_numbers((box.low.z - 1.0) / HexGrid::row_step, (box.high.z + 1.0) / HexGrid::row_step);
    for (int row = first_row; row <= last_row; ++row) {
        const double shift = half_column * (row & 1);
        const auto [first, last] = whole_numbers((box.low.x - shift - half_column) / HexGrid::column_step,
                                                 (box.high.x - shift + half_column) / HexGrid::column_step);
        for (int column = first; column <= last; ++column) {
            for (int layer = std::max(lowest, -1); layer <= highest; ++layer) {
                if (!solid.has(blocks.block({column, layer, row}).kind())) continue;
                const int id = (layer & 0xff) << 22 | (row & 0x7ff) << 11 | (column & 0x7ff);
                out.add(static_cast<std::uint32_t>(id), block_prism(),
                        {HexGrid::column_step * column + shift, layer, HexGrid::row_step * row});
            }
        }
    }
}

void attach(TerrainSlot& slot) {
    // One layer of the bedrock under the world is enough to hold things.
    slot.fill(Terrain<HexWorld>{add_blocks,
                                [](const HexWorld& blocks) { return blocks.fingerprint() + blocks.seed(); },
                                {{-1e6F, -1, -1e6F}, {1e6F, HexGrid::layers, 1e6F}}});
}

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(hexworld_physics, shoal::detail::attach);
