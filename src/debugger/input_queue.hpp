#pragma once

#include <SDL.h>
#include <imgui.h>

#include <array>
#include <deque>
#include <optional>

namespace shoal::detail {

/// Hands SDL events to Dear ImGui in their order. Version 1.86 sees only the state of the keys and the mouse as a frame
/// starts, so in a slow frame a click would be lost, or land where the mouse has gone since.
class InputQueue {
public:
    void add(const SDL_Event& event) { events_.push_back(event); }

    /// Gives Dear ImGui as many events as one frame can tell apart. Call it between the SDL backend's NewFrame and
    /// ImGui::NewFrame.
    void feed(ImGuiIO& io);

private:
    void apply(const SDL_Event& event, ImGuiIO& io);

    std::deque<SDL_Event> events_;
    /// The mouse position in the last event given to Dear ImGui. Empty before the first move and after the mouse has
    /// left the window, when the SDL backend's position is used.
    std::optional<ImVec2> mouse_;
    std::array<bool, 3> buttons_{};
};

}  // namespace shoal::detail
