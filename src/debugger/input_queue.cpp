#include "debugger/input_queue.hpp"

#include <backends/imgui_impl_sdl.h>

#include <algorithm>

namespace shoal::detail {
namespace {

/// Whether an event can reach Dear ImGui in the same frame as others. Letters and the wheel add up, and only the last
/// mouse move counts. A button, or a key such as Enter, is only seen to be up or down, so it needs a frame of its own.
bool can_share_a_frame(const SDL_Event& event) {
    if (event.type != SDL_KEYDOWN && event.type != SDL_KEYUP)
        return event.type != SDL_MOUSEBUTTONDOWN && event.type != SDL_MOUSEBUTTONUP;
    const SDL_Keysym& key = event.key.keysym;
    return key.sym >= ' ' && key.sym < SDLK_DELETE && (key.mod & KMOD_CTRL) == 0;
}

}  // namespace

void InputQueue::feed(ImGuiIO& io) {
    for (bool first = true; !events_.empty(); first = false) {
        const bool shares = can_share_a_frame(events_.front());
        if (!shares && !first) break;
        apply(events_.front(), io);
        events_.pop_front();
        if (!shares) break;
    }
    io.MousePos = mouse_.value_or(io.MousePos);
    std::ranges::copy(buttons_, io.MouseDown);
}

void InputQueue::apply(const SDL_Event& event, ImGuiIO& io) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    switch (event.type) {
        case SDL_MOUSEMOTION: mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)}; break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP: {
            const int button = event.button.button;
            const int index = button == SDL_BUTTON_LEFT ? 0 : button == SDL_BUTTON_RIGHT ? 1 : 2;
            buttons_[index] = event.type == SDL_MOUSEBUTTONDOWN;
            break;
        }
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            io.KeyShift = (event.key.keysym.mod & KMOD_SHIFT) != 0;
            io.KeyCtrl = (event.key.keysym.mod & KMOD_CTRL) != 0;
            io.KeyAlt = (event.key.keysym.mod & KMOD_ALT) != 0;
            break;
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_LEAVE) mouse_.reset();
            break;
        default: break;
    }
}

}  // namespace shoal::detail
