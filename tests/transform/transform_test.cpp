#include <shoal/transform.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include "support/checks.hpp"

namespace {

using namespace shoal;

TEST(LocalToWorld, ScalesThenRotatesThenMoves) {
    const vec3 position(1, 2, 3);
    const vec3 scale(2, 3, -4);
    const quat rotation = math::angle_axis(0.7F, glm::normalize(vec3(1, -2, 3)));
    const mat4 expected = glm::translate(mat4(1), position) * glm::mat4_cast(rotation) * glm::scale(mat4(1), scale);
    const vec4 point(0.5F, -1, 2, 1);
    EXPECT_LT(glm::distance(LocalToWorld::from(position, rotation, scale).value * point, vec3(expected * point)), 1e-5);
}

TEST(LocalToWorld, EveryTargetMatchesThePlainFormulaWhicheverComponentsThereAre) {
    for (const SimdTarget simd : SimdTarget::available()) {
        App app({.threads = 2});
        World& world = app.world();
        world.set_singleton(simd);
        app.add_plugin(TransformPlugin{});

        Random random(1);
        std::vector<std::pair<Entity, LocalToWorld>> expected;
        for (int i = 0; i < 3001; ++i) {
            const LocalToWorld untouched{mat4x3(7)};
            const Entity entity = world.spawn(untouched);
            const Position position{i & 1 ? random.direction() * 9.0F : vec3(0)};
            const Rotation rotation{i & 2 ? math::angle_axis(static_cast<float>(i), random.direction()) : no_rotation};
            const Scale scale{i & 4 ? random.direction() : vec3(1)};
            if (i & 1) world.add(entity, position);
            if (i & 2) world.add(entity, rotation);
            if (i & 4) world.add(entity, scale);
            expected.emplace_back(entity,
                                  i & 7 ? LocalToWorld::from(position.value, rotation.value, scale.value) : untouched);
        }
        app.tick();
        for (const auto& [entity, matrix] : expected) {
            ASSERT_TRUE(world.get<LocalToWorld>(entity).value == matrix.value) << simd.name() << " " << entity.index;
        }
    }
}

TEST(LocalToWorld, ShowsTheMovesOfTheSameTick) {
    App app({.threads = 1});
    app.add_plugin(TransformPlugin{});
    app.add_system("move", [](Query<Position> all) { all.each([](Position& position) { position.value.x += 1; }); });
    const Entity entity = app.world().spawn(Position{}, LocalToWorld{});
    app.tick();
    EXPECT_EQ(app.world().get<LocalToWorld>(entity).value[3].x, 1);
}

}  // namespace
