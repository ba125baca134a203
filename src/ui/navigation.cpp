#include "ui/navigation.hpp"

#include <cmath>

namespace shoal::detail::ui {
namespace {

void add_subtree(const Tree& tree, std::uint32_t index, UiRect clip, const Node* list, std::vector<Target>& targets) {
    const Node& node = tree.nodes[index];
    const bool is_list = node.overflow() > 0;
    const UiRect visible{glm::max(node.place, clip.low), glm::min(node.place + node.size, clip.high)};
    const std::size_t own = targets.size();
    if ((node.is_widget() && node.is_enabled) || is_list) targets.push_back({&node, visible, list});
    for (std::uint32_t child = index + 1; child < node.end; child = tree.nodes[child].end)
        add_subtree(tree, child, is_list ? visible : clip, is_list ? &node : list, targets);
    if (is_list) targets[own].takes_focus = targets.size() == own + 1;
}

}  // namespace

void find_targets(const Tree& tree, const Layer& layer, std::vector<Target>& targets) {
    add_subtree(tree, layer.root, {vec2(-INFINITY), vec2(INFINITY)}, nullptr, targets);
}

const Target* neighbor_of(std::span<const Target> targets, const Target& from, vec2 direction, bool wraps) {
    const int along = direction.x != 0 ? 0 : 1;
    const int across = 1 - along;
    const UiRect own = from.node->rect();
    const Target* best = nullptr;
    std::pair least(4, 0.0F);
    for (const Target& each : targets) {
        const UiRect other = each.node->rect();
        const float ahead = (other.center()[along] - own.center()[along]) * direction[along];
        const float aside =
            std::max({other.low[across] - own.high[across], own.low[across] - other.high[across], 0.0F});
        if (!each.takes_focus || std::abs(ahead) < 1 || (along == 0 && aside > 0)) continue;
        // What a list has scrolled out of sight may lie anywhere, so the list is gone through before it is left.
        const bool is_same_list = each.list == from.list;
        const bool is_hidden = each.visible.low.y >= each.visible.high.y;
        if (!is_same_list && is_hidden) continue;
        const bool is_before = (&each - &from) * static_cast<int>(direction[along]) < 0;
        const int tier = ahead < 0 ? 2 : from.list && !is_same_list ? 1 : 0;
        if (tier == 2 && !(wraps && is_before)) continue;
        const float off_center = std::abs(other.center()[across] - own.center()[across]);
        if (const std::pair cost(tier, ahead + 3 * aside + 0.01F * off_center); cost < least) {
            least = cost;
            best = &each;
        }
    }
    return best;
}

}  // namespace shoal::detail::ui
