#include "hexworld/lands.hpp"

namespace {

using namespace lands;

class Probes : public testing::Test {
protected:
    /// Scatters blocks round the corner of the world, where both seams meet.
    void scatter(int count) {
        for (int i = 0; i < count; ++i) world.set(ivec3(random.in_box({-12, 32, -12}, {12, 40, 12})), brick);
    }

    bool is_inside_a_block(vec3 foot) const {
        for (int i = 0; i < 5 * 5 * 4; ++i) {
            const ivec3 cell = grid.cell_at(foot) + ivec3(i % 5 - 2, i / 25, i / 5 % 5 - 2);
            if (world.block(cell) != air && overlaps(grid, {}, foot, cell)) return true;
        }
        return false;
    }

    JobSystem jobs{{.threads = 1}};
    HexWorld world = *HexWorld::open(jobs, {.generator = flat()});
    HexGrid grid;
    Random random{3};
};

TEST_F(Probes, ARayHitsWhatSmallStepsAlongItDo) {
    scatter(500);
    int hits = 0;
    for (int i = 0; i < 300; ++i) {
        const Ray ray{random.in_box({-15, 32, -15}, {15, 42, 15}), random.direction()};
        const BlockHit hit = cast_ray(world, ray, 20);
        const auto cell_at = [&](float distance) { return grid.cell_at(ray.origin + ray.direction * distance); };
        for (int step = 0; 0.05F * static_cast<float>(step + 1) < (hit ? hit.distance : 20); ++step)
            ASSERT_EQ(world.block(cell_at(0.05F * static_cast<float>(step))), air);
        if (!hit || hit.distance == 0) continue;
        ++hits;
        EXPECT_NE(hit.block, air);
        EXPECT_EQ(cell_at(hit.distance + 0.0005F), hit.cell);
        EXPECT_EQ(cell_at(hit.distance - 0.0005F), grid.neighbor(hit.cell, hit.side));
    }
    EXPECT_GT(hits, 150);
}

TEST_F(Probes, RaysAlongEdgesAndNonsenseEnd) {
    world.set({0, 40, 4090}, brick);
    world.set({0, 36, 0}, Block::of(BlockKind::water));
    const auto distance = [&](const Ray& ray, float reach = INFINITY) {
        const BlockHit hit = cast_ray(world, ray, reach);
        return hit ? hit.distance : -1;
    };
    EXPECT_NEAR(distance({{0, 40.5F, 3}, {0, 0, -1}}), 11, 1e-4);
    EXPECT_EQ(distance({{0, 40.5F, 3}, {0, 0, -1}}, 10.9F), -1);
    EXPECT_EQ(distance({{0, 300, 0}, {0, -1, 0}}), 268);
    EXPECT_EQ(cast_ray(world, {{0, 300, 0}, {0, -1, 0}}, 999, {BlockKind::water}).distance, 263);
    EXPECT_EQ(distance({{0, 5, 0}, {1, 0, 0}}), 0);
    EXPECT_EQ(distance({{0, 50, 0}, {1, 0, 0}}), -1);
    EXPECT_EQ(distance({{0, 50, 0}, vec3(0)}), -1);
    EXPECT_EQ(distance({{0, 50, 0}, vec3(NAN)}), -1);
    EXPECT_EQ(surface_layer(world, {0, 0, -6}), 41);
    EXPECT_EQ(surface_layer(world, {0, 0, 0}), 32);
}

TEST_F(Probes, ABodyLandsStandsAndStopsAtCeilingsAndWalls) {
    const Slide fall = slide_body(world, {}, {0, 200, 0}, {0, -500, 0});
    EXPECT_TRUE(fall.floor && fall.position == vec3(0, 32, 0));
    EXPECT_TRUE(slide_body(world, {}, fall.position, {0, -1e-5F, 0}).floor);
    EXPECT_EQ(slide_body(world, {}, {0, 3, 0}, vec3(0)).position, vec3(0, 32, 0));

    world.set({0, 35, 0}, brick);
    const Slide jump = slide_body(world, {}, fall.position, {0, 5, 0});
    EXPECT_TRUE(jump.ceiling && !jump.floor);
    EXPECT_NEAR(jump.position.y, 33.2, 1e-4);

    world.set({-2, 33, 0}, brick);
    const Slide run = slide_body(world, {}, fall.position, {-30, -1, 0});
    EXPECT_TRUE(run.wall && run.floor);
    EXPECT_NEAR(grid.offset(vec3(0), run.position).x, -1.5 * HexGrid::column_step + 0.4, 0.002);
    EXPECT_CHECK(slide_body(world, {.radius = 2}, vec3(0), vec3(0)), "radius from 0.1 to 0.8");
}

TEST_F(Probes, ABodyNeverEntersABlockOrSticks) {
    scatter(600);
    int walls = 0;
    float travelled = 0;
    vec3 foot(0, 50, 0);
    for (int i = 0; i < 5000; ++i) {
        const vec3 step = random.direction() * random.uniform(0, 2) - 0.03F * grid.offset({0, 33, 0}, foot);
        const Slide slid = slide_body(world, {}, foot, step);
        ASSERT_FALSE(is_inside_a_block(slid.position)) << i;
        const float moved = glm::length(grid.offset(foot, slid.position));
        ASSERT_LE(moved, glm::length(step) + 0.02F) << i;
        travelled += moved;
        walls += slid.wall ? 1 : 0;
        foot = slid.position;
    }
    EXPECT_GT(walls, 500);
    EXPECT_GT(travelled, 2500);
}

}  // namespace
