// Convex hulls and cylinders: how they are built, and how they rest and roll.

#include "physics/narrow_phase/distance.hpp"
#include "yard.hpp"

namespace {

using namespace shapes;

/// How far the point that stands out most is outside a closed convex mesh.
float most_outside(std::span<const vec3> points, const CollisionMesh& surface) {
    float most = -1;
    for (std::size_t i = 0; i < surface.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return surface.vertices[surface.indices[i + k]]; };
        const vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        for (const vec3 point : points) most = std::max(most, glm::dot(point - corner(0), normal));
    }
    return most;
}

TEST(Hull, WrapsAnyCloudOfPoints) {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        const vec3 size = random.in_box(vec3(0.05F), vec3(3));
        const quat turn = any_rotation(random);
        std::vector<vec3> points(4 + random.below(60));
        for (vec3& point : points) point = turn * random.in_box(-size, size) + 5.0F;
        const Result<ConvexHull> wrapped = ConvexHull::of(points);
        ASSERT_TRUE(wrapped) << wrapped.error().message;
        const CollisionMesh surface = wrapped->mesh();
        EXPECT_LT(most_outside(points, surface), 1e-3F * glm::length(size)) << round;
        for (const vec3 vertex : surface.vertices)
            ASSERT_TRUE(std::ranges::any_of(points, [&](vec3 point) { return glm::distance(point, vertex) < 1e-5F; }));
    }
}

TEST(Hull, RepeatedAndCoplanarPointsLeaveOnlyTheCorners) {
    Random random(2);
    for (int round = 0; round < 60; ++round) {
        const quat turn = round == 0 ? no_rotation : any_rotation(random);
        const float size = round % 3 == 0 ? 1 : round % 3 == 1 ? 1e-4F : 1e4F;
        std::vector<vec3> lattice;
        for (int i = 0; i < 3 * 125; ++i) lattice.push_back(turn * vec3(ivec3(i, i / 5, i / 25) % 5) * (size / 4));
        std::swap(lattice[0], lattice[random.below(125)]);
        const Result<ConvexHull> cube = ConvexHull::of(lattice);
        ASSERT_TRUE(cube) << cube.error().message;
        EXPECT_EQ(cube->mesh().vertices.size(), 8) << round;
        EXPECT_EQ(cube->mesh().indices.size(), 36) << round;
        EXPECT_NEAR(cube->volume() / (size * size * size), 1, 1e-4F);
    }
}

TEST(Hull, ThousandsOfPointsGiveAtMost64Vertices) {
    Random random(3);
    const CollisionMesh ball = rock(random, 20'000, 1);
    const Result<ConvexHull> wrapped = ConvexHull::of(ball.vertices);
    ASSERT_TRUE(wrapped);
    EXPECT_EQ(wrapped->mesh().vertices.size(), ConvexHull::max_vertices);
    EXPECT_LT(most_outside(ball.vertices, wrapped->mesh()), 0.08F);
}

TEST(Hull, PointsWithoutAVolumeAreAnError) {
    const auto error_of = [](std::vector<vec3> points) {
        const Result<ConvexHull> wrapped = ConvexHull::of(points);
        World world;
        world.spawn(hull, CollisionMesh{std::move(points)}, Body{});
        EXPECT_FALSE(check_physics(world));
        EXPECT_FALSE(Space(world).nearest(vec3(0)));
        return wrapped ? "" : wrapped.error().message;
    };
    Random random(4);
    const quat turn = any_rotation(random);
    std::vector<vec3> flat;
    std::vector<vec3> line;
    for (int i = 0; i < 50; ++i) {
        flat.push_back(turn * random.in_box({-1, 0, -1}, {1, 0, 1}));
        line.push_back(turn * vec3(i, 0, 0));
    }
    for (const std::vector<vec3>& points : {flat, line, std::vector(9, vec3(1))})
        EXPECT_NE(error_of(points).find("one plane"), std::string::npos);
    EXPECT_EQ(error_of({vec3(0), vec3(1)}), "a hull needs from 4 to 1048576 points, not 2");
    EXPECT_NE(error_of(corners_of(vec3(1e-8F)).vertices).find("thick"), std::string::npos);
    EXPECT_NE(error_of({vec3(0), vec3(1), vec3(2), vec3(INFINITY)}).find("vertices[3]"), std::string::npos);
}

// Upright boxes that touch on faces, edges and corners are the worst that GJK and EPA meet.
TEST(Hull, OfABoxIsAsFarFromThingsAsTheBox) {
    using detail::WorldShape;
    const ConvexHull cube = *ConvexHull::of(corners_of(vec3(1)).vertices);
    Random random(5);
    for (int round = 0; round < 6000; ++round) {
        const bool planar = round % 4 == 3;
        const vec3 place = vec3(ivec3(random.in_box(vec3(-4), vec3(4)))) / 4.0F * (round % 3 == 0 ? 2.0F : 1.0F);
        const quat turn = round % 2 == 0 ? no_rotation : math::angle_axis(random.uniform(0, 7), {0, 0, 1});
        const vec3 scale = round % 5 == 0 ? vec3(200, 1, 200) : vec3(1);
        const WorldShape as_hull = WorldShape::of(hull, {vec3(0), no_rotation, scale}, &cube.prepared(), planar);
        const WorldShape as_box = WorldShape::of(box(), {vec3(0), no_rotation, scale}, nullptr, planar);
        const WorldShape other = WorldShape::of(round % 7 < 5 ? box() : capsule(), {place, turn}, nullptr, planar);
        const float expected = shape_distance(other, as_box).distance;
        const detail::DistanceResult found = shape_distance(other, as_hull);
        // Between boxes that are apart, the separating axis test gives only a lower bound.
        ASSERT_GT(found.distance, expected - 2e-4F) << round;
        ASSERT_TRUE(expected > 1e-4F || found.distance < expected + 2e-4F) << round;
        ASSERT_NEAR(glm::length(found.normal), 1, 1e-4F) << round;
    }
}

class Hulls : public Yard {
protected:
    Entity drop_hull(const CollisionMesh& points, vec3 position, vec3 velocity = vec3(0), const Body& body = {}) {
        const Entity entity = drop(hull, position, velocity, body);
        world.add(entity, points);
        return entity;
    }
};

TEST_F(Hulls, AStackStandsAndSleeps) {
    world.spawn(hull, corners_of({20, 1, 20}), Position{{0, -0.5F, 0}});
    std::vector<Entity> stack;
    for (int i = 0; i < 8; ++i) {
        const vec3 at(0, 0.5F + static_cast<float>(i), 0);
        stack.push_back(i % 3 == 2 ? drop(cylinder(), at) : drop_hull(corners_of(vec3(1)), at));
        turn(stack.back()) = math::angle_axis(static_cast<float>(i), {0, 1, 0});
    }
    run(3);
    EXPECT_EQ(stats().awake, 0);
    EXPECT_TRUE(near(place(stack.back()), {0, 7.5F, 0}, 0.02F));
}

TEST_F(Hulls, RocksComeToRestOnAnyGround) {
    const auto gentle = [](float x, float z) { return hills(x, z) / 6; };
    world.spawn(mesh, terrain(12, gentle), Position{{-20, 0, 0}});
    world.spawn(height_field, heights(12, gentle));
    world.spawn(box({12, 1, 12}), Position{{20, -0.5F, 0}});
    Random random(6);
    for (int i = 0; i < 90; ++i) {
        const vec3 at = random.in_box({-2, 0, -2}, {2, 0, 2}) + vec3(i % 3 * 20 - 20, 1 + i / 6, 0);
        turn(drop_hull(rock(random, 4 + i % 9), at, vec3(0), {.damping = 1, .spin_damping = 1})) = any_rotation(random);
    }
    run(10);
    EXPECT_EQ(stats().problem, "");
    EXPECT_EQ(stats().awake, 0);
    EXPECT_LT(stats().deepest, 0.01F);
    world.query<const Position, With<Body>>().each([](const Position& at) { EXPECT_GT(at.value.y, -0.8F); });
}

TEST_F(Hulls, OneOffItsOriginTurnsAboutItsCentroid) {
    const vec3 size(1, 2, 3);
    const Body spinning{.gravity = 0, .spin = {1, 2, 0.5F}};
    const Entity as_box = drop(box(size), {4, 0, 20}, vec3(0), spinning);
    const Entity as_hull = drop_hull(corners_of(size, {4, 0, 0}), vec3(0), vec3(0), spinning);
    run(2);
    EXPECT_TRUE(near(place(as_hull) + turn(as_hull) * vec3(4, 0, 0), {4, 0, 0}, 1e-3F));
    EXPECT_TRUE(near(body(as_hull).center_of_mass(place(as_hull), turn(as_hull)), {4, 0, 0}, 1e-3F));
    EXPECT_TRUE(near(body(as_hull).spin, body(as_box).spin, 1e-3F));
}

TEST_F(Hulls, NoFastOneTunnelsThroughAThinWall) {
    world.spawn(box({0.02F, 400, 400}), Position{{10, 0, 0}});
    Random random(7);
    for (int i = 0; i < 40; ++i) {
        const Body thrown{.gravity = 0, .spin = random.direction() * 30.0F};
        const vec3 at(0, i * 4 - 80, 0);
        const vec3 velocity(random.uniform(20, 400), 0, 0);
        i % 2 == 0 ? drop_hull(rock(random, 8, 0.2F), at, velocity, thrown)
                   : drop(cylinder(0.2F, 0.1F), at, velocity, thrown);
    }
    run(1);
    world.query<const Position, With<Body>>().each([](const Position& at) { EXPECT_LT(at.value.x, 10.1F); });
}

TEST_F(Hulls, A2DGameKeepsThemInItsPlane) {
    settings().planar = true;
    world.spawn(box({20, 1, 0.1F}), Position{{0, -0.5F, 5}});
    const Entity tile = drop_hull(corners_of({1, 1, 0.01F}), {0, 1, 2});
    const Entity wheel = drop(cylinder(0.5F, 0.01F), {0, 2.2F, -3});
    turn(wheel) = math::angle_axis(math::pi / 2, {1, 0, 0});
    run(2);
    EXPECT_TRUE(near(place(tile), {0, 0.5F, 2}, 0.01F));
    EXPECT_TRUE(near(place(wheel), {0, 1.5F, -3}, 0.01F));
}

TEST_F(Hulls, ACylinderRollsDownASlopeAtTwoThirdsOfAFall) {
    const float slope = 0.2F;
    settings().gravity = g * vec3(math::sin(slope), -math::cos(slope), 0);
    world.spawn(plane);
    world.spawn(box({60, 1, 4}), Position{{0, 0.5F, 10}});
    for (const vec3 start : {vec3(0, 0.5F, 0), vec3(0, 1.5F, 10)})
        turn(drop(cylinder(), start, vec3(0), {.spin_damping = 0})) = math::angle_axis(math::pi / 2, {1, 0, 0});
    run(3);
    world.query<const Velocity>().each([&](const Velocity& velocity) {
        EXPECT_TRUE(near(velocity.value, {3 * g * math::sin(slope) * 2 / 3, 0, 0}, 0.03F));
    });
}

TEST_F(Hulls, RollingResistanceSlowsABallAsTheoryHasIt) {
    world.spawn(Collider{.shape = Shape::plane, .rolling_resistance = 0.1F});
    const Entity ball = drop(sphere(), {0, 0.5F, 0}, {3, 0, 0}, {.spin_damping = 0, .spin = {0, 0, -6}});
    run(2);
    EXPECT_NEAR(speed(ball).x, 3 - 2 * 0.1F * g * 5 / 7, 0.02F);
    run(4);
    EXPECT_TRUE(body(ball).asleep());
}

TEST_F(Hulls, RollingResistanceHoldsABallOnASlopeThatIsLessSteep) {
    settings().gravity = {0.1F * g, -g, 0};
    settings().sleep = false;
    world.spawn(plane);
    const Entity held = drop({.rolling_resistance = 0.12F}, {0, 0.5F, 0});
    const Entity free = drop({.rolling_resistance = 0.08F}, {0, 0.5F, 3});
    run(5);
    EXPECT_LT(place(held).x, 0.005F);
    EXPECT_GT(place(free).x, 1);
}

}  // namespace
