#include <shoal/ecs.hpp>

#include "render/studio.hpp"

namespace {

using namespace studio;

/// A red runner with a green local object over it. It runs along x, a unit a tick, at the height of `lane`.
class RolledBackPictures : public Studio {
protected:
    RolledBackPictures() {
        app.add_plugin(LocalObjectsPlugin{});
        app.add_system("run", [this](Query<Position> all) {
            all.each([&](Position& position) { position.value = {position.value.x + 1, lane, 0}; });
        });
        world.singleton<LocalObjects>().spawn(Look{.color = green, .lit = false}, LocalAnchor{runner},
                                              Position{{0, 1, 0}});
        app.after_each_tick([this](double /*seconds*/) { history.record(world.singleton<Time>().tick).require(); });
    }

    void correct_lane(float to) {
        lane = to;
        app.roll_back([&] {
            history.restore(world.singleton<Time>().tick - 1);
            app.resimulate_tick();
        });
    }

    /// Whether the runner and its object are shown together at this place, to a pixel.
    void expect_at(vec2 place) const {
        const Bounds box = lit();
        EXPECT_LE(glm::distance(vec2(box.low), vec2(95, 35) + place * vec2(10, -10)), 1.5F);
        EXPECT_LE(glm::distance(vec2(box.high), vec2(104, 54) + place * vec2(10, -10)), 1.5F);
        EXPECT_EQ(colors_at({place, place + vec2(0, 1)}), "rg");
    }

    float lane = 0;
    const Entity runner = put({.color = red, .lit = false}, {-8, 0, 0});
    History history{world};
};

TEST_F(RolledBackPictures, GlideOnAndFadeToTheTruePlace) {
    for (const double ticks : {1.0, 1.0, 1.2}) show(ticks);
    expect_at({-5.8F, 0});
    correct_lane(-3);
    show(0.3);
    expect_at({-5.5F, 0});
    show(2);
    expect_at({-3.5F, -0.75F});
    show(4);
    show(1);
    expect_at({1.5F, -3});
}

TEST_F(RolledBackPictures, KeepTheFollowedEntityInTheMiddle) {
    camera().control = CameraControl::follow;
    camera().follows = runner;
    camera().trail = camera().swing = 0;
    for (const double ticks : {1.0, 1.0, 1.0}) show(ticks);
    for (const double ticks : {0.3, 0.3, 1.0, 2.0, 0.2, 0.7}) {
        correct_lane(lane == 0 ? 2 : 0);
        show(ticks);
        expect_at({0, 0});
    }
}

}  // namespace
