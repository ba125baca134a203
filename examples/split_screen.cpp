// Two cameras side by side and a minimap, a shader with uniforms of its own, and sparks for an event.

#include <shoal/runner.hpp>

using namespace shoal;

/// Event: the ball has hit the ground.
struct Bounce {
    vec3 place{0};
};
SHOAL_REFLECT(Bounce, place);

constexpr const char* lava = R"(
uniform vec3 heat;
uniform float pulse;
void paint(inout Pixel pixel) {
    float crack = step(0.9, fract(3.0 * pixel.position.y));
    pixel.roughness = 0.3;
    pixel.emissive = heat * crack * pulse;
}
)";

void bounce(Query<Position, Velocity> balls, const Time& time, EventWriter<Bounce>& bounces) {
    balls.each([&](Position& position, Velocity& velocity) {
        velocity.value.y -= 9.8F * time.dt;
        position.value += velocity.value * time.dt;
        if (position.value.y > 0.5F || velocity.value.y > 0) return;
        velocity.value.y = 6;
        bounces.send({position.value - vec3(0, 0.5F, 0)});
    });
}

void show_bounces(EventReader<EventUpdate<Bounce>>& bounces, Particles& particles) {
    const ParticleEmitter sparks{.burst = 60, .speed = {2, 5}, .spread = 1.4F, .gravity = {0, -9, 0}, .stretch = 0.05F};
    for (const EventUpdate<Bounce>& update : bounces.read()) particles.burst(update, sparks, {update.event.place});
}

void throb(const Time& time, GlobalUniforms& globals) {
    globals.set({"pulse", {1.2F + math::sin(0.1F * static_cast<float>(time.tick))}});
}

void build(App& app) {
    World& world = app.world();
    app.add_plugin(VisualPlugin{});
    world.singleton<Assets>().add("lava", Shader{lava});
    const Look ball{
        .model = "sphere", .color = {0.1F, 0.1F, 0.1F, 1}, .shader = "lava", .uniforms = {{"heat", {4, 1, 0}}}};
    world.spawn(ball, PointLight{{1, 0.5F, 0.2F}, 8}, Position{{0, 2, 0}}, Velocity{}, LocalToWorld{});
    world.spawn(Look{.model = "plane", .color = {0.4F, 0.4F, 0.4F, 1}}, Scale{vec3(12)}, LocalToWorld{});
    app.add_system("bounce", bounce);
}

void view(App& app) {
    World& world = app.world();
    const Camera second{.yaw = 2, .pitch = 0.1F, .control = CameraControl::orbit};
    const Camera overhead{.distance = 20, .pitch = 1.57F, .orthographic = true, .control = CameraControl::none};
    const Viewport right_half{.camera = second, .area = {0.5F, 0, 0.5F, 1}, .player = 1};
    const Viewport minimap{.camera = overhead, .area = {0.44F, 0, 0.12F, 0.2F}, .max_tier = QualityTier::low};
    world.set_singleton(Viewports{.main = {0, 0, 0.5F, 1}, .main_player = 0, .others = {right_half, minimap}});
    world.singleton<Input>().set_player_count(2);
    world.set_singleton(PostEffects{});
    app.add_system("show_bounces", show_bounces).in(groups::presentation);
    app.add_system("throb", throb).in(groups::presentation);
}

int main(int argc, char** argv) { return run_game(argc, argv, {.name = "split_screen", .build = build, .view = view}); }
