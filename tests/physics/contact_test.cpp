#include "physics/support/geometry.hpp"
#include "yard.hpp"

namespace {

using namespace shapes;
using Contact = Yard;

float level(float /*x*/, float /*z*/) { return 0; }

TEST_F(Contact, TenBoxesStandForAMinuteAndThenSleep) {
    world.spawn(plane);
    settings().sleep = false;
    Random random(8);
    std::vector<std::pair<Entity, vec3>> stack;
    for (int i = 0; i < 10; ++i) {
        const vec3 start =
            random.in_box({-0.05F, 0, -0.05F}, {0.05F, 0, 0.05F}) + vec3(0, 0.5F + static_cast<float>(i), 0);
        stack.emplace_back(drop(box(), start), start);
        turn(stack.back().first) = math::angle_axis(random.uniform(-0.2F, 0.2F), {0, 1, 0});
    }
    run(60);
    EXPECT_EQ(stats().awake, 10);
    for (const auto& [crate, start] : stack) EXPECT_TRUE(near(place(crate), start, 0.02F));
    settings().sleep = true;
    run(1);
    EXPECT_EQ(stats().awake, 0);
    EXPECT_EQ(stats().contacts, 10);
}

TEST_F(Contact, EachShapeComesToRestOnEachGround) {
    for (const Collider& ground : {plane, box({40, 2, 40}), mesh}) {
        const Entity floor = world.spawn(ground, Position{{0, ground.shape == Shape::box ? -1 : 0, 0}});
        if (ground == mesh) world.add(floor, terrain(12, level));
        for (const Collider& shape : {sphere(), capsule(), box()}) {
            const Entity thing = drop(shape, {0.3F, 3, 0.1F}, vec3(0), {.spin_damping = 2});
            turn(thing) = math::angle_axis(1, {0.6F, 0, 0.8F});
            run(6);
            SCOPED_TRACE(static_cast<int>(ground.shape) * 10 + static_cast<int>(shape.shape));
            EXPECT_NEAR(place(thing).y, 0.5F, 1e-3F);
            EXPECT_TRUE(body(thing).asleep());
            world.destroy(thing);
        }
        world.destroy(floor);
    }
}

TEST_F(Contact, TheSeamsOfAMeshCatchNothing) {
    // Bodies made before the mesh come first in their pairs, and the others second.
    std::vector<Entity> sliders;
    for (int i = 0; i < 6; ++i) {
        if (i == 3) world.spawn(mesh, terrain(30, level));
        const Collider shape = std::array{sphere(), capsule(0.5F, 1.6F), box()}[static_cast<std::size_t>(i % 3)];
        sliders.push_back(drop(with_surface(shape, 0), {-12, 0.5F, static_cast<float>(3 * i - 12)}, {6, 0, 1.3F}));
        turn(sliders.back()) = math::angle_axis(math::pi / 2, {0, 0, 1});
    }
    run(3);
    for (const Entity slider : sliders) EXPECT_TRUE(near(speed(slider), {6, 0, 1.3F}, 0.01F)) << slider.index;
}

TEST_F(Contact, NothingSinksIntoHills) {
    world.spawn(mesh, terrain(40, hills));
    Random random(9);
    std::vector<Entity> things;
    for (int i = 0; i < 49; ++i) {
        things.push_back(drop(any_convex(random), {i % 7 * 3 - 9, 6, i / 7 * 3 - 9}, {0, -30, 0}));
        turn(things.back()) = any_rotation(random);
    }
    for (int tick = 0; tick < 240; ++tick) {
        app.tick();
        std::erase_if(things, [&](Entity thing) { return detail::max_component(glm::abs(place(thing))) > 19; });
        for (const Entity thing : things) ASSERT_GT(place(thing).y, hills(place(thing).x, place(thing).z));
    }
    EXPECT_GT(things.size(), 40) << "few roll off the edge";
    EXPECT_LT(stats().deepest, 0.02F);
}

TEST_F(Contact, AFastBodyStopsAtAThinWallAndPassesBesideIt) {
    settings().gravity = vec3(0);
    world.spawn(box({0.02F, 2, 20}));
    world.spawn(mesh, terrain(2, level), Position{{0, 10, 0}}, Rotation{math::angle_axis(math::pi / 2, {0, 0, 1})});
    const vec3 fast(900, 0, 0);
    const std::array stopped{drop(sphere(0.05F), {-22, 0, 0}, fast), drop(box(vec3(0.1F)), {-22, 0, 3}, fast),
                             drop(capsule(0.05F, 0.3F), {-22, 10.2F, 0.3F}, fast)};
    const Entity passing = drop(sphere(0.05F), {-22, -21.9F + 1.2F, 6}, {900, 900, 0});
    run(0.1F);
    for (const Entity bullet : stopped) EXPECT_LT(place(bullet).x, 0);
    EXPECT_EQ(speed(passing), vec3(900, 900, 0));
}

TEST_F(Contact, AKinematicBodyCarriesAndIsNotMoved) {
    const Entity lift = drop(box({6, 1, 6}), {0, -0.5F, 0}, vec3(0), {.kinematic = true});
    const Entity load = drop(box(), {0, 0.5F, 0}, vec3(0), {.mass = 1000});
    run(1);
    ASSERT_TRUE(body(load).asleep());
    speed(lift) = {1, 0.5F, 0};
    run(2);
    EXPECT_TRUE(near(place(lift), {2, 0.5F, 0}, 1e-4F));
    EXPECT_TRUE(near(speed(load), {1, 0.5F, 0}, 1e-3F));
}

TEST_F(Contact, OneBodyMayCarryMoreThanThereAreColours) {
    world.spawn(plane);
    const Entity tray = drop(box({30, 1, 30}), {0, 0.5F, 0}, vec3(0), {.mass = 50});
    std::vector<Entity> cups;
    for (int i = 0; i < 100; ++i) cups.push_back(drop(box(), {i % 10 * 2 - 9, 1.6F, i / 10 * 2 - 9}));
    run(2);
    EXPECT_NEAR(place(tray).y, 0.5F, 0.005F);
    for (const Entity cup : cups) EXPECT_NEAR(place(cup).y, 1.5F, 0.005F);
    EXPECT_EQ(stats().awake, 0);
}

TEST_F(Contact, LayersAndMasksMustBothAgree) {
    world.spawn(Collider{.shape = Shape::plane, .layers = 0b01, .mask = 0b11});
    const Entity held = drop({.layers = 0b10, .mask = 0b01}, {0, 1, 0});
    const Entity blind = drop({.layers = 0b10, .mask = 0b10}, {3, 1, 0});
    const Entity unseen = drop({.layers = 0b100}, {6, 1, 0});
    run(1);
    EXPECT_GT(place(held).y, 0);
    EXPECT_LT(place(blind).y, -3);
    EXPECT_LT(place(unseen).y, -3);
}

TEST_F(Contact, EventsTellOfTriggersAndImpacts) {
    using enum CollisionPhase;
    Listener listener(app);
    const Entity ball = drop(sphere(), {0, 5.5F, 0}, vec3(0), {.mass = 2});
    const Entity gate = world.spawn(Collider{.shape = Shape::box, .trigger = true}, Position{{0, 3, 0}});
    const Entity floor = world.spawn(Collider{.shape = Shape::mesh, .events = true}, terrain(2, level));
    std::vector<std::pair<Entity, CollisionPhase>> story;
    float impulse = 0;
    for (int tick = 0; tick < 180; ++tick) {
        if (tick == 170) world.destroy(ball);
        const std::vector<Collision> events = listener.tick();
        ASSERT_LE(events.size(), 1);
        for (const Collision& event : events) {
            EXPECT_EQ(event.a, ball);
            if (story.empty() || story.back() != std::pair(event.b, event.phase))
                story.emplace_back(event.b, event.phase);
            if (tick < 72) impulse += event.impulse;
            if (event.b == floor) {
                EXPECT_TRUE(near(event.normal, {0, -1, 0}, 0.05F));
            }
        }
    }
    EXPECT_EQ(story, (decltype(story){
                         {gate, enter}, {gate, stay}, {gate, exit}, {floor, enter}, {floor, stay}, {floor, exit}}));
    EXPECT_NEAR(impulse, 2 * g * 72 / 60, 0.1F) << "the floor has taken all that gravity gave";
}

TEST_F(Contact, EventsFollowAPairWhateverHappensToItsKeys) {
    const Entity floor = world.spawn(Collider{.shape = Shape::plane, .events = true});
    const Entity zone = world.spawn(Collider{.radius = 0.2F, .trigger = true}, Position{{0, 0.7F, 0}});
    const Entity crate = drop(box(), {0, 0.5F, 0});
    Listener listener(app);
    ASSERT_EQ(listener.tick().size(), 2);
    Random random(11);
    for (int tick = 0; tick < 80; ++tick) {
        const Entity entity = std::array{floor, zone, crate}[random.below(3)];
        world.add(entity, SortKey{random.below(4)});
        if (random.below(4) == 0) world.remove<SortKey>(entity);
        const std::vector<Collision> events = listener.tick();
        ASSERT_EQ(events.size(), 2);
        for (const Collision& event : events) {
            ASSERT_EQ(event.phase, CollisionPhase::stay);
            ASSERT_TRUE(event.from(crate).b == zone || near(event.from(crate).normal, {0, -1, 0}, 1e-3F));
        }
    }
    EXPECT_TRUE(body(crate).asleep());
}

TEST_F(Contact, ASweptBodyTripsOnlyWhatItHasPassed) {
    settings().gravity = vec3(0);
    const auto tripwire = [&](float x) { return world.spawn(Collider{.trigger = true}, Position{{x, 0, 0}}); };
    tripwire(-2);
    const Entity passed = tripwire(2.5F);
    world.spawn(box(), Position{{10, 0, 0}});
    tripwire(11.5F);
    const Entity bullet = drop({.radius = 0.01F, .restitution = 0.5F, .swept = true}, vec3(0), {300, 0, 0});
    Listener listener(app);
    std::vector<Entity> tripped;
    for (int tick = 0; tick < 4; ++tick) {
        for (const Collision& event : listener.tick()) {
            if (event.phase == CollisionPhase::enter) tripped.push_back(event.a);
        }
    }
    EXPECT_LT(speed(bullet).x, 0);
    EXPECT_EQ(tripped, std::vector{passed});
}

TEST_F(Contact, ChildrenOfOneLevelMeet) {
    const Entity level = world.spawn(Position{});
    ASSERT_TRUE(world.set_parent(world.spawn(Collider{.trigger = true}), level));
    ASSERT_TRUE(world.set_parent(world.spawn(box()), level));
    EXPECT_EQ(Listener(app).tick().size(), 1);
}

TEST_F(Contact, CollidersNeedNoBodies) {
    Listener listener(app);
    const Entity sensor = world.spawn(Collider{.events = true}, Position{{-5, 0, 0}});
    world.spawn(sphere(), Position{});
    const Entity last = world.spawn(sphere(), Position{{0.2F, 0, 0}});
    EXPECT_TRUE(listener.tick().empty());
    place(sensor).x = 0.5F;
    EXPECT_EQ(listener.tick().size(), 2);
    EXPECT_EQ(place(sensor).x, 0.5F);
    world.destroy(last);
    EXPECT_EQ(listener.tick().at(1).phase, CollisionPhase::exit);
    EXPECT_EQ(stats().pairs, 1);
}

TEST_F(Contact, InAPlaneNothingLeavesIt) {
    settings() = {.gravity = {0, -g, 3}, .planar = true};
    world.spawn(box({60, 1, 0.1F}), Position{{0, -0.5F, -7}});
    for (const float x : {-3.0F, 3.0F}) world.spawn(box({1, 60, 0.1F}), Position{{x, 0, 0}});
    Random random(10);
    std::vector<Entity> things;
    for (int i = 0; i < 24; ++i) {
        things.push_back(drop(any_convex(random), {random.uniform(-1, 1), 1 + 1.5F * static_cast<float>(i), i},
                              {0, 0, 1}, {.spin = {1, 1, 1}}));
    }
    run(8);
    float highest = 0;
    for (std::size_t i = 0; i < things.size(); ++i) {
        EXPECT_EQ(place(things[i]).z, static_cast<float>(i));
        EXPECT_EQ(vec2(turn(things[i]).x, turn(things[i]).y), vec2(0));
        EXPECT_GT(place(things[i]).y, 0.1F);
        highest = std::max(highest, place(things[i]).y);
    }
    EXPECT_GT(highest, 3) << "they lie on each other";
    EXPECT_LT(stats().deepest, 0.02F);
}

TEST_F(Contact, ABodyThatDoesNotTurnStaysUpright) {
    world.spawn(plane);
    const Entity walker = drop(capsule(), {0, 1, 0}, {5, 0, 0}, {.turns = false});
    ASSERT_TRUE(world.set_parent(world.spawn(box(), Position{{0.3F, 0, 0}}), walker));
    run(2);
    EXPECT_EQ(turn(walker), no_rotation);
    EXPECT_TRUE(near(place(walker), {25 / g, 1, 0}, 0.03F));
}

}  // namespace
