#include <deque>

#include "shapes.hpp"

namespace {

using namespace shapes;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

std::vector<Entity> overlapping(const Space& space, const Collider& shape, vec3 position, quat turn = no_rotation) {
    std::vector<Entity> found;
    space.overlap(shape, position, turn, [&](const Hit& hit) { found.push_back(hit.entity); });
    return found;
}

TEST(Space, GivesClosedForms) {
    World world;
    const Entity ball = world.spawn(sphere(1), Position{{0, 5, 0}}, Scale{vec3(2)});
    const Entity crate =
        world.spawn(box({2, 2, 2}), Position{{10, 5, 0}}, Rotation{math::angle_axis(math::pi / 4, {0, 0, 1})});
    const Entity post = world.spawn(capsule(1, 6), Position{{20, 5, 0}});
    const Entity floor = world.spawn(plane);
    const Space space(world);
    const vec3 down(0, -1, 0);

    Hit hit = space.cast_ray({{1, 10, 0}, down});
    EXPECT_EQ(hit.entity, ball);
    EXPECT_FLOAT_EQ(hit.distance, 5 - std::sqrt(3.0F));
    EXPECT_TRUE(near(hit.normal, {0.5F, std::sqrt(0.75F), 0}, 1e-6F));
    hit = space.cast_sphere({{10, 10, 0}, down}, 0.5F);
    EXPECT_EQ(hit.entity, crate);
    EXPECT_NEAR(hit.distance, 4.5F - std::sqrt(2.0F), 1e-4F);
    EXPECT_TRUE(near(hit.point, {10, 5 + std::sqrt(2.0F), 0}, 1e-4F));
    EXPECT_EQ(space.cast_ray({{20, 10, 0}, down}), (Hit{post, 2, {20, 8, 0}, {0, 1, 0}}));
    EXPECT_EQ(space.cast_ray({{30, 10, 0}, 7.0F * down}), (Hit{floor, 10, {30, 0, 0}, {0, 1, 0}}));
    EXPECT_FALSE(space.cast_ray({{30, 10, 0}, down}, {.reach = 9.9F}));
    EXPECT_EQ(space.cast_ray({{0, 5, 0}, down}), (Hit{ball, 0, {0, 5, 0}, {0, 1, 0}}));
    EXPECT_EQ(space.nearest({23, 6, 0}), (Hit{post, 2, {21, 6, 0}, {1, 0, 0}}));
    EXPECT_EQ(space.nearest({0, 6, 0}), (Hit{ball, -1, {0, 7, 0}, {0, 1, 0}}));
    EXPECT_EQ(overlapping(space, box({17, 1, 1}), {10, 5, 0}), std::vector({ball, crate}));
}

TEST(Space, FindsWhatAskingEachColliderFinds) {
    Random random(5);
    JobSystem jobs({.threads = 3});
    World world(jobs);
    // Each collider is also the only one of a world of its own.
    std::deque<World> singles;
    std::vector<Space> apart;
    std::vector<Entity> entities;
    const auto add = [&](const auto&... components) {
        entities.push_back(world.spawn(components...));
        singles.emplace_back().spawn(components...);
        apart.emplace_back(singles.back());
    };
    for (int i = 0; i < 90; ++i) {
        const Position position{random.in_box(vec3(-6), vec3(6))};
        const Rotation rotation{any_rotation(random)};
        add(any_convex(random), position, rotation, Scale{vec3(i % 30 == 0 ? 4 : 1)});
    }
    add(plane, Position{{0, -7, 0}}, Rotation{math::angle_axis(0.2F, {1, 0, 0})});
    add(mesh, terrain(8, hills), Position{{0, 3, 0}});

    std::vector<Ray> rays(300);
    std::vector<vec3> points;
    for (Ray& ray : rays) ray = {points.emplace_back(random.in_box(vec3(-8), vec3(8))), random.direction()};
    const auto expected = [&](const auto& search) {
        std::vector<Hit> best(rays.size());
        for (std::size_t i = 0; i < rays.size(); ++i) {
            for (std::size_t k = 0; k < apart.size(); ++k) {
                const Hit hit = search(apart[k], rays[i]);
                if (!hit || (best[i] && hit.distance >= best[i].distance)) continue;
                best[i] = hit;
                best[i].entity = entities[k];
            }
        }
        return best;
    };
    const auto by_ray = expected([](const Space& one, const Ray& ray) { return one.cast_ray(ray); });
    const auto by_sphere = expected([](const Space& one, const Ray& ray) { return one.cast_sphere(ray, 0.3F); });
    const auto by_point = expected([](const Space& one, const Ray& ray) { return one.nearest(ray.origin); });
    std::vector<std::pair<std::size_t, Entity>> by_overlap;
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (std::size_t k = 0; k < apart.size(); ++k) {
            if (!overlapping(apart[k], capsule(), points[i]).empty()) by_overlap.emplace_back(i, entities[k]);
        }
    }
    ASSERT_GT(by_overlap.size(), 50);

    for (const SimdTarget simd : SimdTarget::available()) {
        SCOPED_TRACE(simd.name());
        world.set_singleton(simd);
        const Space space(world);
        std::vector<Hit> hits(rays.size());
        space.cast_rays(rays, hits);
        EXPECT_TRUE(hits == by_ray);
        space.cast_spheres(rays, 0.3F, hits);
        EXPECT_TRUE(hits == by_sphere);
        space.nearest(points, hits);
        EXPECT_TRUE(hits == by_point);
        std::vector<std::pair<std::size_t, Entity>> found;
        space.overlap(capsule(), points, no_rotation,
                      [&](std::size_t i, const Hit& hit) { found.emplace_back(i, hit.entity); });
        EXPECT_EQ(found, by_overlap);
    }
}

TEST(Space, AMeshAnswersAsItsTrianglesDo) {
    const CollisionMesh ground = terrain(6, hills);
    const Rotation turn{math::angle_axis(1, {0, 0.6F, 0.8F})};
    const Scale scale{{0.5F, -2, 3}};
    World whole;
    World pieces;
    whole.spawn(mesh, ground, turn, scale);
    for (std::size_t i = 0; i < ground.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return ground.vertices[ground.indices[i + k]]; };
        pieces.spawn(mesh, CollisionMesh{{corner(0), corner(1), corner(2)}, {0, 1, 2}}, turn, scale);
    }
    const Space one(whole);
    const Space many(pieces);
    Random random(6);
    for (int round = 0; round < 300; ++round) {
        const Ray ray{random.in_box(vec3(-4), vec3(4)), random.direction()};
        EXPECT_EQ(one.cast_sphere(ray, 0.4F).distance, many.cast_sphere(ray, 0.4F).distance);
        EXPECT_EQ(one.nearest(ray.origin).distance, many.nearest(ray.origin).distance);
        EXPECT_EQ(overlapping(one, box(), ray.origin).empty(), overlapping(many, box(), ray.origin).empty());
    }
}

TEST(Space, ALargeBatchKeepsItsOrder) {
    World world;
    world.spawn(mesh, terrain(10, hills));
    const Space space(world);
    Random random(7);
    std::vector<Ray> rays(9000);
    for (Ray& ray : rays) ray = {random.in_box(vec3(-5), vec3(5)), random.direction()};
    rays[5].origin.x = nan;
    std::vector<Hit> hits(rays.size());
    space.cast_rays(rays, hits);
    for (std::size_t i = 0; i < rays.size(); ++i) ASSERT_EQ(hits[i], space.cast_ray(rays[i]));
}

TEST(Space, NoRaySlipsBetweenTriangles) {
    World world;
    world.spawn(mesh, terrain(10, hills), Position{{300, 0, 0}});
    const Space space(world);
    for (int i = 0; i < 33 * 33; ++i) {
        const vec2 at = vec2(ivec2(i % 33, i / 33)) / 4.0F - 4.0F;
        ASSERT_TRUE(space.cast_ray({{300 + at.x, 50, at.y}, {0, -1, 0}})) << i;
    }
}

TEST(Space, HeedsItsFilterAndBreaksTiesByKey) {
    World world;
    const Entity first = world.spawn(Collider{.layers = 1}, SortKey{9});
    const Entity second = world.spawn(Collider{.layers = 2}, SortKey{3});
    const Entity trigger = world.spawn(Collider{.radius = 1, .trigger = true});
    world.spawn(Collider{.radius = 2, .layers = 0});
    world.spawn(Collider{.radius = 2}, Disabled{});
    const Space space(world);
    const Ray ray{{-5, 0, 0}, {1, 0, 0}};
    EXPECT_EQ(space.cast_ray(ray).entity, second);
    EXPECT_EQ(space.cast_ray(ray, {.mask = 1}).entity, first);
    EXPECT_EQ(space.cast_ray(ray, {.except = second}).entity, first);
    EXPECT_EQ(space.cast_ray(ray, {.triggers = true}).entity, trigger);
    EXPECT_EQ(overlapping(space, sphere(), vec3(0)), std::vector({second, first}));
}

TEST(Space, AnOverlapMayFindThousands) {
    World world;
    std::vector<Entity> all(1000);
    for (Entity& entity : all) entity = world.spawn(sphere());
    EXPECT_EQ(overlapping(Space(world), box(), vec3(0)), all);
}

TEST(Space, NonsenseFindsNothing) {
    World world;
    world.spawn(sphere(5));
    world.spawn(sphere(), Position{{nan, 0, 0}});
    const Space space(world);
    EXPECT_FALSE(space.cast_ray({vec3(nan), {1, 0, 0}}));
    EXPECT_FALSE(space.cast_ray({vec3(0), vec3(0)}));
    EXPECT_FALSE(space.cast_ray({vec3(0), {nan, 0, 0}}));
    EXPECT_FALSE(space.cast_sphere({vec3(0), {1, 0, 0}}, -1));
    EXPECT_FALSE(space.nearest(vec3(0), {.reach = nan}));
    EXPECT_TRUE(overlapping(space, sphere(0), vec3(0)).empty());
    EXPECT_EQ(overlapping(space, sphere(), vec3(0)).size(), 1);
    EXPECT_CHECK(overlapping(space, plane, vec3(0)), "a sphere, a capsule, a box");
    EXPECT_CHECK(space.cast_rays(std::vector<Ray>(2), {}), "2 searches", "0 hits");
}

TEST(Space, ASystemSeesChildrenWhereTheirParentsAreNow) {
    App app({.threads = 2});
    World& world = app.world();
    const Entity parent = world.spawn(Position{}, Rotation{math::angle_axis(math::pi / 2, {0, 0, 1})}, Scale{vec3(2)});
    const Entity child = world.spawn(sphere(), Position{{1, 0, 0}});
    ASSERT_TRUE(world.set_parent(child, parent));
    std::array<Hit, 2> hits;
    app.add_system("lift", [parent](Lookup<Position> positions) { positions[parent].value.y += 1; });
    app.add_system("look", [&](const Space& space, JobSystem& jobs) {
        jobs.parallel_for(2, 1,
                          [&](std::size_t i, std::size_t) { hits[i] = space.cast_ray({{0, 10, 0}, {0, -1, 0}}); });
    });
    app.tick();
    EXPECT_EQ(hits[0].entity, child);
    EXPECT_NEAR(hits[1].distance, 6, 1e-5F);
}

// The reference is `overlap`, which nothing on the way satisfies, and the collider that was hit does just beyond.
TEST(ShapeCast, StopsWhereTheShapeFirstOverlaps) {
    Random random(9);
    World world;
    world.spawn(plane, Position{{0, -6, 0}});
    world.spawn(mesh, terrain(6, hills), Position{{-3, -3, 0}});
    world.spawn(height_field, heights(6, hills), Position{{3, -3, 0}});
    for (int i = 0; i < 40; ++i) {
        const Entity entity = world.spawn(i % 4 == 0   ? hull
                                          : i % 4 == 1 ? cylinder()
                                                       : any_convex(random),
                                          Position{random.in_box(vec3(-5), vec3(5))}, Rotation{any_rotation(random)});
        if (i % 4 == 0) world.add(entity, rock(random));
    }
    const Space space(world);
    int hits = 0;
    const auto check = [&](const auto& shape) {
        const Ray ray{random.in_box(vec3(-5), vec3(5)), random.direction()};
        const quat turn = any_rotation(random);
        const Hit hit = space.cast_shape(shape, ray, turn, {.reach = 8});
        const auto deepest_at = [&](vec3 position) {
            float depth = -1;
            space.overlap(shape, position, turn, [&](const Hit& each) { depth = std::max(depth, -each.distance); });
            return depth;
        };
        const float free = hit ? hit.distance : 8;
        for (int step = 0; step <= 16 && free > 0; ++step)
            ASSERT_LT(deepest_at(ray.origin + ray.direction * (free * static_cast<float>(step) / 16)), 1e-3F);
        if (!hit) return;
        ASSERT_GE(deepest_at(ray.origin + ray.direction * free - hit.normal * 2e-3F), 0);
        if (free > 0) ++hits;
    };
    for (int round = 0; round < 300; ++round) {
        check(any_convex(random));
        check(cylinder(0.5F, 0.3F));
        check(*ConvexHull::of(rock(random).vertices));
    }
    EXPECT_GT(hits, 250);
}

}  // namespace
