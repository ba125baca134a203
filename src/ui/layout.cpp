#include "ui/layout.hpp"

#include <algorithm>

namespace shoal::detail::ui {
namespace {

int axis_of(const Node& container) { return container.kind == Kind::row ? 0 : 1; }

/// The length along one axis that a container's children need.
float fit_children(Tree& tree, std::uint32_t index, int axis) {
    const Node& node = tree.nodes[index];
    const bool is_along = axis_of(node) == axis;
    float length = 0;
    tree.each_child(index, [&](const Node& child) {
        length = is_along ? length + child.size[axis] + node.gap : std::max(length, child.size[axis]);
    });
    return (is_along ? std::max(length - node.gap, 0.0F) : length) + 2 * node.padding;
}

vec2 fit_leaf(const Tree& tree, const Node& node, const UiTheme& theme, Canvas& canvas, float wrap) {
    if (node.kind == Kind::image || node.kind == Kind::bar) return node.fixed;
    const vec2 text = canvas.measure(tree[node.text], {.size = node.text_size, .wrap = wrap});
    if (node.kind == Kind::label) return text;
    const vec2 padded = text + 2.0F * inset_of(theme);
    if (node.kind == Kind::button)
        return {padded.x + icon_room(node, theme), std::max(padded.y, node.icon_size + 2 * inset_of(theme).y)};
    return padded + vec2(theme.text_size + (node.kind == Kind::toggle ? 2 * theme.text_size : theme.control_width), 0);
}

/// Shares a container's length on one axis out among its children.
void size_children(Tree& tree, std::uint32_t index, int axis) {
    const Node& node = tree.nodes[index];
    const float inner = std::max(node.size[axis] - 2 * node.padding, 0.0F);
    if (axis_of(node) != axis) {
        return tree.each_child(index, [&](Node& child) {
            const bool can_stretch = child.fixed[axis] == 0 && (axis == 0 || child.kind != Kind::label);
            if (can_stretch && (node.align == UiAlign::stretch || child.size[axis] > inner)) child.size[axis] = inner;
        });
    }
    const float spare = node.size[axis] - node.content[axis];
    // Only widths shrink, since text can make up for that by wrapping.
    if (spare == 0 || (spare < 0 && axis == 1)) return;
    const auto weight = [&](const Node& child) {
        if (spare < 0) return child.fixed.x == 0 ? child.size.x : 0;
        return child.is_widget() && axis == 0 ? 1 : child.grow;
    };
    float total = 0;
    tree.each_child(index, [&](const Node& child) { total += weight(child); });
    if (total == 0) return;
    tree.each_child(index, [&](Node& child) {
        child.size[axis] = std::max(child.size[axis] + spare * weight(child) / total, 0.0F);
    });
}

void place_children(Tree& tree, std::uint32_t index, ScrollOffsets& scrolled) {
    const Node& node = tree.nodes[index];
    const int along = axis_of(node);
    const int across = 1 - along;
    const float share = node.align == UiAlign::start                  ? 0
                        : node.align == UiAlign::end                  ? 1
                        : node.align == UiAlign::center || along == 0 ? 0.5F
                                                                      : 0;
    float next = node.place[along] + node.padding;
    if (const auto offset = node.scrolls ? scrolled.find(node.id) : scrolled.end(); offset != scrolled.end())
        next -= offset->second = std::clamp(offset->second, 0.0F, node.overflow());
    tree.each_child(index, [&](Node& child) {
        child.place[along] = next;
        child.place[across] =
            node.place[across] + node.padding + share * (node.size[across] - 2 * node.padding - child.size[across]);
        next += child.size[along] + node.gap;
    });
}

}  // namespace

float wrap_of(const Node& node, const UiTheme& theme) {
    if (node.size.x >= node.content.x - 0.01F || (node.kind != Kind::label && node.kind != Kind::button)) return 0;
    return std::max(node.size.x - (node.kind == Kind::button ? 2 * inset_of(theme).x + icon_room(node, theme) : 0),
                    1.0F);
}

void lay_out(Tree& tree, const Layer& layer, const UiTheme& theme, ScrollOffsets& scrolled, Canvas& canvas) {
    Node& root = tree.nodes[layer.root];
    const vec2 corner = canvas.size() * vec2(layer.anchor.area) + layer.anchor.margin;
    const vec2 room =
        glm::max(canvas.size() * vec2(layer.anchor.area.z, layer.anchor.area.w) - 2.0F * layer.anchor.margin, 1.0F);
    for (const int axis : {0, 1}) {
        for (std::uint32_t index = root.end; index-- > layer.root;) {
            Node& node = tree.nodes[index];
            if (node.is_container()) {
                node.content[axis] = fit_children(tree, index, axis);
            } else if (axis == 0) {
                node.content = fit_leaf(tree, node, theme, canvas, 0);
            } else if (const float wrap = wrap_of(node, theme); wrap > 0) {
                node.content.y = fit_leaf(tree, node, theme, canvas, wrap).y;
            }
            node.size[axis] = node.fixed[axis] > 0 ? node.fixed[axis] : node.content[axis];
        }
        if (axis == 0 || root.scrolls) root.size[axis] = std::min(root.size[axis], room[axis]);
        if (axis == 1 && layer.role != Layer::Role::follower)
            root.place = corner + (room - root.size) * layer.anchor.at;
        for (std::uint32_t index = layer.root; index < root.end; ++index) {
            if (!tree.nodes[index].is_container()) continue;
            size_children(tree, index, axis);
            if (axis == 1) place_children(tree, index, scrolled);
        }
    }
}

}  // namespace shoal::detail::ui
