#include "hexworld/meshing/view_filter.hpp"

#include "hexworld/blocks/block_bits.hpp"

namespace shoal {
namespace detail::hex {

std::uint32_t bits_shown_by(BlockOverlay overlay) {
    switch (overlay) {
        case BlockOverlay::temperature: return heat_bits;
        case BlockOverlay::moisture: return amount_bits | constituent_bits;
        case BlockOverlay::pressure: return pressure_bits;
        default: return 0;
    }
}

ViewFilter::ViewFilter(const BlockView& view, const HexGrid& grid) : view_(view), grid_(grid) {
    // A chunk has one mesh, so it cannot be at both ends of a cut-away.
    constexpr int far = 1 << 24;
    view_.cut_corner = glm::clamp(view.cut_corner, -far, far);
    const ivec3 skipped = view_.cut_corner & (HexGrid::chunk_side - 1);
    view_.cut_size =
        glm::clamp(view.cut_size, ivec3(0), ivec3(grid.cells().x - skipped.x, 2 * far, grid.cells().y - skipped.z));
}

int ViewFilter::scale_position(Block block) const {
    if (view_.overlay == BlockOverlay::pressure && block.pressure() == 0 && block.kind() != BlockKind::water) return 0;
    const float value = view_.overlay == BlockOverlay::temperature ? block.celsius()
                        : view_.overlay == BlockOverlay::moisture  ? static_cast<float>(water_in(block))
                                                                   : static_cast<float>(block.pressure());
    const float place = (value - view_.low) / (view_.high - view_.low);
    return place > 0 ? 1 + static_cast<int>(254 * std::min(place, 1.0F)) : 1;
}

ivec3 ViewFilter::cut_away_masks(ivec3 corner) const {
    constexpr ivec3 slack(HexGrid::chunk_side - 1, 0, HexGrid::chunk_side - 1);
    const ivec3 first = grid_.wrap(corner - view_.cut_corner + slack) - slack - 1;
    ivec3 shown(0);
    for (int i = 0; i < HexGrid::chunk_side + 2; ++i)
        shown |= (ivec3(glm::greaterThanEqual(first + i, ivec3(0))) & ivec3(glm::lessThan(first + i, view_.cut_size)))
                 << i;
    return shown;
}

bool ViewFilter::shows(ivec2 chunk) const {
    const ivec3 first = view_.cut_corner >> 4;
    const ivec3 last = (view_.cut_corner + view_.cut_size - 1) >> 4;
    return !has_cut_away() || (chunk.x >= first.x && chunk.x <= last.x && chunk.y >= first.z && chunk.y <= last.z);
}

}  // namespace detail::hex

vec3 BlockView::color(float place) {
    // The colour map grows lighter all the way, so it can be read without telling hues apart.
    constexpr vec3 stops[] = {
        {0.1F, 0.09F, 0.36F}, {0.16F, 0.36F, 0.78F}, {0.66F, 0.36F, 0.7F}, {0.98F, 0.52F, 0.3F}, {1, 0.95F, 0.55F}};
    const float along = place > 0 ? 4 * std::min(place, 1.0F) : 0;
    const int stop = std::min(static_cast<int>(along), 3);
    return glm::mix(stops[stop], stops[stop + 1], along - static_cast<float>(stop));
}

}  // namespace shoal
