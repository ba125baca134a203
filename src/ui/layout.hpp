#pragma once

#include <shoal/render/canvas.hpp>

#include "ui/tree.hpp"

namespace shoal::detail::ui {

/// How far each list has scrolled.
using ScrollOffsets = std::map<Id, float>;

/// Gives each node of a layer its size and its place, as a flexbox would: widths first, and then the heights that
/// wrapped text needs at those. A follower's root is put at the origin.
void lay_out(Tree& tree, const Layer& layer, const UiTheme& theme, ScrollOffsets& scrolled, Canvas& canvas);

/// The width at which a node's text wraps, or 0 if it fits.
float wrap_of(const Node& node, const UiTheme& theme);

}  // namespace shoal::detail::ui
