#include "danmaku/view.hpp"

#include <shoal/render.hpp>

#include "danmaku/art.hpp"
#include "danmaku/danmaku.hpp"
#include "danmaku/hud.hpp"
#include "danmaku/menus.hpp"
#include "danmaku/picture.hpp"
#include "danmaku/sounds.hpp"

namespace danmaku {

using namespace shoal;

void View::build(App& app) {
    World& world = app.world();
    world.singleton<LocalPlayer>().is_human = world.singleton<Window>().on_screen();
    add_art(world.singleton<Assets>());
    world.set_singleton(Camera::flat(2 * half_view.y));
    world.set_singleton(Environment{.above = vec3(0), .horizon = vec3(0), .below = vec3(0), .shadow_reach = 0});
    // Every edge is already soft, so more samples would only slow a software driver down.
    if (int& samples = world.singleton<Quality>().samples; samples == 0) samples = 1;
    add_picture(app);
    add_sounds(app);
    add_menus(app);
    app.add_system("danmaku.hud", draw_hud).in(groups::presentation);
}

}  // namespace danmaku
