#pragma once

#include <shoal/hexworld/grid.hpp>
#include <shoal/hexworld/view.hpp>

namespace shoal::detail::hex {

/// The bits of a block that an overlay goes by.
std::uint32_t bits_shown_by(BlockOverlay overlay);

/// A BlockView, as the mesher and the renderer need it.
class Lens {
public:
    Lens() = default;
    Lens(const BlockView& view, const HexGrid& grid);

    bool colors() const { return view_.overlay != BlockOverlay::none; }
    bool colors_air() const { return cuts() && colors() && view_.overlay != BlockOverlay::pressure; }
    /// From 1 to 255, or 0 for a block that keeps its own colour.
    int reading(Block block) const { return colors() ? read(block) : 0; }

    bool cuts() const { return view_.cut_away; }
    /// For a cut-away, along each axis: a bit for each of the 18 cells from just before a section's corner that it
    /// shows.
    ivec3 shown_round(ivec3 corner) const;
    /// Whether it shows a chunk in this very lap of the world.
    bool shows(ivec2 chunk) const;

private:
    int read(Block block) const;

    BlockView view_;
    HexGrid grid_;
};

}  // namespace shoal::detail::hex
