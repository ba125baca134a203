#include <shoal/ecs/snapshot.hpp>

#include "physics/narrow_phase/distance.hpp"
#include "shapes.hpp"
#include "support/allocations.hpp"

namespace sets {

struct Hero {};
SHOAL_REFLECT(Hero);
struct Dart {
    static constexpr auto shoal_kind = shoal::ComponentKind::enableable;
};
SHOAL_REFLECT(Dart);

namespace {

using namespace shapes;
using Pairs = std::vector<std::pair<Entity, Entity>>;

template <class A, class B>
Pairs all_pairs(const World& world) {
    const auto shape_of = [&](Entity entity) {
        const detail::EntityPose pose{world.get<Position>(entity).value, world.get<Rotation>(entity).value,
                                      world.get<Scale>(entity).value};
        return detail::WorldShape::of(world.get<Collider>(entity), pose, nullptr, false);
    };
    std::vector<std::pair<Entity, detail::WorldShape>> seconds;
    world.query<With<B>>().each([&](Entity b) { seconds.emplace_back(b, shape_of(b)); });
    Pairs pairs;
    world.query<With<A>>().each([&](Entity a) {
        const detail::WorldShape first = shape_of(a);
        for (const auto& [b, second] : seconds) {
            if (a == b || (std::is_same_v<A, B> && b < a) || !first.bounds().overlaps(second.bounds())) continue;
            if (shape_distance(first, second).distance <= 0) pairs.emplace_back(a, b);
        }
    });
    std::ranges::sort(pairs);
    return pairs;
}

TEST(Sets, FindWhatAllPairsFindsInTheOrderOfTheKeys) {
    for (const auto& [heroes, darts] : {std::pair(3, 900), std::pair(500, 40), std::pair(300, 600)}) {
        App app({.threads = 3});
        World& world = app.world();
        add_collisions<Hero, Dart>(app, "hits");
        add_collisions<Hero, Hero>(app, "bumps");
        Random random(static_cast<std::uint64_t>(heroes));
        for (int i = 0; i < heroes + darts; ++i) {
            const Position position{random.in_box(vec3(-6), vec3(6))};
            const Rotation rotation{any_rotation(random)};
            const Scale scale{random.in_box(vec3(0.5F), vec3(i < 3 ? 6 : 1.5F))};
            const Entity entity = world.spawn(any_convex(random), position, rotation, scale);
            if (i < heroes) world.add<Hero>(entity);
            if (i >= heroes - 1) world.add<Dart>(entity);
            if (i >= heroes && i % 5 == 0) world.set_enabled<Dart>(entity, false);
        }
        const std::array expected{all_pairs<Hero, Dart>(world), all_pairs<Hero, Hero>(world)};
        ASSERT_GT(expected[0].size(), 10);
        Listener listener(app);
        for (const SimdTarget simd : SimdTarget::available()) {
            world.set_singleton(simd);
            std::array<Pairs, 2> found;
            for (const Collision& event : listener.tick()) {
                found[event.between<Hero, Dart>() ? 0 : 1].emplace_back(event.a, event.b);
            }
            EXPECT_TRUE(found == expected) << heroes << " " << simd.name();
        }
    }
}

class TwoSets : public testing::Test {
protected:
    TwoSets() { add_collisions<Hero, Dart>(app, "hits"); }

    std::vector<CollisionPhase> phases() {
        std::vector<CollisionPhase> result;
        for (const Collision& event : listener.tick()) result.push_back(event.phase);
        return result;
    }

    App app{{.threads = 1}};
    World& world = app.world();
    Listener listener{app};
    Entity hero = world.spawn(Hero{}, sphere(), Position{});
};

TEST_F(TwoSets, EnterStayAndExit) {
    using enum CollisionPhase;
    const Entity dart = world.spawn(Dart{}, sphere(), Position{{0.8F, 0, 0}});
    const Collision first = listener.tick().at(0);
    EXPECT_EQ(std::tuple(first.a, first.b, first.phase), std::tuple(hero, dart, enter));
    EXPECT_TRUE(near(first.normal, {1, 0, 0}, 1e-6F));
    EXPECT_TRUE(near(first.point, {0.4F, 0, 0}, 1e-6F));
    EXPECT_NEAR(first.depth, 0.2F, 1e-6F);
    EXPECT_EQ(phases(), std::vector{stay});

    world.destroy(dart);
    const Entity heir = world.spawn(Dart{}, sphere(), Position{});
    ASSERT_EQ(heir.index, dart.index);
    EXPECT_EQ(phases(), std::vector({exit, enter}));
    world.get<Position>(heir).value.x = 3;
    EXPECT_EQ(phases(), std::vector{exit});
    EXPECT_TRUE(phases().empty());
}

TEST_F(TwoSets, HaveOneSystem) { EXPECT_CHECK((add_collisions<Hero, Dart>(app, "again")), "already"); }

TEST_F(TwoSets, AFastThingIsCaughtOnlyIfItIsSwept) {
    const Velocity fast{{6000, 0, 0}};
    world.add(hero, box({0.01F, 1, 1}));
    world.spawn(Dart{}, Collider{.radius = 0.01F}, Position{{50, 0, 0}}, fast);
    world.spawn(Dart{}, Collider{.radius = 0.01F, .swept = true}, Position{{50, 0.6F, 0}}, fast);
    const Entity swept = world.spawn(Dart{}, Collider{.radius = 0.01F, .swept = true}, Position{{50, 0.3F, 0}}, fast);
    const std::vector<Collision> events = listener.tick();
    ASSERT_EQ(events.size(), 1);
    EXPECT_EQ(events[0].b, swept);
    EXPECT_TRUE(near(events[0].point, {-0.005F, 0.3F, 0}, 1e-3F));
    EXPECT_TRUE(near(events[0].normal, {-1, 0, 0}, 1e-3F));
}

TEST_F(TwoSets, InAPlaneDepthCountsForNothing) {
    world.add(hero, box({2, 2, 0.1F}));
    world.spawn(Dart{}, box(), Position{{0.2F, 0.1F, 40}});
    EXPECT_TRUE(phases().empty());
    world.set_singleton(PhysicsSettings{.planar = true});
    const Collision event = listener.tick().at(0);
    EXPECT_TRUE(near(event.normal, {1, 0, 0}, 1e-6F));
    EXPECT_NEAR(event.depth, 1.3F, 1e-6F);
}

TEST_F(TwoSets, ASnapshotRemembersWhatTouched) {
    world.spawn(Dart{}, sphere(), Position{});
    Snapshot before;
    ASSERT_TRUE(before.capture(world));
    app.tick();
    before.restore(world);
    EXPECT_EQ(phases(), std::vector{CollisionPhase::enter});
}

TEST_F(TwoSets, ASteadyTickAllocatesNothing) {
    for (int i = 0; i < 3000; ++i) world.spawn(Dart{}, sphere(), Position{{static_cast<float>(i) / 10, 0, 0}});
    EventReader<Collision> reader(world);
    for (int i = 0; i < 3; ++i) phases(), reader.read();
    const std::size_t before = support::allocation_count();
    app.tick();
    EXPECT_EQ(support::allocation_count(), before);
    EXPECT_EQ(reader.read().size(), 11);
}

}  // namespace
}  // namespace sets
