// A whole program with a window: a ring of tumbling cubes. F1 opens the debugger.

#include <shoal/debugger.hpp>

using namespace shoal;

void tumble(Query<Rotation, const Position> cubes, const Time& time) {
    cubes.par_each([&](Rotation& rotation, const Position& position) {
        rotation.value = glm::normalize(math::angle_axis(time.dt, glm::normalize(position.value)) * rotation.value);
    });
}

void outline(Query<const Position> cubes, const DebugDraw& debug) {
    cubes.par_each([&](const Position& position) { debug.line(vec3(0), position.value); });
    debug.box(vec3(-0.1F), vec3(0.1F), {1, 0, 0, 1});
}

int main() {
    Window window = *Window::open({.title = "Cubes"});
    const bool visible = window.on_screen();
    App app;
    app.add_plugin(TransformPlugin{}).add_plugin(RenderPlugin{std::move(window)});
    app.add_plugin(DebuggerPlugin{});
    for (int i = 0; i < 12; ++i) {
        const quat turn = math::angle_axis(math::radians(30) * static_cast<float>(i), {0, 1, 0});
        app.world().spawn(Position{turn * vec3(0, 0, 3.5F)}, Rotation{turn}, LocalToWorld{});
    }

    const MeshId cube = app.world().singleton<Canvas>().add_mesh(Mesh::cube({1, 0.5F, 0.2F}));
    const auto draw = [cube](Query<const LocalToWorld> cubes, Canvas& canvas) {
        cubes.each_chunk([&](std::span<const LocalToWorld> matrices) { canvas.draw(cube, matrices); });
    };
    app.add_system("outline", outline);
    app.add_system("tumble", tumble);
    app.add_system("draw", draw).in(groups::presentation);

    visible ? app.run() : app.frame(1);
    return visible || app.world().singleton<Window>().capture().save_png("cubes.png") ? 0 : 1;
}
