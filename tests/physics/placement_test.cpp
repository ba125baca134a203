// A collider lies where its entity is drawn, or that is reported.

#include <shoal/scene/save.hpp>

#include "support/temp_folder.hpp"
#include "yard.hpp"

namespace {

using namespace shapes;

class Placing : public Yard {
protected:
    /// Expects the corners of a drawn unit cube to lie on its collider.
    void expect_as_drawn(Entity cube) {
        app.tick();
        const Space space(world);
        for (int i = 0; i < 8; ++i) {
            const vec3 corner =
                world.get<const LocalToWorld>(cube).value * vec4(vec3(ivec3(i & 1, i >> 1 & 1, i >> 2)) - 0.5F, 1);
            EXPECT_NEAR(space.nearest(corner).distance, 0, 1e-4F);
        }
        EXPECT_EQ(stats().problem, "");
    }

    /// Expects a report of an entity that stays in use, and a save that still loads.
    void expect_doubt(Entity entity, std::string_view cause) {
        app.tick();
        const std::string name = detail::concat({"entity ", entity.index, ":", entity.generation, ": "});
        EXPECT_ERROR(check_physics(world), name, cause);
        EXPECT_TRUE(support::mentions(stats().problem, {name, cause}));
        const support::TempFolder folder;
        ASSERT_TRUE(save_world(world, folder.path("a.save")));
        EXPECT_TRUE(load_world(world, folder.path("a.save")));
    }
};

quat any_right_angles(Random& random) {
    quat turn = no_rotation;
    for (int axis = 0; axis < 3; ++axis)
        turn = turn * math::angle_axis(math::pi / 2 * static_cast<float>(random.below(4)), mat3(1)[axis]);
    return turn;
}

TEST_F(Placing, UnderMirroredAndStretchedAncestors) {
    Random random(1);
    for (int round = 0; round < 60; ++round) {
        // A mirror may have any turn under it, and a stretch only right angles.
        const bool stretches = round % 2 == 0;
        Entity root;
        Entity last;
        for (int depth = 0; depth < 3; ++depth) {
            const vec3 mirror = glm::sign(random.direction());
            const Scale scale{mirror * (stretches || depth == 2 ? random.in_box(vec3(0.5F), vec3(2)) : vec3(1.5F))};
            const Rotation turn{stretches && depth > 0 ? any_right_angles(random) : any_rotation(random)};
            const Entity next = world.spawn(Position{random.direction()}, turn, scale, LocalToWorld{});
            ASSERT_TRUE(world.set_parent(next, std::exchange(last, next)));
            if (depth == 0) root = next;
        }
        world.add(last, box());
        expect_as_drawn(last);
        world.destroy(root);
    }
}

TEST_F(Placing, ByAMatrixAlone) {
    const quat tilt = math::angle_axis(0.7F, {0.6F, 0.8F, 0});
    const Entity root = world.spawn(box(), LocalToWorld::from({5, 1, 2}, tilt, {-2, 2, 2}));
    const Entity child = world.spawn(box(), Position{{3, 0, 0}}, Rotation{tilt}, LocalToWorld{});
    ASSERT_TRUE(world.set_parent(child, root));
    for (int move = 0; move < 2; ++move) {
        expect_as_drawn(root);
        expect_as_drawn(child);
        world.get<LocalToWorld>(root).value[3].y += 7;
    }
    const Entity crate = world.spawn(box(), Body{.gravity = 0}, LocalToWorld::from({-20, 0, 0}, tilt, {1, 2, 3}));
    expect_as_drawn(crate);
    EXPECT_EQ(place(crate), vec3(-20, 0, 0));
}

TEST_F(Placing, AMirroredPlaneIsSolidOnItsOtherSide) {
    world.spawn(plane, Scale{{1, -1, 1}});
    EXPECT_FLOAT_EQ(Space(world).nearest({0, -2, 0}).distance, 2);
}

TEST_F(Placing, ShearIsReported) {
    const Entity root = world.spawn(Scale{{4, 1, 1}}, LocalToWorld{});
    const Entity child = world.spawn(box(), Rotation{math::angle_axis(0.6F, {0, 1, 0})}, LocalToWorld{});
    ASSERT_TRUE(world.set_parent(child, root));
    expect_doubt(child, "shear");
    EXPECT_EQ(Space(world).cast_ray({{0, 5, 0}, {0, -1, 0}}).entity, child);
    turn(child) = no_rotation;
    expect_as_drawn(child);
}

TEST_F(Placing, AnAncestorThatDrawingIgnoresIsReported) {
    const Entity root = world.spawn(Position{{4, 0, 0}});
    const Entity child = world.spawn(box(), LocalToWorld{});
    ASSERT_TRUE(world.set_parent(child, root));
    expect_doubt(child, "no LocalToWorld");
    world.add(root, LocalToWorld{});
    expect_as_drawn(child);
}

TEST_F(Placing, AFlatMatrixIsReported) {
    const Entity sprite = world.spawn(sphere(), LocalToWorld::from({3, 0, 0}, no_rotation, {1, 1, 0}));
    expect_doubt(sprite, "flat");
    EXPECT_FLOAT_EQ(Space(world).nearest(vec3(0)).distance, 2.5F);
}

TEST_F(Placing, TrianglesOfAnotherShapeAreReported) {
    const Entity ground = world.spawn(sphere(), terrain(2, hills));
    expect_doubt(ground, "CollisionMesh is ignored");
    EXPECT_TRUE(Space(world).nearest(vec3(0)));
}

TEST_F(Placing, AFieldThatAKindOfJointIgnoresIsReported) {
    const Entity bob = drop(sphere(), vec3(0));
    for (const auto& [joint, field] :
         {std::pair(Joint{.a = bob, .high = 1}, "low and high"),
          {Joint{.kind = JointKind::weld, .a = bob, .axis = {1, 0, 0}}, "axis"},
          {Joint{.kind = JointKind::distance, .a = bob, .motor_speed = 1}, "motor_speed"}}) {
        world.add(bob, joint);
        expect_doubt(bob, field);
        run(0.3F);
        EXPECT_NEAR(place(bob).y, 0, 0.01F) << "the joint still holds";
    }
    const Entity worse = drop(sphere(), vec3(9), vec3(0), {.mass = 0});
    app.tick();
    EXPECT_TRUE(support::mentions(stats().problem, {detail::concat({"entity ", worse.index}), "mass"}));
}

}  // namespace
