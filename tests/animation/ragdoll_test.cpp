#include <filesystem>

#include "animation/stage.hpp"

namespace {

using namespace stage;

class Ragdolls : public testing::Test, protected Stage {
protected:
    Ragdolls() { world.spawn(Collider{.shape = Shape::plane}); }
    ~Ragdolls() override { EXPECT_EQ(world.singleton<PhysicsStats>().problem, ""); }

    /// The box round an entity's skin, in the world.
    Bounds skin_of(Entity entity) const {
        Bounds box;
        for (const Vertex& vertex : model(world.get<const Look>(entity).model).pose(*pose_of(world, entity)).vertices)
            box.include(world.get<const LocalToWorld>(entity).value * vec4(vertex.position, 1));
        return box;
    }

    const RagdollPlan plan = *plan_ragdoll(model("hero"));
};

TEST_F(Ragdolls, ThePlanFitsTheLimbs) {
    ASSERT_EQ(plan.parts.size(), 13U);
    float mass = 0;
    for (const RagdollPlan::Part& part : plan.parts) mass += part.mass;
    EXPECT_NEAR(mass, 70, 0.01F);
    const auto shin =
        std::ranges::find(plan.parts, *model("hero").skeleton.find_bone("left shin"), &RagdollPlan::Part::bone);
    ASSERT_NE(shin, plan.parts.end());
    EXPECT_NEAR(shin->collider.radius, 0.06F, 0.015F);
    EXPECT_CLOSE(shin->to_bone[1], vec3(0, -1, 0), 0.1F);
    EXPECT_EQ(model("hero").skeleton.bones[plan.parts[shin->parent].bone].name, "left thigh");
    EXPECT_EQ(plan_ragdoll(model("hero"), {.max_parts = 3})->parts.size(), 3U);
    EXPECT_ERROR(plan_ragdoll(model("cube")), "bones");
    EXPECT_ERROR(plan_ragdoll(model("hero"), {.mass = NAN}), "mass");
}

TEST_F(Ragdolls, TheCollidersThatFollowOneDoNotPushIt) {
    const Entity faller = spawn("hero");
    const Entity hit_box = world.spawn(Collider{}, Position{});
    world.add(faller, Linked{{hit_box}});
    ASSERT_TRUE(make_ragdoll(world, faller, plan));
    EXPECT_EQ(world.get<const Collider>(hit_box).mask & RagdollOptions().layers, 0U);
    EXPECT_NE(world.get<const Collider>(hit_box).mask & 1, 0U);
    world.get<Ragdoll>(faller).position.x = NAN;
    EXPECT_ERROR(world.get<const Ragdoll>(faller).shoal_validate(), "finite");
}

TEST_F(Ragdolls, OneTakesOverWithThePoseAndTheSpeedOfTheAnimation) {
    const Animator running{.layers = {playing("Run")}, .root_motion = {.bone = "hips"}};
    const Entity faller = spawn("walker", running, Scale{vec3(1.5F)});
    const Entity twin = spawn("walker", running, Scale{vec3(1.5F)});
    tick(10);
    ASSERT_TRUE(make_ragdoll(world, faller, *plan_ragdoll(walker()), {0, 2, 0}));
    EXPECT_LT(plain::largest_gap(pose_of(world, faller)->bones, pose_of(world, twin)->bones), 1e-4F);
    const vec3 before = bone(twin, "left foot")[3];
    tick();
    ASSERT_GT(glm::distance(bone(twin, "left foot")[3], before), 0.05F);
    for (const char* name : {"hips", "head", "left foot", "right foot", "right hand"})
        EXPECT_CLOSE(bone(faller, name)[3], bone(twin, name)[3] + vec3(0, 2 * Time().dt, 0), 0.02F);
}

TEST_F(Ragdolls, OneFallsInOnePieceLiesOnTheGroundAndCarriesWhatItHolds) {
    const Entity member = spawn("hero", Playback{.clip = 2, .time = 0.2F}, Velocity{{3, 0, 1}});
    const Entity sword = world.spawn();
    attach(world, sword, member, {"right hand"}).require();
    ASSERT_TRUE(make_ragdoll(world, member, plan));
    for (int ticks = 0; ticks < 400; ++ticks) {
        tick();
        ASSERT_NEAR(glm::distance(bone(member, "left thigh")[3], bone(member, "left shin")[3]), 0.42F, 0.03F);
        EXPECT_CLOSE(position(sword), bone(member, "right hand")[3], 1e-3F);
    }
    const Bounds skin = skin_of(member);
    EXPECT_TRUE(skin.low.y > -0.12F && skin.high.y < 0.7F && skin.center().x > 1) << skin.low.y << " " << skin.high.y;
    EXPECT_TRUE(world.get<const Body>(world.get<const Ragdoll>(member).parts[0].body).asleep());

    // With its bodies gone it keeps its pose, and may be moved.
    const SkeletonPose lying = *pose_of(world, member);
    world.destroy(world.query<With<Body>>());
    world.get<Position>(member).value.y -= 1;
    tick();
    EXPECT_EQ(pose_of(world, member)->bones, lying.bones);
    EXPECT_NEAR(skin_of(member).low.y, skin.low.y - 1, 1e-4F);
}

TEST_F(Ragdolls, TheBodiesGoWithTheComponentOrTheEntityAndAreCopiedWithIt) {
    const auto bodies = [&] { return world.query<With<Body>>().count(); };
    const Entity hero = spawn("hero");
    ASSERT_TRUE(make_ragdoll(world, hero, plan));
    EXPECT_ERROR(make_ragdoll(world, hero, plan), "already");
    world.add(hero, Ragdoll(world.get<const Ragdoll>(hero)));
    const Entity copy = world.instantiate(hero);
    EXPECT_EQ(bodies(), 26U);
    world.remove<Ragdoll>(hero);
    EXPECT_EQ(bodies(), 13U);
    EXPECT_TRUE(world.get<const Linked>(hero).members.empty());
    world.destroy(copy);
    EXPECT_ERROR(make_ragdoll(world, spawn("hero", CharacterController{}), plan), "CharacterController");
    EXPECT_ERROR(make_ragdoll(world, spawn("cube"), plan), "not of this model");
    EXPECT_EQ(bodies(), 0U);
}

TEST_F(Ragdolls, ThePublicSkeletonsFallToo) {
    if (!std::filesystem::is_directory(PUBLIC_MODELS)) GTEST_SKIP() << "there is no folder " PUBLIC_MODELS;
    for (const std::string name : {"Fox", "RiggedFigure"}) {
        world.singleton<Assets>().add(name,
                                      *load_model(detail::concat({PUBLIC_MODELS "/", name, "/glTF/", name, ".gltf"})));
        const Entity faller = spawn(name, Playback{.time = 0.5F}, Scale{vec3(1.5F / model(name).mesh.bounds().size())});
        world.get<Position>(faller).value.y = 0.5F;
        ASSERT_TRUE(make_ragdoll(world, faller, *plan_ragdoll(model(name)), {2, 0, 0}));
        tick(240);
        const Bounds skin = skin_of(faller);
        EXPECT_TRUE(skin.low.y > -0.2F && skin.high.y < 0.8F && skin.size() < 2)
            << name << " " << skin.low.y << " " << skin.high.y;
    }
}

}  // namespace
