#include <shoal/transform.hpp>

#include <random>

#include "support/checks.hpp"

namespace {

using namespace shoal;

class Hierarchy : public testing::Test {
protected:
    Entity spawn_at(float x, Entity parent = {}) {
        const Entity entity = world.spawn(Position{vec3(x, 0, 0)}, LocalToWorld{});
        EXPECT_TRUE(world.set_parent(entity, parent));
        return entity;
    }

    float x_of(Entity entity) const { return world.get<const LocalToWorld>(entity).value[3].x; }

    App app{{.threads = 3}};
    World& world = app.add_plugin(TransformPlugin{}).world();
};

TEST_F(Hierarchy, ANonUniformScaleShearsATurnedChild) {
    const Entity parent = world.spawn(Scale{vec3(2, 1, 1)}, LocalToWorld{});
    const Entity child = spawn_at(3, parent);
    world.add(child, Rotation{math::angle_axis(math::pi / 4, vec3(0, 0, 1))});
    app.tick();
    const vec3 point = world.get<LocalToWorld>(child).value * vec4(1, 0, 0, 1);
    EXPECT_LT(glm::distance(point, vec3(6 + std::sqrt(2.0F), std::sqrt(0.5F), 0)), 1e-5);
}

TEST_F(Hierarchy, UnparentingLeavesNoStaleMatrix) {
    const Entity parent = spawn_at(10);
    const Entity placed = spawn_at(1, parent);
    const Entity bare = world.spawn(LocalToWorld{});
    ASSERT_TRUE(world.set_parent(bare, parent));
    app.tick();
    EXPECT_EQ(x_of(placed), 11);
    EXPECT_EQ(x_of(bare), 10);

    ASSERT_TRUE(world.set_parent(placed, {}) && world.set_parent(bare, {}));
    app.tick();
    EXPECT_EQ(x_of(placed), 1);
    EXPECT_EQ(x_of(bare), 0);
}

TEST_F(Hierarchy, TheLastOfTwoParentsInOneTickCounts) {
    const Entity child = spawn_at(1, spawn_at(10));
    const Entity grandchild = spawn_at(2, child);
    const Entity second = spawn_at(20);
    const Entity third = spawn_at(30);
    app.tick();
    ASSERT_TRUE(world.set_parent(child, second) && world.set_parent(child, third));
    app.tick();
    EXPECT_EQ(x_of(grandchild), 33);
}

TEST_F(Hierarchy, ADepthOf100000Works) {
    const Entity root = spawn_at(1);
    Entity leaf = root;
    for (int i = 1; i < 100'000; ++i) leaf = spawn_at(1, leaf);
    app.tick();
    EXPECT_EQ(x_of(leaf), 100'000);
    world.get<Position>(root).value.x = 2;
    app.tick();
    EXPECT_EQ(x_of(leaf), 100'001);
    world.destroy(root);
    EXPECT_EQ(world.entity_count(), 0U);
}

TEST_F(Hierarchy, WhatIsStillIsNotWritten) {
    std::vector<Entity> roots(3000);
    for (Entity& root : roots) spawn_at(1, root = spawn_at(1));
    app.tick();
    const auto written = world.query<Changed<LocalToWorld>>().since(world.checkpoint());
    app.tick();
    EXPECT_EQ(written.count(), 0U);
    world.get<Position>(roots.front()).value.x = 2;
    app.tick();
    EXPECT_GT(written.count(), 0U);
    EXPECT_LT(written.count(), 1000U);
}

/// The reference for a world matrix: recursive, and with no notion of what has changed.
mat4 plain_matrix(const World& world, Entity entity) {
    const auto* position = world.try_get<Position>(entity);
    const auto* rotation = world.try_get<Rotation>(entity);
    const mat4 local(LocalToWorld::from(position ? position->value : vec3(0), rotation ? rotation->value : no_rotation,
                                        world.get<Scale>(entity).value)
                         .value);
    const auto* parent = world.try_get<Parent>(entity);
    return parent ? plain_matrix(world, parent->entity) * local : local;
}

TEST_F(Hierarchy, RandomEditsMatchAPlainRecursion) {
    Random random(5);
    std::mt19937 dice(5);
    std::vector<Entity> all(3000);
    const Entity prefab = world.spawn(Prefab{}, Position{vec3(1)}, Scale{}, LocalToWorld{});
    world.instantiate(prefab, all);
    const auto pick = [&] {
        Entity& entity = all[dice() % all.size()];
        return world.alive(entity) ? entity : entity = world.instantiate(prefab);
    };
    for (int i = 0; i < 2000; ++i) (void)world.set_parent(all[dice() % 1500 + 1500], all[i]);

    for (int tick = 0; tick < 150; ++tick) {
        const Entity entity = pick();
        switch (dice() % 8) {
            case 0: world.add(entity, Position{random.direction()}); break;
            case 1: world.add(entity, Rotation{math::angle_axis(1, random.direction())}); break;
            case 2: world.get<Scale>(entity).value = random.direction() + 1.0F; break;
            case 3: world.remove<Position>(entity); break;
            case 4: (void)world.set_parent(entity, pick()); break;
            case 5: (void)world.set_parent(entity, {}); break;
            case 6: world.set_enabled(entity, tick % 2 == 0); break;
            default: world.destroy(entity);
        }
        app.tick();
        float worst = 0;
        world.query<const LocalToWorld, Including<Disabled>>().each([&](Entity each, const LocalToWorld& matrix) {
            const vec4 point(1, 2, 3, 1);
            worst = std::max(worst, glm::distance(matrix.value * point, vec3(plain_matrix(world, each) * point)));
        });
        ASSERT_LT(worst, 1e-4) << "tick " << tick;
    }
}

TEST_F(Hierarchy, AnOverwrittenMatrixIsPutRight) {
    const Entity parent = spawn_at(10);
    const Entity child = spawn_at(1, parent);
    for (const Entity entity : {parent, child}) {
        app.tick();
        world.add(entity, LocalToWorld{});
        app.tick();
        EXPECT_EQ(x_of(child), 11);
    }

    ASSERT_TRUE(world.set_parent(child, {}));
    world.remove<Position>(child);
    app.tick();
    EXPECT_EQ(x_of(child), 1);
}

}  // namespace
