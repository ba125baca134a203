#include <shoal/ecs/snapshot.hpp>
#include <shoal/scene/save.hpp>

#include "navigation/harness.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace levels;

/// Moves the goals and a crate, swings the door and sets off blasts, all by the tick.
void stir(World& world, const Time& time) {
    const float seconds = static_cast<float>(time.tick) * time.dt;
    world.query<Position, Without<NavAgent, Collider>>().each(
        [&](Position& at) { at.value += vec3(math::sin(seconds), 0, math::cos(seconds)) * 0.05F; });
    world.query<NavObstacle, With<Collider>>().each([&](NavObstacle& door) { door.enabled = time.tick % 50 < 20; });
    if (time.tick % 37 != 0) return;
    Random random(time.tick);
    world.query<NavAgent>().each([&](NavAgent& agent) {
        if (random.below(20) == 0) agent.knockback += random.direction() * 8.0F;
    });
}

/// All that navigation has, in the keep.
struct Siege : Game {
    explicit Siege(int threads, SimdTarget simd = {}) : Game(threads, simd) {
        const Keep keep(world);
        app.add_system("stir", stir).before("navigation.step");
        const Entity player = world.spawn(Position{{-8, 4.4F, 0}});
        const std::array flows{world.spawn(FlowField{{player, world.spawn(Position{{8, 0, 0}})}}),
                               flow_to({20, 0, 0}, 0)};
        world.spawn(NavObstacle{}, Position{{4, 0.5F, 0}});
        world.spawn(NavLink{.start = {-2, 0, 0}, .end = {-4, Keep::upstairs, 0}, .two_way = true, .capacity = 3});
        Random random(6);
        for (int i = 0; i < (support::sanitized ? 1100 : 1500); ++i) {
            const NavAgent agent{
                .flow = flows[i % 5 == 0], .speed = random.uniform(2, 5), .radius = random.uniform(0.3F, 0.5F)};
            const Entity entity = world.spawn(agent, Position{random.in_box({-25, 0, -25}, {25, 0, 25})}, Rotation{});
            if (i % 50 == 0) world.add(entity, NavDestination{.target = player});
        }
    }
};

constexpr int first_part = support::sanitized ? 24 : 80;
constexpr int second_part = support::sanitized ? 16 : 45;

TEST(NavigationState, ASiegeHasOneHashOnAnyThreadsAndTargetAndAcrossASnapshotAndASave) {
    const support::TempFolder folder;
    Siege first(1);
    first.run(first_part);
    ASSERT_TRUE(save_world(first.world, folder.path("siege.save")));
    Snapshot snapshot;
    ASSERT_TRUE(snapshot.capture(first.world));
    const std::uint64_t expected = first.run(second_part);
    EXPECT_EQ(first.problem(), "");

    snapshot.restore(first.world);
    EXPECT_EQ(first.run(second_part), expected);
    snapshot.restore(first.world);
    for (int tick = 0; tick < second_part; ++tick) {
        first.world.drop_caches();
        first.app.tick();
    }
    EXPECT_EQ(first.world.state_hash(), expected);

    int threads = 1;
    for (const SimdTarget simd : SimdTarget::available())
        EXPECT_EQ(Siege(++threads, simd).run(first_part + second_part), expected) << simd.name();
    Siege later(2);
    later.run(3);
    ASSERT_TRUE(load_world(later.world, folder.path("siege.save")));
    EXPECT_EQ(later.run(second_part), expected);
}

TEST(NavigationState, ASaveUnderAnotherMeshIsNoticedAndLosesNothing) {
    const support::Warnings warnings;
    const support::TempFolder folder;
    Siege siege(1);
    siege.run(20);
    ASSERT_TRUE(save_world(siege.world, folder.path("siege.save")));

    Game other;
    add_ground(other.world, 3);
    other.bake();
    const NavMesh small = other.world.singleton<NavMesh>();
    ASSERT_TRUE(load_world(other.world, folder.path("siege.save")));
    EXPECT_ERROR(check_navigation(other.world), "made on the navigation mesh", "set_nav_mesh");
    other.run(3);
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"made on the navigation mesh"}));
    siege.world.query<const NavAgent, const Position>().each(
        [&](Entity entity, const NavAgent& agent, const Position& at) {
            ASSERT_EQ(other.position(entity), at.value);
            ASSERT_EQ(other.agent(entity).memory.polygon, agent.memory.polygon);
        });

    set_nav_mesh(other.world, siege.world.singleton<NavMesh>());
    EXPECT_TRUE(check_navigation(other.world));
    for (const Entity part : other.world.query<AnyOf<NavLink, NavObstacle>>().entities()) other.world.destroy(part);
    other.world.query<NavAgent>().each([](NavAgent& agent) { agent.knockback = vec3(0); });
    set_nav_mesh(other.world, small);
    other.run(1);
    EXPECT_EQ(other.problem(), "");
    EXPECT_LT(other.worst_stray(), 0.01F);
}

TEST(NavigationState, NoStoredMemoryCanDerailTheStep) {
    const support::Warnings warnings;
    Siege siege(1);
    siege.run(16);
    Random random(9);
    const auto any_index = [&] { return static_cast<std::uint32_t>(random.bits() >> (32 + random.below(32))); };
    const auto any_real = [&] { return std::array{NAN, INFINITY, -1e30F, 999999.0F, -5.0F, 0.0F}[random.below(6)]; };
    for (int round = 0; round < 24; ++round) {
        siege.world.query<NavAgent>().each([&](NavAgent& agent) {
            if (random.below(8) == 0) agent.memory.polygon = any_index();
            if (random.below(200) == 0) agent.memory.velocity.x = any_real();
            if (random.below(200) == 0) agent.memory.altitude = any_real();
            if (random.below(200) == 0) agent.link = {any_index(), 1};
        });
        siege.world.query<NavDestination>().each([&](NavDestination& destination) {
            destination.memory = {any_index(), vec3(any_real()), destination.memory.passages, any_index()};
            if (random.below(9) == 0) destination.path.corners.push_back({vec3(any_real()), {any_index(), 1}});
        });
        siege.world.query<FlowField>().each([&](FlowField& field) {
            detail::nav::FlowInputs& inputs = round % 2 == 0 ? field.memory.followed : field.memory.next;
            field.memory.age = any_index();
            switch (random.below(6)) {
                case 0: inputs.crowding.resize(random.below(9000), 65535); break;
                case 1: inputs.passages.closed.assign(inputs.passages.closed.size() + random.below(2), ~0ULL); break;
                case 2: inputs.passages.arcs.push_back({{}, any_index(), any_index(), {}, {}, any_real()}); break;
                case 3: inputs.goals.push_back({{any_index(), 1}, vec3(any_real())}); break;
                default: inputs.congestion = any_real();
            }
        });
        siege.app.tick();
        siege.world.query<With<NavAgent>, const Position>().each(
            [](const Position& at) { ASSERT_TRUE(std::isfinite(glm::length(at.value))); });
    }
}

TEST(NavigationState, AWrongValueIsNamedAndLeavesOutOnlyItsEntity) {
    const support::Warnings warnings;
    const support::TempFolder folder;
    Game game;
    const Entity walker = game.send(true, {-5, 0, 0}, {5, 0, 0});
    game.run(1);
    EXPECT_TRUE(support::mentions(game.problem(), {"no navigation mesh"}));
    add_ground(game.world, 10);
    game.bake();
    const auto is_named = [&](Entity entity, std::string_view words) {
        const vec3 before = game.position(walker);
        game.run(4);
        const std::string problem = game.problem();
        game.world.destroy(entity);
        EXPECT_GT(game.position(walker).x, before.x);
        return support::mentions(problem, {detail::concat({"entity ", entity.index, ":", entity.generation}), words});
    };
    World& world = game.world;
    EXPECT_TRUE(is_named(world.spawn(NavAgent{.speed = -1}), "NavAgent: speed must be from 0 to 1000, not -1"));
    EXPECT_TRUE(is_named(world.spawn(NavAgent{.radius = NAN}), "radius"));
    EXPECT_TRUE(is_named(world.spawn(NavAgent{.knockback = vec3(INFINITY)}), "knockback"));
    EXPECT_TRUE(is_named(world.spawn(NavAgent{}, Position{vec3(NAN)}), "Position"));
    EXPECT_TRUE(is_named(world.spawn(NavAgent{.flow = walker}), "without a FlowField"));
    EXPECT_TRUE(is_named(world.spawn(NavAgent{}, NavDestination{vec3(NAN)}), "NavDestination: point"));
    EXPECT_TRUE(is_named(world.spawn(FlowField{.congestion = -1}), "congestion"));
    EXPECT_TRUE(is_named(world.spawn(NavObstacle{.size = vec3(-1)}), "NavObstacle: size"));
    EXPECT_TRUE(is_named(world.spawn(NavObstacle{}, Position{vec3(NAN)}), "pose"));
    EXPECT_TRUE(is_named(world.spawn(NavLink{.speed = 0}), "NavLink: speed"));
    EXPECT_TRUE(is_named(world.spawn(NavLink{.end = {0, 9, 0}}), "over 2 m from the mesh"));
    game.run(1);
    EXPECT_EQ(game.problem(), "");
    game.agent(walker).acceleration = 0;
    EXPECT_ERROR(save_world(world, folder.path("wrong.save")), "acceleration must be");
    world.singleton<NavigationSettings>().flow_budget = 0;
    game.run(1);
    EXPECT_TRUE(support::mentions(game.problem(), {"flow_budget"}));
}

TEST(NavigationState, DebugDrawingShowsEachPartAndIsTheSameWithColdCaches) {
    Siege siege(1);
    const std::uint64_t hash = siege.run(20);
    DebugDraw lines;
    lines.enabled = true;
    const auto count = [&](void (*draw)(const World&, const DebugDraw&)) {
        draw(siege.world, lines);
        std::vector<DebugDraw::Line> drawn;
        lines.take(drawn);
        return drawn.size();
    };
    const std::size_t polygons = siege.world.singleton<NavMesh>().polygon_count();
    EXPECT_GT(count(draw_nav_mesh), 2 * polygons);
    EXPECT_GT(count(draw_nav_agents), 9 * siege.world.singleton<NavigationStats>().agents);
    const std::size_t arrows = count(draw_flow_fields);
    EXPECT_GE(arrows, 2 * 3 * polygons);
    siege.world.drop_caches();
    EXPECT_EQ(count(draw_flow_fields), arrows);
    EXPECT_EQ(siege.world.state_hash(), hash);
}

}  // namespace
