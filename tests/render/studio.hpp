#pragma once

#include <shoal/math.hpp>
#include <shoal/render.hpp>
#include <shoal/render/opengl.hpp>

#include "render/gl/state.hpp"
#include "support/checks.hpp"

namespace studio {

using namespace shoal;

inline constexpr vec4 red{1, 0, 0, 1};
inline constexpr vec4 green{0, 1, 0, 1};
inline constexpr vec4 blue{0, 0, 1, 1};

/// The share of the pixels in which a channel differs by more than the drivers' rounding and filtering explain.
inline double unlike(const Image& a, const Image& b) {
    if (a.pixels.size() != b.pixels.size()) return 1;
    double count = 0;
    for (std::size_t i = 0; i < a.pixels.size(); i += 3) {
        const auto gap = [&](std::size_t at) { return std::abs(a.pixels[at] - b.pixels[at]); };
        count += std::max({gap(i), gap(i + 1), gap(i + 2)}) > 24 ? 1 : 0;
    }
    return count / a.width / a.height;
}

/// The suite runs once with OpenGL and once with OpenGL ES.
inline bool uses_es() { return std::getenv("SHOAL_TEST_OPENGL_ES") != nullptr; }  // NOLINT(concurrency-mt-unsafe)

/// As the first base of a fixture, gives its window a driver whose textures have up to 256 texels a side.
struct SmallDriver {
    SmallDriver() { gl::cap_texture_side(256); }
    SmallDriver(const SmallDriver&) = delete;
    SmallDriver& operator=(const SmallDriver&) = delete;
    ~SmallDriver() { gl::cap_texture_side(0); }
};

/// A black 200 by 100 picture, seen flat from +z, in which a unit is 10 pixels. The sun is behind the camera.
class Studio : public testing::Test {
protected:
    explicit Studio(ivec2 size = {200, 100}) {
        app.add_plugin(RenderPlugin{
            *Window::open({.width = size.x, .height = size.y, .offscreen = true, .opengl_es = uses_es()})});
        EXPECT_NE(epoxy_is_desktop_gl(), uses_es());
        app.schedule().set_enabled("render.frame_time", false);
        camera() = Camera::flat(10);
        environment() = {.above = vec3(0), .horizon = vec3(0), .below = vec3(0), .towards_sun = {0, 0, 1}};
        world.singleton<Quality>().shadow_size = 512;
    }

    Camera& camera() { return world.singleton<Camera>(); }
    Environment& environment() { return world.singleton<Environment>(); }
    Quality& quality() { return world.singleton<Quality>(); }
    Assets& assets() { return world.singleton<Assets>(); }
    Canvas& canvas() { return world.singleton<Canvas>(); }
    const RenderStats& stats() { return world.singleton<RenderStats>(); }

    Entity put(const Look& look, vec3 place = vec3(0), vec3 size = vec3(1)) {
        return world.spawn(look, Position{place}, Scale{size}, LocalToWorld::from(place, no_rotation, size));
    }

    /// Draws the world as it is, or after a frame of so many ticks, and expects that many problems.
    const Image& show(std::optional<double> ticks = {}, std::size_t problems = 0) {
        ticks ? app.frame(*ticks * double{Time().dt}) : app.present();
        EXPECT_EQ(stats().problems.size(), problems) << testing::PrintToString(stats().problems);
        return image = world.singleton<Window>().capture();
    }

    ivec3 pixel(int x, int y) const {
        const std::uint8_t* bytes = &image.pixels.at(std::size_t{3} * (y * image.width + x));
        return {bytes[0], bytes[1], bytes[2]};
    }

    ivec3 at(vec2 place) const {
        return pixel(100 + static_cast<int>(10 * place.x), 50 - static_cast<int>(10 * place.y));
    }

    /// The linear light that a place shows.
    vec3 light_at(vec2 place) const { return srgb_to_linear(vec3(at(place)) / 255.0F); }

    /// 'r', 'g' or 'b' for the strongest colour at each place in the world, or ' ' for black.
    std::string colors_at(std::initializer_list<vec2> places) const {
        std::string letters;
        for (const vec2 place : places) {
            const ivec3 c = at(place);
            letters += c == ivec3(0) ? ' ' : c.r > c.g && c.r > c.b ? 'r' : c.g > c.b ? 'g' : 'b';
        }
        return letters;
    }

    /// The box round the pixels that are not black, in pixels.
    Bounds lit() const {
        Bounds box;
        for (int i = 0; i < image.width * image.height; ++i) {
            const ivec3 place(i % image.width, i / image.width, 0);
            if (pixel(place.x, place.y) != ivec3(0)) box.include(place);
        }
        return box;
    }

    App app{{.threads = 2}};
    World& world = app.world();
    Image image;
};

}  // namespace studio

#define EXPECT_COLOR(seen, ...) \
    EXPECT_LE(glm::distance(vec3(seen), vec3(__VA_ARGS__)), 5) << (seen).r << " " << (seen).g << " " << (seen).b
