// Looks of all kinds: tinted spheres, a shader of its own, glass, a sprite and an animated model.

#include <shoal/math.hpp>
#include <shoal/render.hpp>

#include <cstdio>

using namespace shoal;

constexpr const char* flutter = R"(
void shape(inout Vertex vertex) { vertex.position.z += 0.2 * sin(4.0 * vertex.position.y + 6.0 * time); }
void paint(inout Pixel pixel) { if (fract(6.0 * pixel.uv.y) < 0.5) pixel.color.gb *= 0.2; }
)";

/// Four cells side by side, each with a larger disc.
Texture discs() {
    Texture texture{.width = 128, .height = 32};
    for (int i = 0; i < 128 * 32; ++i) {
        const int x = i % 32 - 16;
        const int y = i / 128 - 16;
        const bool inside = x * x + y * y < 60 * (i % 128 / 32 + 1);
        texture.pixels.insert(texture.pixels.end(), {255, 200, 60, inside ? std::uint8_t{255} : std::uint8_t{0}});
    }
    return texture;
}

void wave_again(EventReader<ClipFinished>& events, Lookup<Playback> playbacks) {
    for (const ClipFinished& event : events.read()) playbacks[event.entity].start({.clip = event.clip, .loop = false});
}

void outline(Query<const LocalToWorld, With<Tint>> spheres, const DebugDraw& debug) {
    spheres.par_each([&](const LocalToWorld& matrix) { debug.line(vec3(0), matrix.value[3]); });
    debug.box(vec3(-0.1F), vec3(0.1F), {1, 0, 0, 1});
}

int fail(const Error& error) {
    std::puts(error.message.c_str());
    return 1;
}

int main(int argc, char** argv) {
    Result<Window> window = Window::open({.width = 640, .height = 360});
    if (!window) return fail(window.error());
    App app;
    app.add_plugin(RenderPlugin{*std::move(window)});
    World& world = app.world();
    Assets& assets = world.singleton<Assets>();

    world.spawn(Look{.model = "plane", .color = {0.6F, 0.6F, 0.55F, 1}}, Scale{vec3(12)}, LocalToWorld{});
    for (const float x : {-3.0F, -1.5F, 0.0F, 1.5F, 3.0F})
        world.spawn(Look{.model = "sphere"}, Tint{{0.5F + x / 6, 0.4F, 0.9F, 1}}, LocalToWorld::from({x, 0.5F, -2}));
    world.spawn(Look{.color = {0.4F, 0.9F, 1, 0.4F}}, LocalToWorld::from({-2, 0.5F, 1}));
    app.add_system("outline", outline);

    assets.add("flutter", Shader{flutter});
    world.spawn(Look{.model = "capsule", .shader = "flutter", .margin = 0.2F}, LocalToWorld::from({3, 1, 1}));

    assets.add("pulse", discs(), SpriteSheet{.columns = 4, .rate = 8});
    world.spawn(Look{.model = "pulse"}, Playback{}, LocalToWorld::from({-2, 2, 1}));

    if (argc > 2) {
        Result<Model> model = load_model(argv[1]);
        const Result<std::size_t> clip = model ? model->find_clip(argv[2]) : model.error();
        if (!clip) return fail(clip.error());
        assets.add("hero", *std::move(model));
        world.spawn(Look{.model = "hero"}, Playback{.clip = static_cast<std::uint32_t>(*clip), .loop = false},
                    LocalToWorld{});
        app.add_system("wave_again", wave_again);
    }

    const Window& shown = world.singleton<Window>();
    shown.on_screen() ? app.run() : app.frame(1);
    return world.singleton<RenderStats>().problems.empty() && shown.capture().save_png("drawing.png") ? 0 : 1;
}
