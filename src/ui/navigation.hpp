#pragma once

#include "ui/tree.hpp"

namespace shoal::detail::ui {

/// A widget or a list that takes input, as it was last drawn.
struct Target {
    const Node* node;
    /// The part of it that its lists leave to be seen.
    UiRect visible;
    /// The innermost list that it is in and that can scroll, or null.
    const Node* list;
    /// False for a list that has widgets, since those take the focus in its place.
    bool takes_focus = true;
};

/// Appends the targets of one layer, in the order of their declaration.
void find_targets(const Tree& tree, const Layer& layer, std::vector<Target>& targets);

/// Spatial navigation: the nearest target in a direction, or null. With `wraps`, the furthest the other way will do.
const Target* neighbor_of(std::span<const Target> targets, const Target& from, vec2 direction, bool wraps);

}  // namespace shoal::detail::ui
