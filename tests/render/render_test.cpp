#include <shoal/render.hpp>

#include "support/checks.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;

/// A black 200 by 100 picture, seen from +z, in which one unit at the origin is 10 pixels.
class Render : public testing::Test {
protected:
    Render() { canvas.environment = {.above = vec3(0), .below = vec3(0), .towards_sun = {0, 0, 1}}; }

    void show() {
        window.present(canvas, camera);
        canvas.clear();
        image = window.capture();
    }

    ivec3 pixel(int x, int y) const {
        const std::uint8_t* bytes = &image.pixels.at(std::size_t{3} * (y * image.width + x));
        return {bytes[0], bytes[1], bytes[2]};
    }

    /// 'r', 'g' or 'b' for the strongest colour at a place in the world, or ' ' for black.
    char color_at(int x, int y) const {
        const ivec3 color = pixel(100 + 10 * x, 50 - 10 * y);
        return color == ivec3(0) ? ' ' : color.r > color.g && color.r > color.b ? 'r' : color.g > color.b ? 'g' : 'b';
    }

    int lit_pixels() const {
        int count = 0;
        for (int i = 0; i < 200 * 100; ++i) count += pixel(i % 200, i / 200) == ivec3(0) ? 0 : 1;
        return count;
    }

    Window window = *Window::open({.width = 200, .height = 100, .offscreen = true});
    Canvas canvas;
    OrbitCamera camera{.distance = 100, .yaw = 0, .pitch = 0, .field_of_view = 2 * math::atan(0.05F)};
    Image image;
};

TEST_F(Render, DrawsEachInstanceInItsPlaceWithTheNearestInFront) {
    const MeshId red = canvas.add_mesh(Mesh::cube({1, 0, 0}));
    const MeshId green = canvas.add_mesh(Mesh::cube({0, 1, 0}));
    canvas.draw(red, std::array{LocalToWorld::from({-5, 3, 0}), LocalToWorld::from({5, 0, 2})});
    canvas.draw(green, std::array{LocalToWorld::from({5, 0, 0}, no_rotation, {1, 6, 1})});
    canvas.draw(red, std::array{LocalToWorld::from({0, -3, 0})});
    show();
    EXPECT_FALSE(window.on_screen());
    EXPECT_EQ((std::string{color_at(-5, 3), color_at(5, 0), color_at(5, 2), color_at(0, -3), color_at(-5, -3)}),
              "rrgr ");
    show();
    EXPECT_EQ(lit_pixels(), 0);
}

TEST_F(Render, LightsTheSideThatFacesTheSunAndFogsTheDistance) {
    const MeshId cube = canvas.add_mesh(Mesh::cube(vec3(0.8F)));
    const auto brightness = [&] {
        canvas.draw(cube, std::array{LocalToWorld{}});
        show();
        return pixel(100, 50).r;
    };
    const int sunny = brightness();
    camera.turn(math::pi, 0);
    const int shaded = brightness();
    EXPECT_GT(shaded, 0);
    EXPECT_GT(sunny, shaded + 80);
    canvas.environment.fog_start = -10.5F;
    canvas.environment.fog_depth = 10;
    EXPECT_NEAR(brightness(), shaded / 2.0, 2);
}

TEST_F(Render, DrawsTheEdgesOfABoxAndNotItsInside) {
    canvas.wire_box({-4, -3, 0}, {4, 3, 0}, {0, 0, 1, 1});
    show();
    EXPECT_EQ((std::string{color_at(-4, 0), color_at(4, 0), color_at(0, 3), color_at(0, -3), color_at(0, 0)}), "bbbb ");
}

TEST_F(Render, PrintsAnyText) {
    canvas.print("?? %s");
    show();
    const Image plain = image;
    EXPECT_GT(lit_pixels(), 20);
    canvas.print("魚\x01 %s");
    show();
    EXPECT_EQ(image.pixels, plain.pixels);
}

TEST_F(Render, SavesAPng) {
    const support::TempFolder folder;
    EXPECT_ERROR(window.capture().save_png(folder.path("early.png")), "empty");
    show();
    EXPECT_TRUE(image.save_png(folder.path("shot.png")));
    EXPECT_EQ(folder.read("shot.png").substr(1, 3), "PNG");
    EXPECT_ERROR(image.save_png(folder.path("missing/shot.png")), "missing/shot.png");
}

TEST_F(Render, RefusesNonsense) {
    EXPECT_ERROR(Window::open({.width = 0}), "1 to 8192");
    EXPECT_CHECK(canvas.add_mesh({{Vertex{}}, {0, 0, 1}}), "index 1");
    EXPECT_CHECK(canvas.draw(MeshId{3}, {}), "no mesh 3");
}

}  // namespace
