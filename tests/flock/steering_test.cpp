#include <shoal/flock.hpp>
#include <shoal/math.hpp>
#include <shoal/spatial.hpp>

#include <bit>

#include "support/checks.hpp"

// Steering culls in fixed point and takes short cuts. These tests hold it, bit for bit, to a loop that does neither.
namespace {

using namespace shoal;

struct Swimmer {
    vec3 position;
    vec3 velocity;
};

/// The force of the neighbours on one boid, from all pairs in the order of the grid. Adds their number to `neighbors`.
vec3 plain_steering(const Swimmer& boid, std::span<const Swimmer> sorted, const FlockSettings& rules,
                    std::uint64_t& neighbors) {
    const float speed_squared = glm::dot(boid.velocity, boid.velocity);
    const vec3 heading = speed_squared < 1e-30F ? vec3(0, 0, 1) : boid.velocity * (1 / std::sqrt(speed_squared));
    const float cosine = math::sin(math::radians(90 - rules.neighbor_fov));
    vec3 pull(0);
    vec3 velocities(0);
    int count = 0;
    for (const Swimmer& other : sorted) {
        const vec3 offset = boid.position - other.position;
        const float squared = glm::dot(offset, offset);
        if (!(squared > 0 && squared < rules.neighbor_distance * rules.neighbor_distance)) continue;
        const float behind = glm::dot(offset, heading);
        if (!(cosine == 0 ? behind < 0 : behind * std::abs(behind) < -cosine * std::abs(cosine) * squared)) continue;
        pull += offset * (rules.separation_weight / std::sqrt(squared) - rules.cohesion_weight);
        velocities += other.velocity;
        ++count;
    }
    neighbors += count;
    const float share = 1 / static_cast<float>(count);
    return count == 0 ? vec3(0) : pull * share + (velocities * share - boid.velocity) * rules.alignment_weight;
}

/// The bits of a force as an Acceleration of zero takes it. Every NaN counts as the same.
std::array<std::uint32_t, 3> force_bits(vec3 force) {
    return std::bit_cast<std::array<std::uint32_t, 3>>(glm::mix(force + 0.0F, vec3(NAN), glm::isnan(force)));
}

void expect_exact_steering(const std::vector<Swimmer>& school, float radius, float fov) {
    SCOPED_TRACE(testing::Message() << "radius " << radius << ", fov " << fov);
    const FlockSettings rules{.neighbor_distance = radius, .neighbor_fov = fov, .wall_distance = 0};
    std::vector<vec3> positions;
    for (const Swimmer& boid : school) positions.push_back(boid.position);
    JobSystem jobs({.threads = 1});
    NeighborGrid grid;
    grid.build(positions, std::max(radius, 1e-6F), jobs);
    std::vector<Swimmer> sorted;
    for (const std::uint32_t index : grid.order()) sorted.push_back(school[index]);
    std::uint64_t neighbors = 0;
    std::vector<vec3> expected;
    for (const Swimmer& boid : school) expected.push_back(plain_steering(boid, sorted, rules, neighbors));
    EXPECT_GT(neighbors, 0U);

    for (const SimdTarget simd : SimdTarget::available()) {
        App app({.threads = 2});
        World& world = app.world();
        world.set_singleton(simd);
        world.set_singleton(rules);
        app.add_plugin(FlockPlugin{});
        for (const Swimmer& boid : school)
            world.spawn(Boid{}, Position{boid.position}, Velocity{boid.velocity}, Acceleration{});
        app.tick();  // With no Rotation the boids are steered but not moved, and keep their Acceleration.

        std::size_t index = 0;
        std::size_t wrong = 0;
        world.query<const Acceleration>().each(
            [&](const Acceleration& a) { wrong += force_bits(a.value) != force_bits(expected[index++]); });
        EXPECT_EQ(wrong, 0U) << simd.name();
        EXPECT_EQ(world.singleton<FlockStats>().neighbors, neighbors) << simd.name();
    }
}

std::vector<Swimmer> make_swimmers(std::size_t count, FunctionRef<vec3(Random&, std::size_t)> place) {
    Random random(7);
    std::vector<Swimmer> school(count);
    for (std::size_t i = 0; i < count; ++i) school[i] = {place(random, i), random.direction() * 3.0F};
    return school;
}

vec3 around_origin(Random& random, float half) { return random.in_box(vec3(-half), vec3(half)); }

TEST(ExactSteering, AtAnyScaleAndPlace) {
    for (const float radius : {1e-9F, 0.37F, 1.0F, 1.001F, 9999.0F}) {
        for (const float away : {0.0F, 8.0F, -3e4F, 1e6F}) {
            const auto place = [&](Random& r, std::size_t) { return (around_origin(r, 2.5F) + away) * radius; };
            for (const float fov : {60.0F, 90.0F, 91.0F}) expect_exact_steering(make_swimmers(300, place), radius, fov);
        }
    }
}

TEST(ExactSteering, ForLonePairsAtTheEdgeOfTheView) {
    // No third boid is near, whose view could let a wrongly culled one through.
    for (const float radius : {1.0F, 0.7F, 1.01F}) {
        std::vector<Swimmer> school = make_swimmers(1500, [](Random& r, std::size_t) { return around_origin(r, 20); });
        Random random(1);
        for (std::size_t i = 0; i < school.size(); i += 2) {
            const vec3 heading = glm::normalize(school[i].velocity);
            const vec3 side = glm::normalize(glm::cross(heading, random.direction()));
            const vec3 offset = side + heading * random.uniform(-1e-5F, 1e-4F);
            school[i + 1].position = school[i].position + offset * radius * random.uniform(0.9999F, 1.00001F);
        }
        expect_exact_steering(school, radius, 90);
    }
}

TEST(ExactSteering, InACrowdThatOverflowsEveryList) {
    const auto place = [](Random& r, std::size_t) { return around_origin(r, 0.7F); };
    expect_exact_steering(make_swimmers(support::sanitized ? 2200 : 4500, place), 1, 90);
}

TEST(ExactSteering, ForClustersAsFarApartAsFloatsAllow) {
    for (const float spread : {16.0F, 1e5F, 3e8F, 3e38F}) {
        const auto place = [&](Random& r, std::size_t i) {
            return around_origin(r, 0.6F) + vec3(i % 3 == 0 ? 0 : i % 3 == 1 ? spread : -spread, 0, i % 2 ? 16 : 0);
        };
        for (const float fov : {90.0F, 180.0F}) expect_exact_steering(make_swimmers(45, place), 1, fov);
    }
}

TEST(ExactSteering, ForDistancesThatUnderflow) {
    const auto place = [](Random& r, std::size_t i) { return around_origin(r, i % 2 ? 1e-24F : 1); };
    for (const float fov : {90.0F, 180.0F}) expect_exact_steering(make_swimmers(60, place), 1, fov);
}

TEST(ExactSteering, KeepsAWildVelocityToThoseWhoSeeIt) {
    std::vector<Swimmer> school = make_swimmers(600, [](Random& r, std::size_t) { return around_origin(r, 4); });
    for (std::size_t i = 0; i < 12; ++i) school[i].velocity = vec3(std::array{NAN, INFINITY, 3e38F, 0.0F}[i % 4]);
    for (const float fov : {90.0F, 135.0F}) expect_exact_steering(school, 1, fov);
}

}  // namespace
