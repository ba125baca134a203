#include <shoal/math.hpp>
#include <shoal/math/bounds.hpp>

#include <cmath>

#include "support/checks.hpp"

namespace {

using namespace shoal;

testing::AssertionResult within_one_ulp(float actual, double exact) {
    const auto rounded = static_cast<float>(exact);
    if (actual >= std::nextafter(rounded, -INFINITY) && actual <= std::nextafter(rounded, INFINITY))
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << actual << " is not " << exact;
}

TEST(Trig, AgreesWithTheDoublePrecisionLibrary) {
    Random random(1);
    for (int i = 0; i < 50'000; ++i) {
        // Half of the angles are next to a multiple of pi/2, where most digits cancel.
        const float scale = std::array{1e-6F, 1.0F, 10.0F, 1e5F}[i / 2 % 4];
        const float angle = i % 2 ? random.uniform(-scale, scale) : static_cast<float>(i * (std::acos(-1.0) / 2));
        ASSERT_TRUE(within_one_ulp(math::sin(angle), std::sin(double{angle}))) << angle;
        ASSERT_TRUE(within_one_ulp(math::cos(angle), std::cos(double{angle}))) << angle;
        ASSERT_EQ(math::sin_cos(angle).sin, math::sin(angle));
        ASSERT_EQ(math::sin_cos(angle).cos, math::cos(angle));
        ASSERT_TRUE(within_one_ulp(math::tan(angle), std::tan(double{angle}))) << angle;
        const float unit = random.uniform(-1, 1);
        ASSERT_TRUE(within_one_ulp(math::asin(unit), std::asin(double{unit}))) << unit;
        ASSERT_TRUE(within_one_ulp(math::acos(unit), std::acos(double{unit}))) << unit;
        ASSERT_TRUE(within_one_ulp(math::atan(angle), std::atan(double{angle}))) << angle;
        ASSERT_TRUE(within_one_ulp(math::atan2(angle, unit), std::atan2(double{angle}, double{unit}))) << angle;
    }
}

TEST(Trig, HandlesTheEdges) {
    for (const float y : {0.0F, -0.0F, 1.0F, -1.0F, INFINITY, -INFINITY}) {
        for (const float x : {0.0F, -0.0F, 1.0F, -1.0F, INFINITY, -INFINITY})
            EXPECT_EQ(math::atan2(y, x), std::atan2(y, x));
    }
    EXPECT_EQ(math::acos(1.0001F), 0);
    EXPECT_EQ(math::asin(-1.0001F), -math::pi / 2);
    EXPECT_LE(std::abs(math::sin(3e38F)), 1);
    for (const float bad : {math::sin(INFINITY), math::cos(NAN), math::acos(NAN), math::atan2(NAN, 1)})
        EXPECT_TRUE(std::isnan(bad));
}

TEST(Random, IsSplitMix64) {
    Random random;
    random.state = 1234567;
    for (const std::uint64_t published : {6457827717110365317U, 3203168211198807973U, 9817491932198370423U}) {
        EXPECT_EQ(random.bits(), published);
    }
}

TEST(Random, SeedsAndStreamsDiffer) {
    EXPECT_EQ(Random(1, 2).bits(), Random(1, 2).bits());
    EXPECT_NE(Random(1, 2).bits(), Random(2, 1).bits());
    EXPECT_NE(Random(1, 2).bits(), Random(1, 3).bits());
}

TEST(Random, IsEven) {
    constexpr int draws = 60'000;
    Random random(7);
    std::array<int, 6> faces{};
    vec3 sum(0);
    vec3 squares(0);
    vec3 box_sum(0);
    for (int i = 0; i < draws; ++i) {
        ++faces.at(random.below(6));
        const vec3 direction = random.direction();
        ASSERT_NEAR(glm::length(direction), 1, 1e-6);
        sum += direction;
        squares += direction * direction;
        box_sum += random.in_box({0, 2, -4}, {2, 4, 0});
    }
    for (const int count : faces) EXPECT_NEAR(count, draws / 6.0, 400);
    EXPECT_LT(glm::length(sum / float{draws}), 0.02);
    EXPECT_LT(glm::distance(squares / float{draws}, vec3(1.0F / 3)), 0.01);
    EXPECT_LT(glm::distance(box_sum / float{draws}, vec3(1, 3, -2)), 0.03);
    EXPECT_CHECK(random.below(0), "below(0)");
}

TEST(LookRotation, FacesForwardWithoutRolling) {
    Random random(3);
    for (int i = 0; i < 2000; ++i) {
        const vec3 forward = random.direction();
        const vec3 up = random.direction();
        const quat rotation = math::look_rotation(forward * std::array{1e-30F, 1.0F, 1e30F}[i % 3], up);
        EXPECT_LT(glm::distance(rotation * vec3(0, 0, 1), forward), 1e-5);
        EXPECT_NEAR(glm::dot(rotation * vec3(1, 0, 0), up), 0, 1e-5);
        EXPECT_GT(glm::dot(rotation * vec3(0, 1, 0), up), 0);
    }
}

TEST(LookRotation, IsSafeForDegenerateDirections) {
    EXPECT_EQ(math::look_rotation(vec3(0)), no_rotation);
    EXPECT_EQ(math::look_rotation(vec3(NAN), vec3(0)), no_rotation);
    for (const vec3 up : {vec3(0, 1, 0), vec3(0, 0, 1), vec3(1, 0, 0), glm::normalize(vec3(1, 2, 3))}) {
        for (const vec3 forward : {up, -up, up + vec3(2e-6F, 0, 1e-6F)}) {
            EXPECT_LT(glm::distance(math::look_rotation(forward, up) * vec3(0, 0, 1), forward), 1e-5);
        }
    }
}

TEST(Rotation, ADirectionIsPitchedAndThenTurned) {
    const quat turn = math::angle_axis(2.5F, {0, 1, 0}) * math::angle_axis(0.4F, {-1, 0, 0});
    EXPECT_LT(glm::distance(math::direction_of(2.5F, 0.4F), turn * vec3(0, 0, 1)), 1e-6);
}

TEST(Rotation, SlerpTakesTheShorterWay) {
    const vec3 y(0, 1, 0);
    const quat quarter_way = math::slerp(math::angle_axis(0.2F, y), -math::angle_axis(1.0F, y), 0.25F);
    EXPECT_LT(glm::distance(quarter_way * vec3(0, 0, 1), vec3(std::sin(0.4F), 0, std::cos(0.4F))), 1e-6);
    EXPECT_EQ(math::slerp(no_rotation, no_rotation, 0.5F), no_rotation);
}

TEST(Bounds, StartEmptyAndGrow) {
    const Bounds box = Bounds::around({1, 2, 3}, {1, 3, 2});
    EXPECT_EQ(box.center(), vec3(1, 2, 3));
    EXPECT_EQ(box.sides(), vec3(2, 6, 4));
    EXPECT_EQ(box.size(), 6);
    EXPECT_EQ(box.padded(1), (Bounds{{-1, -2, 0}, {3, 6, 6}}));
    EXPECT_EQ(box.swept({4, -4, 0}), (Bounds{{0, -5, 1}, {6, 5, 5}}));

    Bounds grown;
    EXPECT_EQ(grown.size(), 0);
    EXPECT_EQ(grown.merged(box), box);
    grown.include(box.high);
    grown.include(box.low);
    EXPECT_EQ(grown, box);
}

TEST(Bounds, OverlapUnlessAnAxisPartsThem) {
    const Bounds box{vec3(0), vec3(1)};
    for (int axis = 0; axis < 3; ++axis) {
        for (const float shift : {-1.5F, -1.0F, 0.5F, 1.0F, 1.5F, NAN}) {
            Bounds other = box;
            other.low[axis] += shift;
            other.high[axis] += shift;
            EXPECT_EQ(box.overlaps(other), std::abs(shift) <= 1) << axis << " " << shift;
        }
    }
    EXPECT_FALSE(box.overlaps(Bounds()));
}

TEST(Vectors, AreReflectedInStorageOrder) {
    const quat rotation(4, 1, 2, 3);
    const Schema::Elements elements = schema_of<quat>().elements(&rotation);
    ASSERT_EQ(elements.count, 4U);
    EXPECT_EQ(static_cast<const float*>(elements.first)[3], rotation.w);
    EXPECT_EQ(schema_of<mat4x3>().element().size, sizeof(vec3));
}

}  // namespace
