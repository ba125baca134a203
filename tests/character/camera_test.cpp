#include <shoal/visual/camera_walls.hpp>

#include "course.hpp"

namespace {

using namespace course;

constexpr float wide_screen = 16.0F / 9;

/// One frame of a camera that follows the hero, with no trail.
void film(Course& level, Camera& camera, float aspect = wide_screen) {
    const vec3 anchor = level.world.get<const Position>(level.hero).value;
    camera.follows = level.hero;
    camera.target = anchor + camera.offset;
    CameraWalls::linked().keep_out(camera, level.world, anchor, aspect, dt);
}

TEST(Camera, NoWallHidesTheTargetOrCutsTheNearPlane) {
    Random random(40);
    int pulled_in = 0;
    for (int round = 0; round < rounds(30); ++round) {
        SCOPED_TRACE(round);
        Course level(round, random);
        level.floor();
        for (int i = 0; i < 40; ++i) {
            const float spread = i < 20 ? 4 : 30;
            const vec3 center = random.in_box({-spread, 0, -spread}, vec3(spread));
            level.block(center, random.in_box(vec3(0.05F), vec3(spread / 2)), shapes::any_rotation(random));
        }
        level.spawn({0, 45, 0}, {.gravity = 5});
        Camera camera{.distance = round % 3 == 0 ? 60.0F : 6.0F,
                      .field_of_view = random.uniform(0.5F, 1.6F),
                      .nearest = round % 5 == 0 ? 0.1F : 0,
                      .offset = random.in_box({-1, 0, -1}, {1, 1.5F, 1})};
        const float aspect = random.uniform(0.5F, 2.4F);
        for (int frame = 0; frame < 200; ++frame) {
            if (frame % 40 == 0) level.walk(heading(random.uniform(0, 7)) * 4.0F);
            level.tick();
            camera.turn(0.1F, random.uniform(-0.3F, 0.3F));
            film(level, camera, aspect);
            pulled_in += camera.eye_distance() < camera.distance ? 1 : 0;

            const Space space(level.world);
            const auto is_open = [&](vec3 from, vec3 to) {
                return !space.cast_ray({from, to - from}, {.reach = glm::distance(from, to), .except = level.hero});
            };
            ASSERT_TRUE(is_open(level.world.get<const Position>(level.hero).value, camera.target)) << frame;
            ASSERT_TRUE(is_open(camera.target, camera.eye())) << frame;
            const vec3 corner = vec3(vec2(aspect, 1) * math::tan(camera.field_of_view / 2), 1) * camera.depths().x;
            ASSERT_FALSE(space.nearest(camera.eye(), {.reach = 0.99F * glm::length(corner), .except = level.hero}))
                << frame;
        }
    }
    EXPECT_GT(pulled_in, rounds(30) * 50);
}

TEST(Camera, ItComesInAtOnceAndEasesOutAndLeavesTheWorldAlone) {
    Course level;
    level.spawn({0, 0, 0});
    const Entity wall = level.between({-5, -5, 3}, {5, 5, 4});
    Camera camera{.yaw = 0, .pitch = 0};
    const std::uint64_t hash = level.world.state_hash();
    film(level, camera);
    EXPECT_EQ(level.world.state_hash(), hash);
    EXPECT_NEAR(camera.eye().z, 3 - camera.clearance, 1e-3F);
    EXPECT_EQ(camera.distance, 10);

    level.world.destroy(wall);
    level.floor();
    for (int frame = 1; frame <= 150; ++frame) {
        const float before = camera.eye().z;
        film(level, camera);
        ASSERT_GE(camera.eye().z, before);
        ASSERT_LT(camera.eye().z, before + 0.4F);
    }
    EXPECT_EQ(camera.room, 0);
}

TEST(Camera, OnlySolidSceneryOnItsLayersIsAWall) {
    Course level;
    World& world = level.world;
    level.hero = world.spawn(shapes::sphere(), Position{});
    const Position behind{{0, 0, 3}};
    world.set_parent(world.spawn(shapes::box(), behind), level.hero).require();
    world.spawn(Collider{.trigger = true}, behind);
    world.spawn(Collider{.layers = 2}, behind);
    world.spawn(shapes::box(), behind, Body{});
    world.spawn(person, behind, CharacterController{});
    Camera camera{.yaw = 0, .pitch = 0, .wall_layers = 1};
    film(level, camera);
    EXPECT_EQ(camera.eye_distance(), 10);

    world.spawn(shapes::box(), behind, Body{.kinematic = true});
    film(level, camera);
    EXPECT_NEAR(camera.eye_distance(), 2.3F, 1e-3F);
    camera.clearance = 0;
    film(level, camera);
    EXPECT_EQ(camera.eye_distance(), 10);
}

TEST(Camera, ItFollowsAModelWhoseOriginIsOnTheFloor) {
    Course level;
    level.floor();
    level.hero = level.world.spawn(Position{});
    Camera camera;
    film(level, camera);
    EXPECT_EQ(camera.eye_distance(), 10);
    EXPECT_TRUE(near(camera.target, up * camera.clearance, 0.02F));
}

TEST(Camera, AStickSteersAsTheCameraSeesIt) {
    const Camera camera{.yaw = math::pi / 2, .pitch = 1};
    EXPECT_TRUE(near(camera.steer({0, 0.5F}), {-0.5F, 0, 0}, 1e-6F));
    EXPECT_TRUE(near(camera.steer({1, 1}), glm::normalize(vec3(-1, 0, -1)), 1e-6F));
}

}  // namespace
