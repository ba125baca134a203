#pragma once

#include <shoal/ui/ui.hpp>

#include <vector>

namespace shoal::detail::ui {

/// What a widget is known by from frame to frame: a hash of its label and its place among the containers. 0 is none.
using Id = std::uint64_t;

/// Those from `button` on take input.
enum class Kind : std::uint8_t { column, row, label, image, bar, button, toggle, slider, choice, field };

/// A piece of a Tree's `strings`.
struct TextRef {
    std::uint32_t first = 0;
    std::uint32_t size = 0;

    bool empty() const { return size == 0; }
};

struct Node {
    Kind kind = Kind::column;
    UiAlign align = UiAlign::stretch;
    bool is_enabled = true;
    bool scrolls = false;
    /// One past the last node of its subtree, which follows it.
    std::uint32_t end = 0;
    Id id = 0;

    /// The text as the code has it and as it is shown, and the text of a widget's value. An image's text and a
    /// button's value are the names of textures.
    TextRef key = {};
    TextRef text = {};
    TextRef value = {};
    float text_size = 0;
    float icon_size = 0;
    /// How full a bar, slider or toggle is; whether a button is selected; a label's alignment; or an image's border.
    float amount = 0;
    vec4 color{0};

    vec2 fixed{0};
    float grow = 0;
    float padding = 0;
    float gap = 0;

    // The layout sets the rest.

    vec2 place{0};
    vec2 size{0};
    /// The size that its text or its children need.
    vec2 content{0};

    bool is_container() const { return kind <= Kind::row; }
    bool is_widget() const { return kind >= Kind::button; }
    UiRect rect() const { return {place, place + size}; }
    /// How far a list can scroll.
    float overflow() const { return scrolls ? std::max(content.y - size.y, 0.0F) : 0; }
};

/// A root, and where it lies.
struct Layer {
    enum class Role : std::uint8_t { follower, panel, screen };

    Role role;
    std::uint32_t root;
    UiAnchor anchor = {};
    Entity entity = {};
    UiFollow how = {};
};

/// All that has been declared in one frame, in pre-order.
struct Tree {
    TextRef keep(std::string_view text) {
        const TextRef ref{static_cast<std::uint32_t>(strings.size()), static_cast<std::uint32_t>(text.size())};
        strings.append(text);
        return ref;
    }
    std::string_view operator[](TextRef ref) const { return {strings.data() + ref.first, ref.size}; }

    void each_child(std::uint32_t parent, const auto& visit) {
        for (std::uint32_t child = parent + 1; child < nodes[parent].end; child = nodes[child].end) visit(nodes[child]);
    }

    /// The screen that gets the input, or null.
    const Layer* top_screen() const {
        const Layer* top = nullptr;
        for (const Layer& layer : layers) top = layer.role == Layer::Role::screen ? &layer : top;
        return top;
    }

    void clear() {
        nodes.clear();
        layers.clear();
        strings.clear();
    }

    std::vector<Node> nodes;
    std::vector<Layer> layers;
    std::string strings;
};

/// The room between a widget's edge and its text.
inline vec2 inset_of(const UiTheme& theme) { return theme.text_size * vec2(0.6F, 0.35F); }

/// The width that a button's icon adds to its text.
inline float icon_room(const Node& node, const UiTheme& theme) {
    return node.icon_size > 0 && !node.text.empty() ? node.icon_size + theme.gap : node.icon_size;
}

/// The part of a widget that shows its value.
inline UiRect control_of(const Node& node, const UiTheme& theme) {
    const vec2 inset = inset_of(theme);
    const float wanted = node.kind == Kind::toggle ? 2 * theme.text_size : theme.control_width;
    const vec2 high = node.place + node.size - inset;
    return {{high.x - std::min(wanted, 0.6F * node.size.x), node.place.y + inset.y}, high};
}

}  // namespace shoal::detail::ui
