#include "render/studio.hpp"

namespace {

using namespace studio;

class DrawnParticles : public Studio {
protected:
    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) app.tick();
        show();
    }

    /// One red dot that stays where it is for 4 seconds.
    ParticleEmitter dot{.burst = 1, .lifetime = vec2(4), .speed = vec2(0), .spread = 0, .size = {1}, .color = {red}};
};

TEST_F(DrawnParticles, FlyAsSmallStepsWouldTakeThemAndFollowTheirCurves) {
    dot.speed = vec2(12);
    dot.direction = {0, 0, 1};
    dot.gravity = {0, -2, 0};
    dot.size = {1, 3, 1};
    dot.color = {red, green, blue};
    for (const float drag : {1.2F, 0.0F}) {
        dot.drag = drag;
        dot.speed = vec2(drag > 0 ? 12 : 4);
        const Entity emitter = world.spawn(dot, LocalToWorld::from({-5, 2, 0}, math::look_rotation({1, 0, 0})));
        show();
        EXPECT_EQ(colors_at({{-5, 2}, {-5, 2.7F}}), "r ");
        run(120);
        vec2 place(-5, 2), velocity(dot.speed.x, 0);
        for (int step = 0; step < 2000; ++step) {
            velocity += (vec2(0, -2) - drag * velocity) * 0.001F;
            place += velocity * 0.001F;
        }
        EXPECT_LT(glm::distance(vec2(lit().low + lit().high) / 2.0F, vec2(99.5F, 49.5F) + vec2(10, -10) * place), 1.1F);
        EXPECT_NEAR(lit().high.x - lit().low.x, 28, 2);
        EXPECT_COLOR(at(place), 0, 255, 0);
        EXPECT_EQ(stats().uploaded, 0U);
        world.destroy(emitter);
        run(121);
        EXPECT_EQ(stats().particles, 0U);
    }
}

TEST_F(DrawnParticles, FadeAgainstSurfacesAndAreHiddenByThem) {
    put({.color = {0, 0, 0, 1}, .lit = false}, {0, 0, -0.5F}, {20, 10, 1});
    dot.softness = 2;
    dot.size = {3};
    for (const float z : {-1.0F, 1.0F, 3.0F}) world.spawn(dot, LocalToWorld::from({z, 0, z}));
    for (const bool is_flat : {true, false}) {
        camera().orthographic = is_flat;
        show();
        const auto red_at = [&](float z) {
            const ivec2 place = camera().project({z, 0, z}, {200, 100});
            return pixel(place.x, place.y).r;
        };
        EXPECT_EQ(red_at(-1), 0);
        EXPECT_NEAR(red_at(1), 128, 4);
        EXPECT_NEAR(red_at(3), 255, 4);
    }
}

TEST_F(DrawnParticles, MixByTheirTextureStreakAndTrail) {
    environment().above = environment().horizon = environment().below = {0, 0, 1};
    assets().add("half", Texture{1, 1, {255, 255, 255, 128}});
    dot.texture = "half";
    dot.blend = Blend::mix;
    dot.speed = vec2(4);
    dot.stretch = 1;
    world.spawn(dot, LocalToWorld::from({-8, -4, 0}));
    const Entity comet = world.spawn(ParticleEmitter{.trail = true, .size = {1}, .color = {green}, .blend = Blend::mix},
                                     Position{{-5, 0, 0}}, LocalToWorld::from({-5, 0, 0}));
    show();
    for (int step = 0; step < 10; ++step) {
        world.get<Position>(comet).value.x += 1;
        run(12);
    }
    EXPECT_COLOR(at({-8, 2}), 128, 0, 127);
    EXPECT_EQ(colors_at({{-8, 4.8F}, {-8, -1}, {-2, 0}, {1, 0}, {2.5F, 0}, {4.5F, 0}, {3, 0.7F}}), "bbbgggb");
}

TEST_F(DrawnParticles, ARingThatHasWrappedShowsTheLivingOnes) {
    dot.burst = 0;
    dot.rate = 30'000;
    dot.lifetime = vec2(1);
    dot.speed = vec2(9);
    dot.direction = {1, 0, 0};
    dot.size = {0.2F};
    world.spawn(dot, LocalToWorld{});
    for (int frame = 0; frame < 8; ++frame) run(20);
    EXPECT_NEAR(static_cast<double>(stats().particles), 30'000, 10);
    for (int x = 100; x < 190; ++x) EXPECT_EQ(pixel(x, 50).r, 255) << x;
    EXPECT_EQ(colors_at({{-0.5F, 0}, {9.5F, 0}}), "  ");
}

}  // namespace
