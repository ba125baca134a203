#pragma once

#include <shoal/core/function.hpp>
#include <shoal/math/vector.hpp>
#include <shoal/render/overlay.hpp>

#include <optional>

namespace shoal::detail {

/// Hosts Dear ImGui as a window's overlay. Dear ImGui is started only when it is first shown.
class Gui final : public WindowOverlay {
public:
    /// What the user has done outside the panels.
    struct Gestures {
        /// How many times F1 (toggle), F5 (pause) and F6 (step) have been pressed.
        int toggles = 0;
        int pauses = 0;
        int steps = 0;
        /// The position of a click that was no drag, in the window's points.
        std::optional<vec2> click;
    };

    /// The window must outlive the Gui. `font` is the path of a font for characters beyond ASCII, or empty.
    Gui(Window& window, std::string font);
    ~Gui() override;

    Gestures take_gestures() { return std::exchange(gestures_, {}); }

    /// Shows the GUI in this frame. Call either `show` or `hide` before each frame is drawn. `panels` builds the
    /// panels, and returns the size that they leave for the game's viewport, in points.
    void show(FunctionRef<vec2()> panels);
    void hide();

private:
    struct Backend;

    bool handle_event(const SDL_Event& event) override;
    bool is_shown() const override { return shown_; }
    bool wants_text_input() const override;
    vec2 uncovered_share() const override { return shown_ ? uncovered_share_ : vec2(1); }
    void draw() override;
    void on_context_restored() override;

    Window& window_;
    std::string font_;
    std::unique_ptr<Backend> backend_;
    bool shown_ = false;
    vec2 uncovered_share_{1};
    Gestures gestures_;
    /// Where the left button went down, while the mouse has stayed near enough for a click.
    std::optional<vec2> press_;
};

}  // namespace shoal::detail
