#include "course.hpp"

namespace {

using namespace course;

TEST(Walking, ACharacterNeedsNothingButItsController) {
    Course level;
    const Entity ground = level.world.spawn(shapes::plane, Position{{0, -3, 0}});
    level.hero = level.world.spawn(CharacterController{.walk = {3, 7, 0}});
    level.tick(90);
    EXPECT_EQ(level.controller().ground, ground);
    EXPECT_EQ(level.controller().ground_normal, up);
    EXPECT_NEAR(level.place_of(level.hero).y, -2, 0.02F);
    EXPECT_EQ(level.velocity(), vec3(3, 0, 0));
    EXPECT_EQ(level.world.get<Collider>(level.hero).shape, Shape::capsule);
}

TEST(Walking, SeamsOfFloorsAndWallsCostNoSpeed) {
    Random random(1);
    for (int round = 0; round < rounds(20); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        for (int tile = -1; tile < 14; ++tile) {
            const auto x = static_cast<float>(tile);
            level.between({x, -1, -2}, {x + 1, 0, 1});
            level.between({x, 0, 1}, {x + 1, 3, 2});
        }
        const vec3 wish(random.uniform(0.5F, 9), 0, random.uniform(0, 3));
        level.spawn({0, 0, 0.55F}, {.acceleration = 1e4F, .air_acceleration = 1e4F});
        level.walk(wish);
        for (int tick = 1; tick <= 80; ++tick) {
            level.tick();
            ASSERT_TRUE(level.grounded());
            ASSERT_NEAR(level.feet().y, skin, skin / 3);
            ASSERT_NEAR(level.feet().x, wish.x * dt * static_cast<float>(tick), 0.02F);
        }
    }
}

TEST(Walking, ItComesToRestInAnyCornerAndWalksOutAgain) {
    Random random(2);
    for (int round = 0; round < rounds(60); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        // Two walls, which may lean either way, meet at the origin.
        const float half_angle = random.uniform(0.2F, 1.45F);
        for (const float side : {-1.0F, 1.0F}) {
            const float lean = round % 3 == 0 ? random.uniform(-0.3F, 0.3F) : 0;
            const quat turn = math::angle_axis(side * half_angle, up) * math::angle_axis(lean, {1, 0, 0});
            level.block(turn * vec3(-8, 0, side * 0.5F), {20, 8, 1}, turn);
        }
        const float speed = random.uniform(3, 20);
        level.spawn({-6, 0, 0});
        level.walk(heading(random.uniform(-0.3F, 0.3F) * (math::pi / 2 - half_angle)) * speed);
        level.tick(200);
        const vec3 corner = level.feet();
        for (int tick = 0; tick < 10; ++tick) {
            level.tick();
            ASSERT_TRUE(near(level.feet(), corner, 1e-3F));
            ASSERT_TRUE(level.grounded());
        }
        EXPECT_GT(corner.x, -1.05F / math::sin(half_angle));
        EXPECT_LT(corner.y, 2 * skin);
        EXPECT_EQ(level.depth_of(level.hero), 0);
        EXPECT_LT(glm::length(level.velocity()), 0.05F);
        level.walk({-3, 0, 0});
        level.tick(30);
        EXPECT_LT(level.feet().x, corner.x - 1.35F);
    }
}

TEST(Walking, ItSlidesRoundOuterCornersAndPosts) {
    Random random(3);
    for (int round = 0; round < rounds(30); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        const float offset = random.uniform(0.1F, 0.35F);
        if (round % 3 == 0) {
            level.block({2, 1, offset}, {1, 4, 1}, math::angle_axis(math::pi / 4, up));
        } else {
            level.between({2, 0, offset}, {3, 3, 4});
        }
        level.spawn({0, 0, 0});
        level.walk({random.uniform(2, 8), 0, 0});
        level.tick(240);
        EXPECT_GT(level.feet().x, 4);
    }
}

TEST(Steps, ItClimbsAnyStepUpToItsLimitAndNoneAbove) {
    Random random(4);
    for (int round = 0; round < rounds(160); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        const float limit = random.uniform(0.15F, 0.7F);
        const bool is_low = round % 4 < 2;
        const float step =
            is_low ? limit * std::min(random.uniform(0.1F, 1.3F), 1.0F) : limit + random.uniform(0.01F, 0.2F);
        level.between({0, 0, -50}, {50, step, 50});
        const vec3 wish = heading(random.uniform(-1.3F, 1.3F)) * (round % 5 == 0 ? 0.4F : random.uniform(1, 15));
        level.spawn({-0.45F, 0, 0}, {.step_height = limit, .acceleration = 1e4F, .air_acceleration = 1e4F});
        level.walk(wish);
        const float ticks = std::ceil(1 / (wish.x * dt));
        for (int tick = 0; tick < static_cast<int>(ticks); ++tick) {
            level.tick();
            ASSERT_TRUE(level.grounded());
        }
        EXPECT_NEAR(level.feet().y, (is_low ? step : 0) + skin, skin / 2);
        const float under_center = std::max(radius + skin - step, 0.0F);
        const float stop = -std::sqrt((radius + skin) * (radius + skin) - under_center * under_center);
        EXPECT_NEAR(level.feet().x, is_low ? wish.x * ticks * dt - 0.45F : stop, 0.01F);
        EXPECT_NEAR(level.feet().z, wish.z * ticks * dt, 0.02F);
    }
}

TEST(Steps, ItKeepsItsPaceAndTheGroundUpAndDownStairs) {
    Random random(5);
    for (int round = 0; round < rounds(100); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        const float riser = random.uniform(0.08F, 0.4F);
        const float tread = random.uniform(0.22F, 0.6F);
        level.stairs(8, riser, tread);
        const vec3 wish = heading(random.uniform(-1, 1)) * random.uniform(1, 14);
        level.spawn({-1, 0, 0}, {.acceleration = 1e4F}, shapes::capsule(random.uniform(0.2F, 0.6F), height));
        level.tick(2);
        const float ticks = std::ceil((8 * tread + 2) / (wish.x * dt));
        for (const float sign : {1.0F, -1.0F}) {
            level.walk(wish * sign);
            for (int tick = 0; tick < static_cast<int>(ticks); ++tick) {
                const vec3 before = level.feet();
                level.tick();
                ASSERT_TRUE(level.grounded()) << sign << " " << before.x;
                ASSERT_NEAR(level.feet().x - before.x, sign * wish.x * dt, 1e-3F) << sign << " " << before.x;
                ASSERT_GE((level.feet().y - before.y) * sign, -skin / 2);
            }
            EXPECT_NEAR(level.feet().y, sign > 0 ? 8 * riser : 0, 0.02F);
        }
    }
}

TEST(Steps, ItStandsStillOnStairsWhereverItLands) {
    Random random(6);
    for (int round = 0; round < rounds(40); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.stairs(10, random.uniform(0.15F, 0.3F), random.uniform(0.25F, 0.4F));
        const float x = random.uniform(0.8F, 1.6F);
        level.spawn({x, 3, 0});
        level.tick(50);
        const vec3 landed = level.feet();
        level.tick(20);
        EXPECT_TRUE(level.grounded());
        EXPECT_EQ(level.feet(), landed);
        EXPECT_NEAR(landed.x, x, 0.01F);
    }
}

TEST(Steps, ItStepsOverRailsPipesAndBevels) {
    for (int kind = 0; kind < 6; ++kind) {
        SCOPED_TRACE(kind);
        Course level(kind % 2 == 1 ? Shape::mesh : Shape::box);
        level.floor();
        if (kind / 2 == 0) level.between({1, 0, -5}, {1.01F, 0.35F, 5});
        if (kind / 2 == 1) level.block({1, 0, 0}, {0.45F, 0.45F, 10}, math::angle_axis(0.5F, {0, 0, 1}));
        if (kind / 2 == 2) {
            level.world.spawn(shapes::capsule(0.15F, 10), Position{{1, 0.15F, 0}},
                              Rotation{math::angle_axis(math::pi / 2, {1, 0, 0})});
        }
        level.spawn({0, 0, 0});
        level.walk({kind % 2 == 0 ? 1.5F : 5.0F, 0, 0});
        level.tick(120);
        EXPECT_GT(level.feet().x, 2.5F);
    }
}

TEST(Steps, ALowCeilingAllowsTheStepsThatFitUnderIt) {
    for (const float headroom : {0.15F, 0.25F}) {
        Course level;
        level.floor();
        level.between({1, 0, -5}, {9, 0.2F, 5});
        level.between({-5, height + headroom, -5}, {9, 3, 5});
        level.spawn({0, 0, 0});
        level.walk({3, 0, 0});
        level.tick(60);
        EXPECT_EQ(level.feet().x > 2, headroom > 0.2F);
        EXPECT_EQ(level.depth_of(level.hero), 0);
    }
}

TEST(Steps, ItFallsFromACliffAndHangsOnNoEdge) {
    Random random(7);
    for (int round = 0; round < rounds(20); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.between({-5, -1, -5}, {0, 0, 5});
        level.spawn({-0.2F, 0, 0});
        level.walk({random.uniform(0.3F, 6), 0, 0});
        for (int tick = 0; tick < 180; ++tick) {
            level.tick();
            ASSERT_TRUE(!level.grounded() || level.feet().y > -0.35F * radius);
        }
        EXPECT_LT(level.feet().y, -3);
    }
}

TEST(Slopes, ItNeitherCreepsNorHopsOnAnyWalkableSlope) {
    Random random(8);
    for (int round = 0; round < rounds(60); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        const float limit = random.uniform(0.3F, 1.1F);
        const float angle = limit * std::min(random.uniform(0.1F, 1.2F), 1.0F);
        // A valley, a slope, and a crest with the same slope beyond it.
        const vec3 crest = 4.0F * vec3(math::cos(angle), math::sin(angle), 0);
        level.floor();
        level.ramp({0, 0, 0}, angle, 4);
        level.ramp(crest, -angle, 4);
        if (angle > math::pi / 4) continue;
        level.spawn(crest / 2.0F + up * 0.5F, {.step_height = round % 3 == 0 ? 0 : 0.4F, .max_slope = limit});
        level.tick(30);
        const vec3 rest = level.feet();
        level.tick(30);
        ASSERT_EQ(level.feet(), rest);
        EXPECT_NEAR(rest.x, crest.x / 2, 1e-3F);
        EXPECT_NEAR(level.controller().ground_normal.y, math::cos(angle), 1e-3F);

        const vec3 wish = heading(random.uniform(-1, 1)) * random.uniform(2, 15);
        for (const float sign : {1.0F, -1.0F}) {
            level.walk(wish * sign);
            for (int tick = 0; (level.feet().x - crest.x) * sign < 5; ++tick) {
                level.tick();
                ASSERT_TRUE(level.grounded()) << level.feet().x;
                ASSERT_LT(tick, 600);
            }
            EXPECT_TRUE(near(level.velocity(), wish * sign, 1e-3F));
        }
    }
}

TEST(Slopes, NoWalkOrJumpClimbsASteepSlope) {
    // It takes this many rounds for a probe for a tread to start exactly on the slope.
    Random random(9);
    for (int round = 0; round < rounds(300); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        level.ramp({0, 0, 0}, random.uniform(0.82F, 1.5F));
        level.spawn({-2, 0, 0}, {.air_acceleration = round % 3 == 0 ? 1e4F : 10});
        level.walk(heading(random.uniform(-1, 1)) * random.uniform(1, 12));
        for (int tick = 0; tick < 60; ++tick) {
            level.tick();
            ASSERT_LT(level.feet().y, 2 * skin);
            ASSERT_TRUE(level.grounded());
        }
        int jumps = 0;
        for (int tick = 0; tick < 150; ++tick) {
            jumps += level.grounded() ? 1 : 0;
            level.controller().jump = true;
            level.tick();
            ASSERT_LT(level.feet().y, 1.32F);
        }
        EXPECT_GE(jumps, 2);
    }
}

TEST(Slopes, ItSlidesDownASteepSlopeHoweverItSteers) {
    Random random(10);
    for (int round = 0; round < rounds(30); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        const float angle = random.uniform(0.82F, 1.4F);
        level.ramp({0, 0, 0}, angle);
        level.spawn({3 / math::tan(angle) - radius, 3.2F, 0}, {.air_acceleration = round % 3 == 0 ? 1e4F : 10});
        level.walk({5, 0, 0});
        for (int tick = 0; tick < 100; ++tick) {
            level.tick();
            ASSERT_TRUE(!level.grounded() || level.feet().y < 2 * skin);
        }
        EXPECT_TRUE(level.grounded());
    }
}

TEST(Slopes, ItStandsWalksAndJumpsInAGullyOfSteepBanks) {
    Random random(11);
    for (int round = 0; round < rounds(30); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.ramp({0, 0, 0}, random.uniform(0.9F, 1.3F));
        const float angle = random.uniform(0.9F, 1.3F);
        level.ramp(10.0F * vec3(-math::cos(angle), math::sin(angle), 0), -angle, 10);
        level.spawn({0.1F, 2, 0});
        level.tick(70);
        level.walk({0, 0, 3});
        for (int tick = 0; tick < 60; ++tick) {
            ASSERT_TRUE(level.grounded()) << tick;
            level.tick();
        }
        EXPECT_GT(level.feet().z, 2.8F);
        const float bottom = level.feet().y;
        level.controller().jump = true;
        level.tick(30);
        EXPECT_GT(level.feet().y, bottom + 1.2F);
    }
}

TEST(Walking, NoSpeedTakesItThroughAThinWall) {
    Random random(12);
    for (int round = 0; round < rounds(30); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.between({-60, -0.01F, -60}, {60, 0, 60});
        level.between({5, 0, -60}, {5.01F, 90, 60});
        level.spawn({0, round % 4 < 2 ? 0.0F : 9.0F, 0}, {.acceleration = 1e9F, .air_acceleration = 1e9F});
        level.tick();
        level.walk({random.uniform(50, 900), 0, random.uniform(-20, 20)});
        level.controller().impulse = {0, -4e4F, 0};
        level.tick(15);
        EXPECT_NEAR(level.feet().x, 5 - radius - skin, skin / 2);
        EXPECT_NEAR(level.feet().y, skin, skin / 2);
    }
}

TEST(Walking, ARandomWalkThroughRubbleNeverEntersItOrSticks) {
    Random random(13);
    for (int round = 0; round < rounds(20); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        for (int i = 0; i < 40; ++i) {
            const vec3 center{random.uniform(-5, 5), random.uniform(-0.5F, 1), random.uniform(-5, 5)};
            const vec3 size{random.uniform(0.1F, 2), random.uniform(0.1F, 2), random.uniform(0.1F, 2)};
            level.block(center, size, shapes::any_rotation(random));
        }
        level.spawn({0, 3, 0});
        int in_air = 0;
        for (int tick = 0; tick < 600; ++tick) {
            if (tick % 30 == 0) {
                const vec3 wish = heading(random.uniform(0, 7)) * 6.0F - level.feet() * 0.5F;
                level.walk(wish);
                level.controller().jump = random.below(3) == 0;
                level.controller().crouch = random.below(4) == 0;
            }
            level.tick();
            ASSERT_EQ(level.depth_of(level.hero), 0) << tick;
            ASSERT_FALSE(level.controller().squeezed) << tick;
            in_air = level.grounded() ? 0 : in_air + 1;
            ASSERT_LT(in_air, 150) << tick;
        }
    }
}

TEST(Jumping, AJumpIsAsHighAsItsSpeedSaysAndACeilingEndsIt) {
    for (const float ceiling : {9.0F, 2.3F}) {
        Course level;
        level.floor();
        level.between({-5, ceiling, -5}, {5, 10, 5});
        level.spawn({0, 0, 0});
        level.tick();
        level.controller().jump = true;
        float top = 0;
        int ticks = 0;
        do {
            level.tick();
            EXPECT_FALSE(level.controller().jump);
            top = std::max(top, level.feet().y);
        } while (++ticks < 100 && !level.grounded());
        EXPECT_NEAR(top, std::min(25 / (2 * 9.81F) + skin, ceiling - height - skin), 0.003F);
        EXPECT_NEAR(ticks, ceiling > 5 ? 61 : 26, 1);
    }
}

TEST(Jumping, ItJumpsJustAfterAnEdgeButNeverTwice) {
    for (const int delay : {3, 12}) {
        Course level;
        level.between({-5, -1, -5}, {0, 0, 5});
        level.spawn({-1, 0, 0}, {.walk = {6, 0, 0}});
        do level.tick();
        while (level.grounded());
        level.tick(delay);
        level.controller().jump = true;
        level.tick();
        EXPECT_EQ(level.velocity().y > 4, delay == 3);
        const float before = level.velocity().y;
        level.controller().jump = true;
        level.tick();
        EXPECT_LT(level.velocity().y, before);
    }
}

TEST(Jumping, AnImpulseOrAWrittenVelocityThrowsIt) {
    const auto landing = [](bool by_impulse) {
        Course level;
        level.floor();
        level.spawn({0, 0, 0}, {.air_acceleration = 0});
        level.tick();
        const vec3 velocity(6, 4.905F, 0);
        if (by_impulse) level.controller().impulse = velocity * level.controller().mass;
        if (!by_impulse) level.world.get<Velocity>(level.hero).value = velocity;
        level.tick(30);
        EXPECT_FALSE(level.grounded());
        level.tick(60);
        EXPECT_EQ(level.velocity(), vec3(0));
        return level.feet().x;
    };
    EXPECT_NEAR(landing(true), 6.35F, 0.15F);
    EXPECT_NEAR(landing(true), landing(false), 1e-4F);
}

TEST(Crouching, ItPassesATunnelAndStandsUpOnlyBeyondIt) {
    for (const float scale : {1.0F, 1.1F}) {
        Course level(scale > 1 ? Shape::mesh : Shape::box);
        level.floor();
        level.between({1, 1.3F, -5}, {4, 3, 5});
        level.spawn({0, 0.2F, 0}, {.walk = {3, 0, 0}});
        level.world.add(level.hero, Scale{vec3(scale)});
        level.tick(60);
        EXPECT_LT(level.feet().x, 1);
        level.controller().crouch = true;
        level.tick(30);
        level.controller().crouch = false;
        while (level.feet().x < 4) {
            ASSERT_TRUE(level.controller().crouched && level.grounded());
            ASSERT_NEAR(level.feet().y, skin, skin / 2);
            ASSERT_FALSE(Space(level.world).cast_ray({{-5, 1.25F, 0}, {1, 0, 0}}));
            level.tick();
        }
        level.tick(12);
        EXPECT_FALSE(level.controller().crouched);
        EXPECT_EQ(level.world.get<Collider>(level.hero), person);
        EXPECT_NEAR(level.place_of(level.hero).y, scale * height / 2 + skin, skin / 2);
    }
}

TEST(Walking, APlanarCharacterKeepsItsDepthAndMeetsEveryOther) {
    Course level;
    level.world.singleton<PhysicsSettings>().planar = true;
    level.block({0, -0.5F, -7}, {40, 1, 0.1F});
    level.block({3, 0.15F, 2}, {2, 0.3F, 0.1F});
    level.block({6, 2, 9}, {1, 4, 0.1F});
    level.spawn({0, 1, 3}, {.walk = {4, 0, 4}});
    level.tick(150);
    EXPECT_TRUE(near(level.feet(), {5.5F - radius - skin, skin, 3}, skin / 2));
    EXPECT_TRUE(level.grounded());
}

TEST(Walking, ItWalksAsWellFarFromTheOrigin) {
    Course level;
    const vec3 far(3000, 500, -3000);
    level.block(far - up * 0.5F, {40, 1, 40});
    level.block(far + vec3(5, 0.15F, 0), {4, 0.3F, 40});
    level.spawn(far, {.walk = {3, 0, 0}});
    for (int tick = 0; tick < 180; ++tick) {
        level.tick();
        ASSERT_TRUE(level.grounded());
    }
    EXPECT_TRUE(near(level.feet() - far, {8.9F, skin, 0}, 0.1F));
}

}  // namespace
