#include <shoal/transform.hpp>

#include <bit>
#include <random>

#include "support/checks.hpp"

namespace {

using namespace shoal;

using MatrixBits = std::array<std::uint32_t, 12>;

/// The reference for a world matrix, to the bit: recursive, and with no notion of what has changed.
mat4x3 exact_matrix(const World& world, Entity entity) {
    const auto* stored = world.try_get<LocalToWorld>(entity);
    const auto* parent = world.try_get<Parent>(entity);
    if (!stored) return mat4x3(1);
    if (!parent && !has_local_transform(world, entity)) return stored->value;

    const auto value = [&]<class T>(T missing) {
        return (world.has<T>(entity) ? world.get<T>(entity) : missing).value;
    };
    const mat4x3 local = LocalToWorld::from(value(Position{}), value(Rotation{}), value(Scale{})).value;
    if (!parent) return local;
    const mat4x3 outer = exact_matrix(world, parent->entity);
    const auto turn = [&](vec3 v) { return outer[0] * v.x + outer[1] * v.y + outer[2] * v.z; };
    return {turn(local[0]), turn(local[1]), turn(local[2]), turn(local[3]) + outer[3]};
}

std::size_t count_wrong_matrices(const World& world) {
    std::size_t wrong = 0;
    world.query<const LocalToWorld, Including<Disabled, Prefab>>().each([&](Entity entity, const LocalToWorld& matrix) {
        wrong += std::bit_cast<MatrixBits>(matrix) != std::bit_cast<MatrixBits>(exact_matrix(world, entity));
    });
    return wrong;
}

/// Edits a random forest, in steps from one entity to all of them, so that levels are both walked and scanned.
void expect_exact_under_edits(int threads, SimdTarget simd) {
    App app({.threads = threads});
    World& world = app.add_plugin(TransformPlugin{}).world();
    world.set_singleton(simd);
    Random random(3);
    std::mt19937 dice(3);
    std::vector<Entity> all(4000);
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = world.spawn(Position{random.direction()}, LocalToWorld{});
        ASSERT_TRUE(world.set_parent(all[i], i < 300 ? Entity() : all[dice() % (i / 3)]));
    }

    for (int tick = 0; tick < (support::sanitized ? 12 : 60); ++tick) {
        const std::size_t edits = std::array{1, 3, 1, 40, 2, 4000}[tick % 6];
        // Other kinds of edit make whole chunks count as moved, which would hide a fault in the comparison.
        const std::size_t kinds = tick % 12 < 6 ? 10 : 1;
        for (std::size_t edit = 0; edit < edits; ++edit) {
            const Entity entity = all[dice() % (dice() % 2 ? all.size() : 400)];
            switch (dice() % kinds) {
                case 1: world.add(entity, Rotation{math::angle_axis(1, random.direction())}); break;
                case 2: world.add(entity, Scale{random.direction()}); break;
                case 3: world.remove<Position>(entity); break;
                case 4: world.remove<LocalToWorld>(entity); break;
                case 5: (void)world.set_parent(entity, dice() % 4 ? all[dice() % 1000] : Entity()); break;
                case 6: world.set_enabled(entity, dice() % 2 == 0); break;
                case 7:
                case 8: world.add(entity, LocalToWorld::from(vec3(7))); break;
                default:
                    if (auto* position = world.try_get<Position>(entity)) position->value = random.direction();
            }
        }
        app.tick();
        ASSERT_EQ(count_wrong_matrices(world), 0U) << "tick " << tick;
    }
}

TEST(Propagation, HasTheBitsOfAPlainRecursion) {
    for (const SimdTarget simd : SimdTarget::available()) {
        SCOPED_TRACE(simd.name());
        expect_exact_under_edits(3, simd);
    }
    expect_exact_under_edits(1, {});
}

class Family : public testing::Test {
protected:
    template <class... More>
    Entity add_child(Entity parent, More... more) {
        const Entity child = world.spawn(Position{vec3(1)}, LocalToWorld{}, more...);
        EXPECT_TRUE(world.set_parent(child, parent));
        return child;
    }

    App app{{.threads = 2}};
    World& world = app.add_plugin(TransformPlugin{}).world();
};

TEST_F(Family, AStillSubtreeIsNotWrittenWhenItsTopSharesAChunkWithAMover) {
    struct Scenery {};
    for (const Entity above : {Entity(), add_child({})}) {
        const Entity mover = add_child(above);
        const Entity still = add_child(above);
        add_child(mover);
        for (int i = 0; i < 100; ++i) add_child(still, Scenery{});
        app.tick();

        const auto written = world.query<Scenery, Changed<LocalToWorld>>().since(world.checkpoint());
        world.get<Position>(mover).value.x = 5;
        app.tick();
        EXPECT_EQ(written.count(), 0U);
        EXPECT_EQ(count_wrong_matrices(world), 0U);
    }
}

TEST_F(Family, ChildrenFollowAParentWhoseNewMatrixWasWrittenByHand) {
    const Entity root = add_child({});
    const Entity middle = add_child(root);
    add_child(middle);
    for (const Entity parent : {root, middle}) {
        app.tick();
        world.get<Position>(parent).value.x = 5;
        const mat4x3 matrix = exact_matrix(world, parent);
        world.get<LocalToWorld>(parent).value = matrix;
        app.tick();
        EXPECT_EQ(count_wrong_matrices(world), 0U);
    }
}

TEST_F(Family, AChildThatQueriesHideStillFollows) {
    const Entity root = add_child({});
    add_child(root);
    add_child(add_child(root, Prefab{}));
    app.tick();
    world.get<Position>(root).value.x = 5;
    app.tick();
    EXPECT_EQ(count_wrong_matrices(world), 0U);
}

}  // namespace
