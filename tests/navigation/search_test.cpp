#include <shoal/physics.hpp>

#include <numeric>

#include "navigation/harness.hpp"
#include "navigation/search/flow_solver.hpp"
#include "navigation/search/passages.hpp"

namespace {

using namespace levels;
using detail::nav::cross;
using detail::nav::flat;

/// Shortest paths on one level floor, from a visibility graph of the corners of its walls.
class PlainPaths {
public:
    explicit PlainPaths(const detail::nav::Surface& surface) {
        for (std::uint32_t polygon = 0; polygon < surface.mesh.size(); ++polygon) {
            if (surface.mesh.polygons[polygon].height != 0 || surface.passages.is_closed(polygon)) continue;
            const auto edges = surface.mesh.edges_of(polygon);
            std::ranges::copy_if(edges, std::back_inserter(walls_),
                                 [&](const auto& edge) { return !surface.passages.lets_pass(polygon, edge.neighbor); });
        }
        // The graph's points lie a little off the corners, so that no line grazes a wall.
        for (const auto& before : walls_) {
            for (const auto& after : walls_) {
                if (before.end == after.start && cross(before.normal, after.normal) < -0.005F)
                    corners_.push_back(before.end - (before.normal + after.normal) * 0.004F);
            }
        }
        for (const vec2 from : corners_) {
            for (const vec2 to : corners_) lengths_.push_back(straight(from, to));
        }
    }

    /// The share of a line that comes before the first wall, or 1. Walls count from `depth` behind them.
    float clear_share(vec2 from, vec2 to, float depth = 0) const {
        float share = 1;
        for (const auto& wall : walls_) {
            const float before = wall.beyond(from) - depth;
            const float after = wall.beyond(to) - depth;
            const vec2 shift = wall.normal * depth - from;
            const vec2 trim = glm::normalize(wall.end - wall.start) * depth;
            if (before <= 0 && after > 0 && cross(to - from, wall.start + trim + shift) <= 0 &&
                cross(to - from, wall.end - trim + shift) >= 0)
                share = std::min(share, before / (before - after));
        }
        return share;
    }

    float shortest(vec2 from, vec2 to) const {
        std::vector<float> best;
        for (const vec2 corner : corners_) best.push_back(straight(from, corner));
        std::vector<std::size_t> open(best.size());
        std::iota(open.begin(), open.end(), 0);
        float result = straight(from, to);
        while (!open.empty()) {
            const std::size_t next = std::ranges::min(open, {}, [&](std::size_t i) { return best[i]; });
            std::erase(open, next);
            result = std::min(result, best[next] + straight(corners_[next], to));
            for (const std::size_t i : open) best[i] = std::min(best[i], best[next] + lengths_[next * best.size() + i]);
        }
        return result;
    }

private:
    float straight(vec2 from, vec2 to) const { return clear_share(from, to) < 1 ? INFINITY : glm::distance(from, to); }

    std::vector<detail::nav::Edge> walls_;
    std::vector<vec2> corners_;
    std::vector<float> lengths_;
};

/// Ground with buildings and obstacles all over it.
struct Town : Game {
    explicit Town(std::uint64_t seed) : random(seed) {
        add_ground(world, 14);
        add_buildings(world, Random(seed, 1), 9, 11, 6);
        bake();
        for (int i = 0; i < 3; ++i) world.spawn(NavObstacle{}, Position{random.in_box({-9, 0.5F, -9}, {9, 0.5F, 9})});
        find_passages(world, mesh(), passages);
    }

    const detail::nav::Mesh& mesh() const { return *world.singleton<NavMesh>().data(); }
    detail::nav::Surface surface() const { return {mesh(), passages}; }

    /// A point of the ground that is clear of the walls.
    detail::nav::Place any_place() {
        for (;;) {
            const vec3 point = random.in_box({-13, 0, -13}, {13, 0, 13});
            const detail::nav::Place place = surface().nearest_open(point);
            if (place.point == point) return place;
        }
    }

    Random random;
    detail::nav::Passages passages;
};

constexpr std::uint64_t towns = support::sanitized ? 1 : 6;

TEST(Search, TheNearestPointIsThatOfAScanOfAllPolygons) {
    Town town(1);
    const detail::nav::Surface surface = town.surface();
    for (int i = 0; i < 300; ++i) {
        const vec3 point = town.random.in_box({-25, -3, -25}, {25, 8, 25});
        float least = INFINITY;
        for (std::uint32_t polygon = 0; polygon < town.mesh().size(); ++polygon) {
            if (!town.passages.is_closed(polygon))
                least = std::min(least, surface.remoteness(point, town.mesh().closest(polygon, flat(point)).point));
        }
        ASSERT_NEAR(surface.remoteness(point, surface.nearest_open(point).point), least, 1e-3F);
    }
}

TEST(Search, ARayStopsAtTheFirstOfAllWalls) {
    for (std::uint64_t seed = 0; seed < towns; ++seed) {
        Town town(seed);
        const PlainPaths plain(town.surface());
        const NavSpace space(town.world);
        for (int i = 0; i < 300; ++i) {
            const vec3 from = town.any_place().point;
            const vec3 to = town.random.in_box({-16, 0, -16}, {16, 0, 16});
            const NavHit hit = space.cast_ray(from, to).value_or(NavHit{.point = vec3(NAN)});
            // A ray may graze a corner by a few millimetres.
            const float share = glm::distance(from, hit.point) / glm::distance(from, to);
            ASSERT_GE(share, plain.clear_share(flat(from), flat(to)) - 1e-3F);
            ASSERT_LE(share, plain.clear_share(flat(from), flat(to), 0.005F) + 1e-3F);
            ASSERT_TRUE(hit.blocked ? glm::dot(hit.normal, to - from) < 0 : hit.point == to);
        }
    }
}

TEST(Search, PathsCrossNoWallAndAreAsShortAsThoseOfAVisibilityGraph) {
    int paths = 0;
    int exact = 0;
    for (std::uint64_t seed = 0; seed < towns; ++seed) {
        Town town(seed);
        const PlainPaths plain(town.surface());
        const NavSpace space(town.world);
        for (int i = 0; i < 60; ++i) {
            const vec3 from = town.any_place().point;
            const vec3 to = town.any_place().point;
            const NavPath path = space.find_path(from, to);
            const float shortest = plain.shortest(flat(from), flat(to));
            ASSERT_EQ(path.partial, shortest == INFINITY);
            for (std::size_t end = 1; end < path.corners.size(); ++end)
                ASSERT_EQ(plain.clear_share(flat(path.corners[end - 1].point), flat(path.corners[end].point), 0.005F),
                          1);
            if (path.partial) continue;
            ASSERT_EQ(path.corners.back().point, to);
            ASSERT_GT(path.length(), shortest - 0.05F);
            ASSERT_LT(path.length(), shortest * 1.08F) << "seed " << seed << ", path " << i;
            ++paths;
            exact += path.length() < shortest + 0.01F ? 1 : 0;
        }
    }
    EXPECT_GT(exact, paths * 85 / 100);
}

TEST(Search, AFlowFieldKnowsTheDistanceToTheNearestGoalHoweverItsWorkIsCut) {
    for (std::uint64_t seed = 0; seed < towns; ++seed) {
        Town town(seed);
        const PlainPaths plain(town.surface());
        const detail::nav::FlowInputs inputs{{{{}, town.any_place().point}, {{}, town.any_place().point}},
                                             town.passages};
        detail::nav::FlowSolver at_once;
        detail::nav::FlowSolver in_steps;
        at_once.start(town.mesh(), inputs);
        at_once.advance(town.mesh(), town.mesh().size());
        in_steps.start(town.mesh(), inputs);
        for (std::uint32_t done = 0; done < town.mesh().size(); done += 7) in_steps.advance(town.mesh(), 7);
        for (int i = 0; i < 30; ++i) {
            const std::uint32_t polygon = town.any_place().polygon;
            const vec2 center = town.mesh().polygons[polygon].center;
            const float shortest = std::min(plain.shortest(center, flat(inputs.goals[0].position)),
                                            plain.shortest(center, flat(inputs.goals[1].position)));
            const detail::nav::FlowCell& cell = at_once.cell(polygon);
            ASSERT_EQ(cell.cost, in_steps.cell(polygon).cost);
            ASSERT_EQ(at_once.target(cell).is_partial, shortest == INFINITY);
            if (shortest == INFINITY) continue;
            ASSERT_NEAR(cell.length, shortest, 1.2F + 0.15F * shortest);
        }
    }
}

TEST(Search, ALoneAgentArrivesFromAnywhereByANearlyShortestWay) {
    for (std::uint64_t seed = 0; seed < towns; ++seed) {
        Town town(seed);
        const NavSpace space(town.world);
        for (int i = 0; i < 30; ++i) {
            const vec3 from = town.any_place().point;
            const vec3 to = town.any_place().point;
            const NavPath path = space.find_path(from, to);
            const Entity walker = town.send(i % 2 == 0, from, to);
            int ticks = 0;
            for (; ticks < 2000 && town.agent(walker).status != NavStatus::arrived; ++ticks) town.app.tick();
            ASSERT_LT(static_cast<float>(ticks), 30 + 1.2F * 60 * path.length() / NavAgent().speed) << seed << " " << i;
            ASSERT_EQ(town.agent(walker).partial, path.partial);
            town.world.destroy(town.agent(walker).flow);
            town.world.destroy(walker);
        }
    }
}

TEST(Search, AGoalOffTheMeshOrOutOfReachGivesTheNearestReachablePointAndSaysSo) {
    struct Case {
        vec3 goal;
        vec3 nearest;
    };
    for (const auto& [goal, nearest] :
         {Case{{-30, 0, 4}, {-19.6F, 0, 4}}, Case{{7, 0, -9}, {-0.6F, 0, -9}}, Case{{-10, 20, 10}, {-10, 0, 10}}}) {
        Game game;
        add_two_rooms(game.world, 0);
        game.bake();
        const NavPath path = NavSpace(game.world).find_path({-10, 0, 0}, goal);
        EXPECT_TRUE(path.partial);
        EXPECT_TRUE(is_near(path.corners.back().point, nearest, 0.25F));
        for (const bool by_field : {false, true}) {
            const Entity walker = game.send(by_field, {-10, 0, 0}, goal);
            game.run(400);
            EXPECT_EQ(game.agent(walker).status, NavStatus::arrived);
            EXPECT_FALSE(game.agent(walker).reached());
            EXPECT_TRUE(is_near(game.position(walker), nearest, 0.75F));
            game.world.destroy(walker);
        }
    }
}

TEST(Search, WhereOneFloorLiesOverAnotherTheRightOneIsTaken) {
    Game game;
    const Keep keep(game.world);
    const vec3 below(-10, 0, 0);
    const vec3 above(-10, Keep::upstairs, 0);
    const NavSpace space(game.world);
    EXPECT_TRUE(is_near(space.nearest(below + vec3(0, 2.2F, 0)), below, 1e-5F));
    EXPECT_TRUE(is_near(space.nearest(above + vec3(0, 0.9F, 0)), above, 1e-5F));
    EXPECT_TRUE(is_near(space.nearest(above - vec3(0, 0.2F, 0)), above, 1e-5F));
    for (const auto& [from, to] : {std::pair(below, above), std::pair(above, below)}) {
        const NavPath path = space.find_path(from, to);
        EXPECT_FALSE(path.partial);
        EXPECT_GT(path.length(), 25);
        for (const bool by_field : {false, true}) {
            const Entity walker = game.send(by_field, from, to);
            game.run(60);
            EXPECT_EQ(game.agent(walker).status, NavStatus::moving);
            game.run(700);
            EXPECT_TRUE(game.agent(walker).reached());
            EXPECT_TRUE(is_near(game.position(walker), to, 0.5F));
            game.world.destroy(walker);
        }
    }
}

TEST(Search, ASearchThatRunsOutOfNodesIsPartialAndBadOnesFindNothing) {
    Game game;
    EXPECT_FALSE(NavSpace(game.world).find_path(vec3(0), vec3(1)));
    add_two_rooms(game.world, 2);
    game.bake();
    const NavSpace space(game.world);
    EXPECT_FALSE(space.find_path({-10, 0, 15}, {10, 0, 15}).partial);
    for (const std::uint32_t nodes : {0U, 1U, 30U})
        EXPECT_TRUE(space.find_path({-10, 0, 15}, {10, 0, 15}, nodes).partial);
    for (const vec3 bad : {vec3(NAN), vec3(0, INFINITY, 0), vec3(2e6F)}) {
        EXPECT_FALSE(space.nearest(bad));
        EXPECT_FALSE(space.cast_ray(vec3(0), bad));
        EXPECT_FALSE(space.find_path(bad, vec3(0)));
    }
}

}  // namespace
