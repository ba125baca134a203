// A tank whose muzzle flash and smoke are local objects, which the simulation knows nothing of.

#include <shoal/math.hpp>
#include <shoal/render.hpp>

#include <cstdio>

using namespace shoal;

struct Tank {};
SHOAL_REFLECT(Tank);

struct Shot {
    Entity shooter;
};
SHOAL_REFLECT(Shot, shooter);

void drive(Query<Position, Rotation, With<Tank>> tanks, const Time& time, EventWriter<Shot>& shots) {
    tanks.each([&](Entity tank, Position& position, Rotation& rotation) {
        rotation.value = math::angle_axis(1.5F * static_cast<float>(time.elapsed()), {0, 1, 0});
        position.value += rotation.value * vec3(0, 0, 4 * time.dt);
        if (time.tick % 15 == 14) shots.send({tank});
    });
}

const Look flash{.model = "sphere", .color = {1, 0.7F, 0.2F, 1}, .blend = Blend::add, .lit = false};
const Look smoke{.model = "sphere", .color = {0.3F, 0.3F, 0.3F, 0.7F}};

void show_shots(EventReader<Shot>& shots, LocalObjects& locals) {
    for (const Shot& shot : shots.read())
        locals.spawn(flash, LocalAnchor{shot.shooter}, Position{{0, 0.2F, 1}}, Scale{vec3(0.7F)}, LocalLifetime{0.08F});
}

void leave_smoke(EventReader<Shot>& shots, const World& world, LocalObjects& locals) {
    for (const Shot& shot : shots.read()) {
        if (const std::optional<LocalToWorld> shown = shown_transform(world, shot.shooter))
            locals.spawn(smoke, Tint{}, Position{shown->value[3]}, Scale{vec3(0.6F)}, LocalLifetime{1.5F});
    }
}

void drift(Query<Position, Tint, const LocalLifetime> puffs, const Time& time) {
    puffs.each([&](Position& position, Tint& tint, const LocalLifetime& lifetime) {
        position.value.y += time.dt;
        tint.color.a = 1 - lifetime.age / lifetime.seconds;
    });
}

void label_tanks(Query<With<Tank>> tanks, const World& world, const Camera& camera, Canvas& canvas) {
    tanks.each([&](Entity tank) {
        const std::optional<LocalToWorld> shown = shown_transform(world, tank);
        const vec3 point = shown ? camera.project(shown->value[3] + vec3(0, 1, 0), canvas.size()) : vec3(0);
        if (point.z > 0) canvas.text("Player 1", point, {.anchor = {0.5F, 1}});
    });
}

void add_simulation(App& app) {
    app.add_plugin(VisualPlugin{});
    app.world().spawn(Look{.model = "plane", .color = {0.5F, 0.6F, 0.4F, 1}}, Scale{vec3(12)}, LocalToWorld{});
    app.world().spawn(Tank{}, Look{}, Position{{-2.7F, 0.5F, 0}}, Rotation{}, LocalToWorld{});
    app.add_system("drive", drive);
}

int main() {
    Result<Window> window = Window::open({.width = 640, .height = 360});
    if (!window) return std::puts(window.error().message.c_str()), 1;
    App app;
    add_simulation(app);
    app.add_plugin(RenderPlugin{*std::move(window)});
    app.add_plugin(LocalObjectsPlugin{});
    app.add_system("show_shots", show_shots).in(groups::presentation);
    app.add_system("leave_smoke", leave_smoke).in(groups::presentation);
    app.add_system("label_tanks", label_tanks).in(groups::presentation);
    LocalObjects& locals = app.world().singleton<LocalObjects>();
    locals.add_system("drift", drift);

    const Window& shown = app.world().singleton<Window>();
    if (shown.on_screen()) return app.run(), 0;
    for (int frame = 0; frame < 31; ++frame) app.frame(2.45 / 60);

    // A peer with no window makes no local objects, and agrees all the same.
    App headless;
    add_simulation(headless);
    while (headless.world().singleton<Time>().tick < app.world().singleton<Time>().tick) headless.tick();
    const bool agrees = headless.world().state_hash() == app.world().state_hash();
    return agrees && locals.world().entity_count() == 6 && shown.capture().save_png("local_objects.png") ? 0 : 1;
}
