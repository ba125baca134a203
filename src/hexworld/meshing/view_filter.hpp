#pragma once

#include <shoal/hexworld/grid.hpp>
#include <shoal/hexworld/view.hpp>

namespace shoal::detail::hex {

/// The bits of a block on which an overlay's colour depends.
std::uint32_t bits_shown_by(BlockOverlay overlay);

/// A BlockView fitted to one world. It says which cells a cut-away shows, and how an overlay colours each block.
class ViewFilter {
public:
    ViewFilter() = default;
    ViewFilter(const BlockView& view, const HexGrid& grid);

    bool has_overlay() const { return view_.overlay != BlockOverlay::none; }
    /// Whether the air in the last row of a cut-away is drawn in the overlay's colours.
    bool colors_air() const { return has_cut_away() && has_overlay() && view_.overlay != BlockOverlay::pressure; }
    /// A block's place on the overlay's colour scale, from 1 to 255, or 0 for a block that keeps its own colour.
    int overlay_value(Block block) const { return has_overlay() ? scale_position(block) : 0; }

    bool has_cut_away() const { return view_.cut_away; }
    /// Which cells of a section, and of a margin of one, the cut-away shows: for each axis, 18 bits that start one cell
    /// before the section's `corner`.
    ivec3 cut_away_masks(ivec3 corner) const;
    /// Whether the view shows a chunk, given in unwrapped coordinates. A cut-away shows only one repeat of the wrapping
    /// world.
    bool shows(ivec2 chunk) const;

private:
    int scale_position(Block block) const;

    BlockView view_;
    HexGrid grid_;
};

}  // namespace shoal::detail::hex
