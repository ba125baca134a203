#include <shoal/audio/view_seam.hpp>
#include <shoal/core/detail/glue.hpp>
#include <shoal/render.hpp>

namespace shoal::detail {
namespace {

bool has_window_on_screen(const World& world) {
    const auto* const window = world.try_singleton<Window>();
    return window && window->on_screen();
}

/// Without perspective the eye's distance means nothing, so such a camera hears from what it looks at.
ListenerPose ears_of(const Camera& camera) {
    return {camera.orthographic ? camera.target : camera.eye(), camera.axes()[0]};
}

void find_players_cameras(const World& world, std::vector<ListenerPose>& cameras) {
    if (const auto* const camera = world.try_singleton<Camera>()) cameras.push_back(ears_of(*camera));
    const auto* const viewports = world.try_singleton<Viewports>();
    if (!viewports) return;
    for (const Viewport& each : viewports->others) {
        if (each.player >= 0 && each.texture.empty()) cameras.push_back(ears_of(each.camera));
    }
}

const World* world_of_local_objects(const World& world) {
    const auto* const locals = world.try_singleton<LocalObjects>();
    return locals ? &locals->world() : nullptr;
}

void attach_cameras(AudioViewSeam& seam) {
    seam = {has_window_on_screen, find_players_cameras, world_of_local_objects};
}

}  // namespace
}  // namespace shoal::detail

SHOAL_DETAIL_GLUE(audio_render, shoal::detail::attach_cameras);
