#pragma once

#include <shoal/ui.hpp>

#include "support/checks.hpp"

namespace desk {

using namespace shoal;

/// Works an app's Ui through its Input, as a window would.
class Hands {
public:
    virtual App& subject() = 0;

    Ui& ui() { return subject().world().singleton<Ui>(); }
    Input& input() { return subject().world().singleton<Input>(); }

    /// Enough frames for one event to be handled, and for what it has changed to be laid out.
    void settle(int frames = 3) {
        for (int i = 0; i < frames; ++i) subject().frame(1.0 / 60);
    }

    void tap(std::initializer_list<std::string_view> controls, int gamepad = 0) {
        for (const std::string_view control : controls) {
            input().feed(control, 1, gamepad);
            input().feed(control, 0, gamepad);
            settle();
        }
    }

    UiRect rect_of(std::string_view text) {
        const std::optional<UiRect> rect = ui().find(text);
        EXPECT_TRUE(rect) << text;
        return rect.value_or(UiRect());
    }

    void click(vec2 place) {
        input().feed_pointer(place.x, place.y);
        tap({"mouse left"});
    }

    void press(std::initializer_list<std::string_view> labels) {
        for (const std::string_view label : labels) {
            ui().press(label).require();
            settle();
        }
    }

    /// With a gamepad, walks down a screen to each widget and presses it.
    void choose(std::initializer_list<std::string_view> labels) {
        for (const std::string_view label : labels) {
            for (int step = 0; step < 40 && ui().focused() != label; ++step) tap({"pad down"});
            ASSERT_EQ(ui().focused(), label);
            tap({"pad a"});
        }
    }

protected:
    ~Hands() = default;
};

/// A window whose picture is a quarter of the canvas, which is 1280 by 720.
inline void open_window(App& app) {
    app.add_plugin(RenderPlugin{*Window::open({.width = 320, .height = 180, .offscreen = true})});
    app.schedule().set_enabled("render.frame_time", false);
    app.world().set_singleton(Environment{.above = vec3(0), .horizon = vec3(0), .below = vec3(0)});
    app.world().set_singleton(Quality{.shadow_size = 0, .tier = QualityTier::low});
}

/// A Ui that shows whatever `content` declares.
class Desk : public testing::Test, public Hands {
protected:
    Desk() {
        open_window(app);
        app.add_plugin(UiPlugin{});
        app.add_system("content", [this](Ui& /*ui*/, Canvas& /*canvas*/) { content(); })
            .in(groups::presentation)
            .on_main_thread();
    }

    App& subject() override { return app; }

    void show(std::function<void()> declare) {
        content = std::move(declare);
        settle();
    }

    void show_screen(const std::function<void()>& body) {
        show([this, body] { ui().screen("test", body); });
    }

    /// The colour at a place of the canvas.
    ivec3 color_at(vec2 place) {
        const Image image = world.singleton<Window>().capture();
        const ivec2 at(place / 4.0F);
        const std::uint8_t* bytes = &image.pixels.at(std::size_t{3} * (at.y * image.width + at.x));
        return {bytes[0], bytes[1], bytes[2]};
    }

    App app{{.threads = 1}};
    World& world = app.world();
    std::function<void()> content = [] {};
};

}  // namespace desk
