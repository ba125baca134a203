#include "course.hpp"
#include "physics/character/contact_planes.hpp"
#include "physics/character/upright_distance.hpp"

namespace {

using namespace course;

TEST(FastPaths, TheDistanceOfAnUprightCapsuleIsTheGeneralOne) {
    using detail::WorldShape;
    Random random(50);
    for (int round = 0; round < rounds(20'000); ++round) {
        const WorldShape capsule = WorldShape::of(person, {random.in_box(vec3(-2), vec3(2))}, nullptr, false);
        const quat turn = round % 4 < 2 ? no_rotation : shapes::any_rotation(random);
        const vec3 size = random.in_box(vec3(0.1F), vec3(3));
        const vec3 second = round % 8 < 4 ? vec3(0, size.y, 0) : vec3(0, 0, size.z);
        const WorldShape piece = round % 2 == 0
                                     ? WorldShape::of(shapes::box(size), {vec3(0), turn}, nullptr, false)
                                     : WorldShape::triangle(vec3(0), turn * vec3(size.x, 0, 0), turn * second, false);
        const detail::DistanceResult fast = upright_distance(capsule, piece);
        const detail::DistanceResult plain = shape_distance(capsule, piece);
        ASSERT_NEAR(fast.distance, plain.distance, 1e-5F) << round;
        ASSERT_TRUE(near(fast.normal, plain.normal, 2e-3F)) << round;
    }
}

TEST(FastPaths, AClippedMotionIsTheNearestThatEntersNoPlane) {
    Random random(51);
    for (int round = 0; round < rounds(1000); ++round) {
        detail::ContactPlanes planes;
        for (int i = 0; i <= round % 4; ++i) planes.add(random.direction());
        const auto least_along_normals = [&](vec3 motion) {
            float least = 1;
            for (const vec3 normal : planes.normals()) least = std::min(least, glm::dot(motion, normal));
            return least;
        };
        const vec3 wish = random.direction();
        const vec3 clipped = planes.clip(wish);
        ASSERT_GT(least_along_normals(clipped), -2e-5F);
        for (int i = 0; i < 100; ++i) {
            const vec3 other = random.in_box(vec3(-1), vec3(1));
            ASSERT_TRUE(least_along_normals(other) < 0 ||
                        glm::distance(other, wish) > glm::distance(clipped, wish) - 1e-4F);
        }
    }
}

TEST(FastPaths, PlanesThatAreNearlyOneClipAsOneDoes) {
    Random random(52);
    for (int round = 0; round < rounds(20'000); ++round) {
        const vec3 normal = random.direction();
        const vec3 wish = random.direction();
        // They differ across the slide, where neither plane alone will do.
        const vec3 tilt = glm::normalize(glm::cross(normal, wish)) * random.uniform(0, 0.01F);
        detail::ContactPlanes planes;
        planes.add(normal + tilt);
        planes.add(normal - tilt);
        ASSERT_TRUE(near(planes.clip(wish), wish - normal * std::min(glm::dot(wish, normal), 0.0F), 0.02F)) << round;
    }
}

}  // namespace
