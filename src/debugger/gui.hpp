#pragma once

#include <shoal/core/function.hpp>
#include <shoal/math/vector.hpp>

#include <optional>

#include "render/overlay.hpp"

namespace shoal::detail {

/// Dear ImGui over a window. It starts that only when it is first shown.
class Gui final : public Overlay {
public:
    /// What the user has done outside the panels.
    struct Gestures {
        /// F1, F5 and F6.
        int toggles = 0;
        int pauses = 0;
        int steps = 0;
        /// A click that was no drag, in the window's points.
        std::optional<vec2> click;
    };

    /// The window must outlive it.
    Gui(Window& window, std::string font);
    ~Gui() override;

    Gestures take_gestures() { return std::exchange(gestures_, {}); }

    /// One of these two comes before each picture. `panels` returns the size that they leave to it, in points.
    void show(FunctionRef<vec2()> panels);
    void hide();

private:
    struct Backend;

    bool take(const SDL_Event& event) override;
    bool is_shown() const override { return shown_; }
    bool takes_text() const override;
    vec2 free_share() const override { return shown_ ? free_share_ : vec2(1); }
    void draw() override;

    Window& window_;
    std::string font_;
    std::unique_ptr<Backend> backend_;
    bool shown_ = false;
    vec2 free_share_{1};
    Gestures gestures_;
    /// Where the left button went down, while the mouse has stayed near.
    std::optional<vec2> press_;
};

}  // namespace shoal::detail
