// A whole game with a window: steer the ball with the keys or a stick. F1 opens the debugger.

#include <shoal/debugger.hpp>

using namespace shoal;

struct Ball {};
struct Steering {
    vec2 way{0};
};
SHOAL_REFLECT(Steering, way);

void roll(Query<Ball, Position> balls, const Steering& steering, const Time& time) {
    balls.each([&](Position& position) { position.value += 5 * time.dt * vec3(steering.way.x, 0, -steering.way.y); });
}

void hud(const Time& time, Canvas& canvas) {
    canvas.text(std::to_string(time.tick / 60) + " s", {canvas.size().x / 2, 20}, {.size = 48, .anchor = {0.5F, 0}});
}

int main() {
    App app;
    app.add_plugin(RenderPlugin{*Window::open({.title = "Ball"})});
    app.add_plugin(DebuggerPlugin{});
    World& world = app.world();
    world.spawn(Look{.model = "plane", .color = {0.5F, 0.7F, 0.4F, 1}}, Scale{vec3(30)}, LocalToWorld{});
    const Entity ball = world.spawn(Ball{}, Look{.model = "sphere"}, Position{{0, 0.5F, 0}}, LocalToWorld{});
    world.set_singleton(Camera{.yaw = 0, .control = CameraControl::follow, .follows = ball, .swing = 0});

    Input& input = world.singleton<Input>();
    input.bind("right", {"d", "-a", "pad left x"}).require();
    input.bind("ahead", {"w", "-s", "pad left y"}).require();
    app.add_input<Steering>([&](World&) { return Steering{{input.tick("right").value, input.tick("ahead").value}}; });
    app.add_system("roll", roll);
    app.add_system("hud", hud).in(groups::presentation);

    const Window& window = world.singleton<Window>();
    window.on_screen() ? app.run() : app.frame(1);
    return window.on_screen() || window.capture().save_png("ball.png") ? 0 : 1;
}
