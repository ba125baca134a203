// A game with blocks that knows nothing of render passes. It prints how many triangles it has drawn.

#include <shoal/render.hpp>

#include <iostream>

void add_land(shoal::App& app);

int main() {
    using namespace shoal;
    App app;
    app.add_plugin(RenderPlugin{*Window::open({.width = 64, .height = 64, .offscreen = true})});
    add_land(app);
    app.world().set_singleton(Camera{.target = {0, 60, 0}, .distance = 80, .pitch = 1.2F});
    app.present();
    std::cout << app.world().singleton<RenderStats>().triangles << '\n';
}
