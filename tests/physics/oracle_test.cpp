// Distances and casts, against Bullet.

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <btBulletCollisionCommon.h>

#include "physics/narrow_phase/manifold.hpp"
#include "physics/narrow_phase/time_of_impact.hpp"
#include "physics/queries/shape_queries.hpp"
#include "shapes.hpp"

namespace {

using namespace shapes;
using detail::WorldShape;

btVector3 bullet(vec3 v) { return {v.x, v.y, v.z}; }

/// A random convex shape in both engines. Bullet's is the bare core, since it treats a margin loosely.
struct Twin {
    Twin(Random& random, float spread) {
        const vec3 position = random.in_box(vec3(-spread), vec3(spread));
        const quat turn = any_rotation(random);
        const std::uint32_t dice = random.below(7);
        shape = WorldShape::of(any_convex(random), {position, turn}, nullptr, false);
        if (dice == 0) {
            const vec3 second = 1.5F * random.direction();
            shape = WorldShape::triangle(position, second, 1.5F * random.direction(), false);
            for (int i = 0; i < 3; ++i) add_corner(position + shape.axes[i]);
        } else if (dice == 1) {
            shape = WorldShape::of(cylinder(0.4F, random.uniform(0.1F, 2)), {position, turn}, nullptr, false);
            core = std::make_unique<btCylinderShape>(bullet(shape.half));
            pose = btTransform({turn.x, turn.y, turn.z, turn.w}, bullet(position));
        } else if (dice <= 3) {
            const CollisionMesh points = rock(random, 5 + static_cast<int>(random.below(50)));
            const vec3 scale = random.in_box(vec3(0.5F), vec3(1.5F)) * vec3(dice == 2 ? 1 : -1, 1, 1);
            wrapped = *ConvexHull::of(points.vertices);
            shape = WorldShape::of(hull, {position, turn, scale}, &wrapped->prepared(), false);
            for (const vec3 point : points.vertices) add_corner(position + turn * (scale * point));
        } else {
            for (const vec3 corner : corners_of(2.0F * shape.half).vertices) add_corner(shape.to_world(corner));
        }
        core->setMargin(0);
    }

    void add_corner(vec3 corner) const { static_cast<btConvexHullShape&>(*core).addPoint(bullet(corner)); }

    WorldShape shape;
    std::optional<ConvexHull> wrapped;
    std::unique_ptr<btConvexShape> core = std::make_unique<btConvexHullShape>();
    btTransform pose = btTransform::getIdentity();
};

/// Bullet's distance between the two cores, which is negative where they overlap.
std::optional<float> bullet_distance(const Twin& a, const Twin& b, vec3 shift_of_a = vec3(0)) {
    const btTransform& here = b.pose;
    const btTransform there = btTransform(btQuaternion::getIdentity(), bullet(shift_of_a)) * a.pose;
    // Bullet's GJK can stall above the truth, so it gets several starts.
    std::optional<float> least;
    for (const btVector3& start : {btVector3(1, 0, 0), btVector3(0, -1, 0), btVector3(0, 0, 1), btVector3(-1, 0, 0),
                                   btVector3(0, 1, 0), btVector3(0, 0, -1), btVector3(1, 1, 1)}) {
        btGjkEpaSolver2::sResults result{};
        if (btGjkEpaSolver2::Distance(a.core.get(), there, b.core.get(), here, start, result) ||
            btGjkEpaSolver2::Penetration(a.core.get(), there, b.core.get(), here, start, result, false)) {
            least = std::min(least.value_or(result.distance), result.distance);
        }
    }
    return least;
}

TEST(Oracle, DistancesAndDepthsAgree) {
    Random random(1);
    int apart = 0;
    int deep = 0;
    for (int round = 0; round < 8000; ++round) {
        const Twin a(random, 0.8F);
        const Twin b(random, 0.8F);
        const std::optional<float> cores = bullet_distance(a, b);
        if (!cores) continue;
        const float expected = *cores - a.shape.radius - b.shape.radius;
        const detail::DistanceResult gap = shape_distance(a.shape, b.shape);
        SCOPED_TRACE(round);
        if (expected > 1e-3F && are_polytopes(a.shape, b.shape)) {
            ASSERT_GT(gap.distance, 0);
            ASSERT_LT(gap.distance, expected + 1e-3F);
            continue;
        }
        ASSERT_NEAR(gap.distance, expected, 2e-3F);
        const float parted = bullet_distance(a, b, gap.normal * (gap.distance - 0.01F)).value_or(-1);
        ASSERT_NEAR(parted - a.shape.radius - b.shape.radius, 0.01F, 2e-3F);
        if (!are_polytopes(a.shape, b.shape) && (a.shape.needs_gjk() || b.shape.needs_gjk())) {
            ASSERT_NEAR(shape_distance(WorldShape::sphere(gap.point, 0), b.shape).distance, 0, 2e-3F);
            ASSERT_NEAR(shape_distance(WorldShape::sphere(gap.reversed().point, 0), a.shape).distance, 0, 5e-3F);
        }
        ++(*cores > 0 ? apart : deep);

        const detail::Manifold manifold = build_manifold(a.shape, b.shape, gap, std::max(gap.distance, 0.0F) + 0.02F);
        ASSERT_GT(manifold.count, 0);
        for (std::size_t i = 0; i < manifold.count; ++i) ASSERT_GT(manifold.points[i].distance, gap.distance - 2e-3F);
    }
    EXPECT_GT(apart, 1000);
    EXPECT_GT(deep, 300);
}

TEST(Oracle, SweepsStopWhereTheDistanceFirstIsZero) {
    Random random(2);
    int hits = 0;
    for (int round = 0; round < 800; ++round) {
        const Twin a(random, 3);
        const Twin b(random, 0.5F);
        const vec3 travel = -2.0F * a.shape.center + random.direction();
        const auto distance_at = [&](float time) {
            return bullet_distance(a, b, travel * time).value_or(0) - a.shape.radius - b.shape.radius;
        };
        const auto impact = time_of_impact(a.shape, travel, 1, b.shape);
        const float until = impact ? impact->time : 1;
        if (until == 0) continue;
        for (int step = 0; step < 20; ++step) {
            ASSERT_GT(distance_at(until * static_cast<float>(step) / 20), -1e-3F) << round;
        }
        if (!impact) continue;
        ASSERT_NEAR(distance_at(until), 0, 2e-3F) << round;
        ++hits;
    }
    EXPECT_GT(hits, 150);
}

TEST(Oracle, RaysOnAMeshAgree) {
    const CollisionMesh ground = terrain(12, hills);
    const quat turn = math::angle_axis(0.4F, {0.6F, 0, 0.8F});
    const vec3 scale(2, 1.5F, -1);
    World world;
    world.spawn(mesh, ground, Position{{1, 2, 3}}, Rotation{turn}, Scale{scale});
    const Space space(world);

    btTriangleMesh triangles;
    const auto corner = [&](std::size_t i) {
        return bullet(vec3(1, 2, 3) + turn * (scale * ground.vertices[ground.indices[i]]));
    };
    for (std::size_t i = 0; i < ground.indices.size(); i += 3)
        triangles.addTriangle(corner(i), corner(i + 1), corner(i + 2));
    btBvhTriangleMeshShape shape(&triangles, false);
    btCollisionObject object;
    object.setCollisionShape(&shape);

    Random random(3);
    int hits = 0;
    for (int round = 0; round < 1000; ++round) {
        const Ray ray{random.in_box(vec3(-6), vec3(6)), random.direction()};
        const btTransform from(btQuaternion::getIdentity(), bullet(ray.origin));
        const btTransform to(btQuaternion::getIdentity(), bullet(ray.origin + 30.0F * ray.direction));
        btCollisionWorld::ClosestRayResultCallback expected(from.getOrigin(), to.getOrigin());
        btCollisionWorld::rayTestSingle(from, to, &object, &shape, btTransform::getIdentity(), expected);
        const Hit hit = space.cast_ray(ray, {.reach = 30});
        ASSERT_EQ(static_cast<bool>(hit), expected.hasHit()) << round;
        if (!hit) continue;
        ASSERT_NEAR(hit.distance, 30 * expected.m_closestHitFraction, 1e-3F);
        ASSERT_GT(expected.m_hitNormalWorld.dot(bullet(hit.normal)), 0.999F);
        ++hits;
    }
    EXPECT_GT(hits, 200);
}

// The distances are Bullet's, by the first test, so marching along them is a reference for the closed forms.
TEST(Oracle, RaysAndSphereCastsAgreeWithMarching) {
    Random random(4);
    int hits = 0;
    for (int round = 0; round < 4000; ++round) {
        const Twin target(random, 0.5F);
        const vec3 origin = random.direction() * random.uniform(0.5F, 8);
        const Ray ray{origin, glm::normalize(random.direction() * 0.8F - origin)};
        const float radius = round % 2 == 0 ? 0 : 0.25F;
        const auto expected = time_of_impact(WorldShape::sphere(origin, radius), ray.direction, 20, target.shape);
        const auto hit = cast_at_shape(target.shape, ray, radius, 20);
        ASSERT_EQ(hit.has_value(), expected.has_value()) << round;
        if (!hit || !expected) continue;
        ASSERT_NEAR(hit->distance, expected->time, 2e-3F) << round;
        if (hit->distance == 0) continue;
        const detail::DistanceResult above =
            shape_distance(WorldShape::sphere(hit->point + 0.01F * hit->normal, 0), target.shape);
        ASSERT_NEAR(above.distance, 0.01F, 1e-4F) << round;
        ++hits;
    }
    EXPECT_GT(hits, 1000);
}

}  // namespace
