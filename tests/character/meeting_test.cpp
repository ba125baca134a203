#include "course.hpp"

namespace {

using namespace course;

TEST(Platforms, ItKeepsItsPlaceOnAnyMovingAndTurningPlatform) {
    Random random(20);
    for (int round = 0; round < rounds(40); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        const Entity platform = level.between({-5, -0.5F, -5}, {5, 0, 5});
        level.spawn({random.uniform(-4, 4), 0, random.uniform(-4, 4)});
        level.tick(3);
        const vec3 velocity = random.direction() * random.uniform(0, 20);
        const float spin = random.uniform(-4, 4);
        level.set_moving(platform, velocity, up * spin);
        const auto local = [&] {
            const quat back = glm::conjugate(level.world.get<const Rotation>(platform).value);
            return std::pair(back * (level.controller().feet - level.world.get<const Position>(platform).value),
                             back * level.world.get<const Rotation>(level.hero).value * vec3(1, 0, 0));
        };
        const auto [place, facing] = local();
        for (int tick = 0; tick < 200; ++tick) {
            if (tick == 100) level.set_moving(platform, -velocity, up * -spin);
            level.tick();
            ASSERT_EQ(level.controller().ground, platform);
            ASSERT_TRUE(near(local().first, place, 0.01F));
        }
        EXPECT_TRUE(near(local().second, facing, 1e-3F));
        EXPECT_NEAR(level.velocity().y, -velocity.y, 0.01F);
    }
}

TEST(Platforms, ItRidesWhatASystemMovesAndTheChildOfABody) {
    for (const bool is_child : {false, true}) {
        Course level;
        const Entity deck = level.between({-2, -0.5F, -2}, {2, 0, 2});
        level.spawn({0, 0, 0});
        level.tick(2);
        if (is_child)
            level.world.set_parent(deck, level.world.spawn(Body{.kinematic = true}, Velocity{{3, 1.2F, 0}})).require();
        for (int tick = 0; tick < 60; ++tick) {
            if (!is_child) level.world.get<Position>(deck).value += vec3(3, 1.2F, 0) * dt;
            level.tick();
        }
        EXPECT_TRUE(near(level.feet(), {3, 1.2F + skin, 0}, 0.01F));
    }
}

TEST(Platforms, AJumpOnATrainLandsWhereItBegan) {
    Course level;
    const Entity train = level.between({-3, -0.5F, -3}, {3, 0, 3});
    level.spawn({0, 0, 0});
    level.tick(2);
    level.set_moving(train, {15, 1, 0});
    level.tick(5);
    level.controller().jump = true;
    level.tick(30);
    EXPECT_FALSE(level.grounded());
    level.tick(60);
    EXPECT_TRUE(near(level.feet() - level.place_of(train), {0, 0.25F + skin, 0}, 0.05F));
}

TEST(Platforms, ADynamicLiftCarriesItAtFullSpeed) {
    Course level;
    const Entity lift = level.between({-2, -0.5F, -2}, {2, 0, 2});
    level.world.add(lift, Body{.mass = 1e6F, .gravity = 0});
    level.spawn({1, 0, 0});
    level.tick(2);
    for (int tick = 1; tick <= 120; ++tick) {
        const vec3 velocity = vec3(2, 6, 0) * std::min(static_cast<float>(tick) / 30, 1.0F);
        level.world.get<Velocity>(lift).value = velocity;
        level.tick();
        ASSERT_TRUE(near(level.world.get<Velocity>(lift).value, velocity, 0.01F));
        ASSERT_TRUE(near(level.feet() - level.place_of(lift), {1, 0.25F + skin, 0}, 0.01F));
    }
}

TEST(Platforms, ItsWeightTipsASeesaw) {
    Course level;
    level.floor();
    const Entity plank = level.block({0, 0.5F, 0}, {6, 0.1F, 1});
    level.world.add(plank, Body{.mass = 30});
    level.world.spawn(Joint{.kind = JointKind::hinge, .a = plank, .anchor_b = {0, 0.5F, 0}});
    level.spawn({2, 0.56F, 0});
    level.tick(120);
    EXPECT_EQ(level.controller().ground, plank);
    EXPECT_LT(level.feet().y, 0.3F);
    EXPECT_NEAR(level.feet().x, 2, 0.15F);
}

TEST(Platforms, ATeleportOrTheEndOfItsGroundLeavesItFalling) {
    for (int how = 0; how < 3; ++how) {
        Course level;
        const Entity platform = level.between({-2, -0.5F, -2}, {2, 0, 2});
        level.set_moving(platform, vec3(0), up);
        level.spawn({0, 0, 0});
        level.tick(5);
        if (how == 0) level.world.get<Position>(level.hero).value.x = 50;
        if (how == 1) level.world.get<Position>(platform).value.x = 50;
        if (how == 2) level.world.destroy(platform);
        level.tick(30);
        EXPECT_FALSE(level.grounded());
        EXPECT_TRUE(near(level.feet(), {how == 0 ? 50 : 0, -1.18F, 0}, 0.1F)) << how;
    }
}

TEST(Overlaps, ItLeavesABlockOnTheNearSideAndNeverThroughTheFloor) {
    Random random(21);
    for (int round = 0; round < rounds(100); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.between({-20, -0.05F, -20}, {20, 0, 20});
        level.between({0, 0, -9}, {9, 9, 9});
        // A mesh has no inside, so its near side is the one that the capsule's axis is on.
        level.spawn({random.uniform(-radius, round % 2 == 0 ? 3 : -0.01F), random.uniform(0, 0.05F), 0});
        level.tick(12);
        EXPECT_TRUE(near(level.feet(), {-radius - skin, skin, 0}, 0.01F));
        EXPECT_TRUE(level.grounded());
        EXPECT_EQ(level.velocity(), vec3(0));
    }
}

TEST(Overlaps, ItRisesOutOfAFloorThatItStartsIn) {
    Random random(22);
    for (int round = 0; round < rounds(60); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        if (round % 3 == 0) level.between({-20, -0.1F, -20}, {20, 0, 20});
        if (round % 3 == 1) level.world.spawn(shapes::plane);
        if (round % 3 == 2) {
            level.world.spawn(shapes::mesh, shapes::terrain(30, [](float, float) { return 0.0F; }), Scale{vec3(0.3F)});
        }
        const float depth = round < 6 ? height / 2 : random.uniform(0, 1.1F);
        const vec3 place{random.uniform(-1, 1), -depth, random.uniform(-1, 1)};
        level.spawn(place);
        level.tick(3);
        EXPECT_TRUE(near(level.feet(), {place.x, skin, place.z}, 0.01F));
        EXPECT_TRUE(level.grounded());
    }
}

TEST(Overlaps, ItRisesOutOfAHeapOfBlocks) {
    Course level;
    for (int i = 0; i < 7 * 7 * 7; ++i) level.block(vec3(ivec3(i % 7 - 3, -(i / 49), i / 7 % 7 - 3)), vec3(1));
    level.spawn({0.2F, -4, 0.1F});
    level.tick(10);
    EXPECT_NEAR(level.feet().y, 0.5F + skin, 0.01F);
}

TEST(Overlaps, APressFromAboveNeverPutsItThroughTheFloor) {
    Random random(23);
    for (int round = 0; round < rounds(50); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.between({-30, -0.02F, -30}, {30, 0, 30});
        const float half = random.uniform(0.5F, 6);
        const float speed = random.uniform(1, 10);
        const Entity press = level.between({-half, 2, -half}, {half, 2 + random.uniform(0.1F, 3), half});
        level.set_moving(press, -up * speed);
        level.spawn({random.uniform(-0.4F, 0.4F), 0, random.uniform(-0.4F, 0.4F)});
        bool was_squeezed = false;
        for (int tick = 0; tick <= static_cast<int>(6 / (speed * dt)); ++tick) {
            level.tick();
            ASSERT_GT(level.feet().y, 0);
            ASSERT_TRUE(level.controller().squeezed || level.depth_of(level.hero) < 2 * skin);
            was_squeezed |= level.controller().squeezed;
        }
        EXPECT_TRUE(was_squeezed || half < 1.5F);
        EXPECT_FALSE(level.controller().squeezed);
    }
}

TEST(Overlaps, AMovingWallShovesItButNotThroughAnother) {
    Random random(24);
    for (int round = 0; round < rounds(40); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.between({-30, -0.02F, -30}, {30, 0, 30});
        level.between({2, 0, -30}, {2.02F, 30, 30});
        const Entity pusher = level.between({-1 - random.uniform(0.1F, 3), 0, -4}, {-1, 3, 4});
        const float speed = random.uniform(1, 10);
        level.set_moving(pusher, {speed, 0, 0});
        level.spawn({0, 0, 0});
        for (int tick = 1; tick <= static_cast<int>(7 / (speed * dt)); ++tick) {
            const float front = speed * dt * static_cast<float>(tick) - 1;
            level.tick();
            ASSERT_GT(level.feet().y, 0);
            ASSERT_LT(level.feet().x, 2 - radius);
            ASSERT_TRUE(front > 1 || level.feet().x > front + radius);
        }
    }
}

TEST(Pushing, ItPushesWhatItsForceCanMoveAndNoFasterThanItWalks) {
    for (const float mass : {0.1F, 5.0F, 50.0F, 200.0F}) {
        SCOPED_TRACE(mass);
        Course level;
        level.floor();
        const Entity crate = level.block({1.5F, 0.5F, 0}, vec3(1));
        level.world.add(crate, Body{.mass = mass});
        level.spawn({0, 0, 0});
        level.tick(60);
        ASSERT_TRUE(level.world.get<const Body>(crate).asleep());
        level.walk({2, 0, 0});
        for (int tick = 0; tick < 180; ++tick) {
            level.tick();
            ASSERT_LT(level.world.get<const Velocity>(crate).value.x, 2.01F);
        }
        // Friction holds 200 kg with 981 N.
        EXPECT_NEAR(level.place_of(crate).x, mass < 100 ? 6.4F : 1.5F, mass < 100 ? 0.6F : 0.02F);
        EXPECT_NEAR(level.place_of(crate).x - level.feet().x, 0.5F + radius, 0.06F);
    }
}

TEST(Pushing, BodiesBounceOffItAndLeanOnItWithoutMovingIt) {
    Course level;
    level.floor();
    level.spawn({0, 0, 0});
    level.tick(2);
    const vec3 start = level.feet();
    const Entity ball = level.world.spawn(Collider{.radius = 0.2F, .restitution = 1}, Body{.gravity = 0},
                                          Position{{0, 1, 4}}, Velocity{{0, 0, -30}});
    const Entity crate = level.block({-1.5F, 0.5F, 0}, vec3(1));
    level.world.add(crate, Body{.mass = 20});
    for (int tick = 0; tick < 120; ++tick) {
        level.world.get<Body>(crate).add_force({200, 0, 0});
        level.tick();
    }
    EXPECT_GT(level.world.get<Velocity>(ball).value.z, 25);
    EXPECT_NEAR(level.place_of(crate).x, -0.5F - radius, 0.02F);
    EXPECT_EQ(level.feet(), start);
}

TEST(Events, ItSetsOffTriggersAndTellsOfTheWallsThatItTouches) {
    Course level(Shape::mesh);
    level.floor();
    const Entity gate = level.world.spawn(Collider{.shape = Shape::box, .trigger = true}, Position{{2, 1, 0}});
    const Entity wall = level.world.spawn(Collider{.shape = Shape::box, .events = true}, Position{{5, 1, 0}});
    level.spawn({0, 0, 0}, {.walk = {4, 0, 0}});
    shapes::Listener listener(level.app);
    std::vector<std::pair<Entity, CollisionPhase>> changes;
    for (int tick = 0; tick < 100; ++tick) {
        if (tick == 90) level.walk({-4, 0, 0});
        const std::vector<Collision> events = listener.tick();
        ASSERT_LE(events.size(), 1);
        for (const Collision& event : events) {
            const Collision own = event.from(level.hero);
            if (own.phase != CollisionPhase::stay) changes.emplace_back(own.b, own.phase);
            if (own.b != wall) continue;
            EXPECT_TRUE(near(own.normal, {1, 0, 0}, 1e-4F));
            EXPECT_NEAR(own.point.x, 4.5F, 1e-3F);
        }
    }
    using enum CollisionPhase;
    EXPECT_EQ(changes, (decltype(changes){{gate, enter}, {gate, exit}, {wall, enter}, {wall, exit}}));
}

TEST(Events, RaysHitItAndItsLayersAndChildrenDoNotStopIt) {
    Course level;
    level.floor();
    level.world.spawn(Collider{.shape = Shape::box, .layers = 2}, Position{{2, 1, 0}});
    Collider ghost = person;
    ghost.mask = 1;
    level.spawn({0, 0, 0}, {.walk = {4, 0, 0}}, ghost);
    level.world.set_parent(level.world.spawn(shapes::box(), Position{{0.5F, 0, 0}}), level.hero).require();
    level.tick(60);
    EXPECT_GT(level.feet().x, 3.7F);
    const Hit hit = Space(level.world).cast_ray({level.feet() + vec3(-0.2F, 5, 0), -up});
    EXPECT_EQ(hit.entity, level.hero);
}

TEST(Crowds, CharactersWhoRushTogetherDoNotPassIntoEachOther) {
    Random random(25);
    for (int round = 0; round < 4; ++round) {
        Course level(round % 2 == 1 ? Shape::mesh : Shape::box);
        level.floor();
        level.stairs(3, 0.2F, 0.4F);
        level.between({-9, 0, 0.5F}, {9, 4, 1});
        std::vector<Entity> crowd;
        Collider loud = person;
        loud.events = true;
        for (int i = 0; i < 24; ++i)
            crowd.push_back(level.spawn(vec3(ivec3(i % 6 * 2 - 5, 1, -2 - i / 6 * 2)), {}, loud));
        shapes::Listener listener(level.app);
        const float speed = random.uniform(3, 25);
        bool have_met = false;
        for (int tick = 0; tick < 120; ++tick) {
            for (const Entity entity : crowd)
                level.world.get<CharacterController>(entity).walk = glm::normalize(-level.place_of(entity)) * speed;
            const std::vector<Collision> events = listener.tick();
            for (const Collision& event : events) {
                have_met |=
                    level.world.has<CharacterController>(event.a) && level.world.has<CharacterController>(event.b);
            }
            for (const Entity entity : crowd) ASSERT_LT(level.depth_of(entity), radius / 3) << round << " " << tick;
        }
        EXPECT_TRUE(have_met);
    }
}

TEST(Crowds, AHeapInOnePlaceSpreadsOutOnItsFloor) {
    Course level;
    level.floor();
    level.between({1, 0, -20}, {1.02F, 4, 20});
    std::vector<Entity> crowd;
    for (int i = 0; i < 30; ++i) crowd.push_back(level.spawn({0, 0, 0}));
    level.tick(150);
    for (const Entity entity : crowd) {
        EXPECT_LT(level.depth_of(entity), skin);
        EXPECT_NEAR(level.place_of(entity).y, height / 2 + skin, skin);
        EXPECT_LT(level.place_of(entity).x, 1);
    }
}

TEST(Crowds, ACrowdDrainsThroughADoorway) {
    Random random(26);
    for (int round = 0; round < rounds(10); ++round) {
        SCOPED_TRACE(round);
        Course level;
        level.floor();
        const float half = random.uniform(0.45F, 0.9F);
        level.between({0, 0, half}, {0.5F, 3, 30});
        level.between({0, 0, -30}, {0.5F, 3, -half});
        for (int i = 0; i < 20; ++i) level.spawn(vec3(ivec3(-1 - i / 4, 0, i % 4)) - vec3(0, 0, 1.5F));
        const auto crowd = level.world.query<CharacterController, const Position>();
        int behind = 20;
        for (int tick = 0; tick < 1200 && behind > 0; ++tick) {
            behind = 0;
            crowd.each([&](CharacterController& character, const Position& position) {
                const vec3 to_door(0.3F - position.value.x, 0, -position.value.z);
                character.walk = 4.0F * (position.value.x < 0 ? glm::normalize(to_door) : vec3(1, 0, 0));
                behind += position.value.x < 0.5F ? 1 : 0;
            });
            level.tick();
        }
        EXPECT_EQ(behind, 0);
    }
}

TEST(Crowds, ItLandsOnAHeadAndShovesNobodyWhoStands) {
    Course level;
    level.floor();
    level.spawn({-2, 0, 0}, {.walk = {4, 0, 0}});
    const Entity below = level.spawn({0, 0, 0});
    level.spawn({0, 4, 0});
    level.tick(90);
    EXPECT_EQ(level.controller().ground, below);
    EXPECT_NEAR(level.feet().y, height, 3 * skin);
    EXPECT_TRUE(near(level.place_of(below), {0, height / 2 + skin, 0}, 0.002F));
}

}  // namespace
