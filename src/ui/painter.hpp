#pragma once

#include "ui/interaction.hpp"

namespace shoal::detail::ui {

/// Draws a tree that has been laid out.
class Painter {
public:
    Painter(const Tree& tree, const UiTheme& theme, Interaction& interaction, Canvas& canvas)
        : tree_(tree), theme_(theme), interaction_(interaction), canvas_(canvas) {}

    /// Draws the followers, then the panels, and then the screens.
    void paint(const World& world);

    /// Where the caret has been drawn, or a field that typing would begin to edit, for an input method's window.
    std::optional<UiRect> caret;

private:
    void paint_follower(const World& world, const Layer& layer);
    /// Draws a subtree, but for what lies outside `clip`.
    void paint_node(std::uint32_t index, UiRect clip);
    void paint_container(std::uint32_t index, UiRect clip);
    void paint_widget(const Node& node);
    void paint_button(const Node& node, const TextStyle& style);
    void paint_control(const Node& node, const TextStyle& style);
    void paint_editor(Editing& editing, const TextEditor& editor, UiRect box, const TextStyle& style);
    void fill(UiRect rect, vec4 color, float radius, std::string_view image = {});
    void write(std::string_view text, vec2 place, const TextStyle& style) {
        canvas_.text(text, place + origin_, style);
    }

    const Tree& tree_;
    const UiTheme& theme_;
    Interaction& interaction_;
    Canvas& canvas_;
    /// Where the follower that is being drawn lies.
    vec2 origin_{0};
};

}  // namespace shoal::detail::ui
