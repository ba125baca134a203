#pragma once

#include <SDL.h>
#include <imgui.h>

#include <array>
#include <deque>
#include <optional>

namespace shoal::detail {

/// Hands events to Dear ImGui in their order. Version 1.86 sees only how the keys and the mouse stand as a frame
/// starts, so in a slow frame a click would be lost, or land where the mouse has gone since.
class InputQueue {
public:
    void add(const SDL_Event& event) { events_.push_back(event); }

    /// Gives as many as one frame can tell apart. It goes between the backend's new frame and Dear ImGui's.
    void feed(ImGuiIO& io);

private:
    void apply(const SDL_Event& event, ImGuiIO& io);

    std::deque<SDL_Event> events_;
    /// Empty while the backend knows better: before the first move, and after the mouse has left the window.
    std::optional<ImVec2> mouse_;
    std::array<bool, 3> buttons_{};
};

}  // namespace shoal::detail
