#include <shoal/math.hpp>
#include <shoal/spatial.hpp>

#include <algorithm>

#include "support/checks.hpp"

namespace {

using namespace shoal;

struct Cloud {
    const char* name;
    std::size_t count;
    vec3 (*point)(Random& random, std::size_t index);
};

vec3 in_cube(Random& random, float half) { return random.in_box(vec3(-half), vec3(half)); }

const Cloud clouds[] = {
    {"none", 0, nullptr},
    {"one", 1, [](Random& r, std::size_t) { return in_cube(r, 5); }},
    {"even", 9000, [](Random& r, std::size_t) { return in_cube(r, 9); }},
    {"sparse", 3000, [](Random& r, std::size_t) { return in_cube(r, 25); }},
    {"few_and_far", 40, [](Random& r, std::size_t i) { return in_cube(r, i % 2 ? 1 : 300); }},
    {"sheet", 2000, [](Random& r, std::size_t) { return in_cube(r, 20) * vec3(1, 0, 1); }},
    {"two_rows", 500, [](Random& r, std::size_t) { return in_cube(r, 1) * vec3(9, 1, 9); }},
    {"line_y", 500, [](Random& r, std::size_t) { return in_cube(r, 50) * vec3(0, 1, 0); }},
    {"one_point", 1500, [](Random&, std::size_t) { return vec3(3); }},
    {"lattice", 1000, [](Random&, std::size_t i) { return vec3(i % 10, i / 10 % 10, i / 100 % 10) * 0.5F; }},
    {"far_from_the_origin", 1000, [](Random& r, std::size_t) { return in_cube(r, 5) + vec3(3e6F, -5e6F, 1e5F); }},
    {"clusters", 2000, [](Random& r, std::size_t i) { return in_cube(r, 2) + Random(i % 20).direction() * 1e4F; }},
    {"outliers", 1000, [](Random& r, std::size_t i) { return i % 50 ? in_cube(r, 5) : r.direction() * 3e38F; }},
    {"not_finite", 500,
     [](Random& r, std::size_t i) { return in_cube(r, 3) + vec3(i % 7 ? 0 : NAN, i % 11 ? 0 : -INFINITY, 0); }},
    {"none_finite", 50, [](Random&, std::size_t) { return vec3(NAN); }},
};

class Grid : public testing::TestWithParam<Cloud> {
protected:
    Grid() {
        for (std::size_t i = 0; i < GetParam().count; ++i) points.push_back(GetParam().point(random, i));
    }

    bool within(std::size_t index, vec3 center, float radius) const {
        return glm::dot(points[index] - center, points[index] - center) < radius * radius;
    }

    std::vector<std::uint32_t> all_within(vec3 center, float radius) const {
        std::vector<std::uint32_t> found;
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            if (within(i, center, radius)) found.push_back(i);
        }
        return found;
    }

    Random random{5};
    std::vector<vec3> points;
    JobSystem jobs{{.threads = 3}};
    NeighborGrid grid;
};

INSTANTIATE_TEST_SUITE_P(Clouds, Grid, testing::ValuesIn(clouds), [](const auto& each) { return each.param.name; });

TEST_P(Grid, ASearchFindsWhatAskingEveryPointFinds) {
    for (const float build_radius : {0.3F, 1.0F}) {
        grid.build(points, build_radius, jobs);
        for (std::size_t i = 0; i < 120; ++i) {
            const vec3 center =
                (points.empty() ? vec3(0) : points[i * 7 % points.size()]) + (i % 2 ? in_cube(random, 2) : vec3(0));
            const float radius = std::array{1.0F, 0.4F, 2.5F, 7.0F, 1e9F}[i % 5];
            std::vector<std::uint32_t> found;
            grid.each_within(center, radius, [&](std::uint32_t index) { found.push_back(index); });
            std::ranges::sort(found);
            ASSERT_EQ(found, all_within(center, radius)) << "search " << i;
        }
    }
}

TEST_P(Grid, GroupsListEveryNeighbourOnceAndInOrder) {
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < points.size(); i += 13) expected.push_back(all_within(points[i], 1).size());

    for (const SimdTarget simd : SimdTarget::available()) {
        grid.build(points, 1, jobs, simd);
        for (const std::size_t lanes : {5, 16}) {
            std::vector<std::size_t> found(expected.size());
            std::size_t next_slot = 0;
            std::int64_t previous = -1;
            const auto visit = [&](const NeighborGrid::Group& group) {
                ASSERT_EQ(group.first, next_slot);
                ASSERT_LE(group.size, lanes);
                ASSERT_EQ(group.begins, previous == -1);
                for (const std::uint32_t slot : group.candidates) ASSERT_LT(std::exchange(previous, slot), slot);
                for (const std::uint32_t member : grid.order().subspan(group.first, group.size)) {
                    if (member % 13 != 0) continue;
                    for (const std::uint32_t slot : group.candidates)
                        found[member / 13] += within(grid.order()[slot], points[member], 1);
                }
                if (group.ends) next_slot += group.size, previous = -1;
            };
            grid.each_group(0, grid.size() / 3, lanes, visit);
            grid.each_group(grid.size() / 3, grid.size(), lanes, visit);
            EXPECT_EQ(next_slot, points.size());
            EXPECT_EQ(found, expected) << simd.name() << ", " << lanes << " lanes";
        }
    }
}

TEST_P(Grid, NeighborhoodsHoldEveryNeighbourOnceAndInOrder) {
    grid.build(points, 1, jobs);
    std::size_t next_slot = 0;
    grid.each_neighborhood(0, grid.size(), 16, [&](const NeighborGrid::Neighborhood& group) {
        ASSERT_EQ(group.first, std::exchange(next_slot, next_slot + group.size));
        const vec3 member = points[grid.order()[group.first + group.first % group.size]];
        std::size_t found = 0;
        std::uint32_t covered = 0;
        for (const NeighborGrid::SlotRange range : group.ranges) {
            ASSERT_LE(std::exchange(covered, range.end), range.begin);
            ASSERT_LE(range.begin, range.end);
            for (std::uint32_t slot = range.begin; slot < range.end; ++slot)
                found += within(grid.order()[slot], member, 1);
        }
        ASSERT_EQ(found, all_within(member, 1).size());
    });
    EXPECT_EQ(next_slot, points.size());
}

TEST_P(Grid, TheOrderDependsOnNeitherThreadsNorTarget) {
    JobSystem one({.threads = 1});
    NeighborGrid plain;
    plain.build(points, 1, one, *SimdTarget::named("scalar"));
    for (const SimdTarget simd : SimdTarget::available()) {
        grid.build(points, 1, jobs, simd);
        EXPECT_TRUE(std::ranges::equal(grid.order(), plain.order())) << simd.name();
    }
}

TEST(GridCost, OneDistantPointDoesNotCrowdTheRest) {
    JobSystem jobs({.threads = 1});
    for (const vec3 shape : {vec3(15), vec3(80, 0, 80), vec3(0, 8000, 0)}) {
        Random random(1);
        std::vector<vec3> points(20'000);
        for (vec3& point : points) point = random.in_box(-shape, shape);
        const auto candidates = [&] {
            NeighborGrid grid;
            grid.build(points, 1, jobs);
            std::size_t total = 0;
            grid.each_group(0, grid.size(), 16,
                            [&](const NeighborGrid::Group& group) { total += group.candidates.size(); });
            return total;
        };
        const std::size_t compact = candidates();
        points[0] = vec3(1e20F);
        EXPECT_LT(candidates(), 10 * compact);  // Crowded into a few cells, it would be hundreds of times.
    }
}

TEST(GridValue, SurvivesAMove) {
    JobSystem jobs({.threads = 1});
    NeighborGrid moved;
    {
        NeighborGrid grid;
        grid.build(std::vector{vec3(0), vec3(5), vec3(5.5F)}, 1, jobs);
        moved = std::move(grid);
    }
    int found = 0;
    moved.each_within(vec3(5), 1, [&](std::uint32_t) { ++found; });
    EXPECT_EQ(found, 2);
}

TEST(GridMisuse, FailsACheck) {
    JobSystem jobs({.threads = 1});
    NeighborGrid grid;
    EXPECT_CHECK(grid.build({}, 0, jobs), "radius");
    EXPECT_CHECK(grid.build({}, NAN, jobs), "radius");
    EXPECT_CHECK(grid.each_group(0, 1, 8, [](const NeighborGrid::Group&) {}), "0 points");
}

}  // namespace
