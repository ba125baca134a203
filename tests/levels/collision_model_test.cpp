#include <shoal/ecs/snapshot.hpp>
#include <shoal/navigation.hpp>
#include <shoal/physics.hpp>
#include <shoal/scene.hpp>
#include <shoal/simd.hpp>
#include <shoal/visual.hpp>

#include "support/checks.hpp"
#include "support/gltf_level.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace shoal;
using support::GltfLevel;

/// A floor, and a crate that lies in a group and falls on it.
constexpr const char* yard_nodes = R"(
    {"name": "Floor", "mesh": 1, "extras": {"Collider": {"shape": "mesh"}}},
    {"name": "Props", "translation": [0, 1, 0], "children": [2]},
    {"name": "Crate", "mesh": 0, "translation": [2, 0, 0], "extras": {"Collider.shape": "hull", "Body.mass": 3}})";

/// A game with physics that has placed a level.
struct Yard {
    explicit Yard(const GltfLevel& level = {yard_nodes}, int threads = 1, SimdTarget simd = {})
        : app({.threads = threads}) {
        world.set_singleton(simd);
        app.add_plugin(PhysicsPlugin{}).add_plugin(VisualPlugin{});
        replace_models(level);
        top = *place_prefab(app, "yard.glb");
    }

    void replace_models(const GltfLevel& level) {
        add_level(app, "yard.glb", *parse_level(level.text(), "yard")).require();
    }

    std::uint64_t run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) app.tick();
        return world.state_hash();
    }

    Entity crate() { return *find_node(world, top, "Crate"); }
    float crate_height() { return world.get<const Position>(crate()).value.y; }
    bool sleeps() { return world.get<const Body>(crate()).asleep(); }
    float ground() const { return Space(world).cast_ray({{-5, 9, 1}, {0, -1, 0}}).point.y; }

    App app;
    World& world = app.world();
    Entity top;
};

TEST(CollisionModels, AreTheMeshesOfALevelsNodes) {
    Yard yard;
    EXPECT_EQ(yard.world.get<CollisionModel>(yard.crate()).name, "yard.glb#Box");
    EXPECT_TRUE(check_physics(yard.world));
    yard.run(120);
    EXPECT_EQ(yard.world.singleton<PhysicsStats>().problem, "");
    EXPECT_NEAR(yard.crate_height(), 0.5, 0.01);
    EXPECT_TRUE(yard.sleeps());

    DebugDraw lines;
    lines.enabled = true;
    draw_colliders(yard.world, lines);
    std::vector<DebugDraw::Line> drawn;
    lines.take(drawn);
    EXPECT_GE(drawn.size(), 6U + 12U);
    yard.world.destroy(yard.top);
    EXPECT_EQ(yard.world.entity_count(), 0U);
}

TEST(CollisionModels, LeaveTheirTrianglesOutOfTheStateSoThatAnOldSaveMeetsAPatchedLevel) {
    Yard old;
    Yard patched({.nodes = yard_nodes, .floor_height = -2});
    EXPECT_EQ(old.world.state_hash(), patched.world.state_hash());
    old.run(120);
    patched.run(30);
    const std::string saved = *save_to_memory(old.world);
    const SaveFile file = *SaveFile::parse(saved, "old.save");
    ASSERT_TRUE(file.load_into(patched.world));
    EXPECT_TRUE(patched.sleeps());
    EXPECT_NEAR(patched.ground(), -2, 1e-4);
    patched.run(180);
    EXPECT_NEAR(patched.crate_height(), -1.5, 0.01);

    Yard same;
    ASSERT_TRUE(file.load_into(same.world));
    EXPECT_EQ(same.run(1), old.run(1));
    EXPECT_TRUE(same.sleeps());
}

TEST(CollisionModels, FollowAModelThatIsReplacedWithCachesWarmOrCold) {
    std::vector<std::uint64_t> hashes;
    for (const bool is_cold : {false, true}) {
        Yard yard;
        yard.run(120);
        yard.replace_models({yard_nodes});
        yard.run(1);
        EXPECT_TRUE(yard.sleeps()) << "the same triangles wake nobody";
        yard.replace_models({.nodes = yard_nodes, .floor_height = -1});
        if (is_cold) yard.world.drop_caches();
        EXPECT_NEAR(yard.ground(), -1, 1e-4);
        yard.run(180);
        EXPECT_NEAR(yard.crate_height(), -0.5, 0.01);
        yard.world.singleton<Assets>().add("yard.glb#Box", Mesh::capsule(vec3(1), 8));
        if (is_cold) yard.world.drop_caches();
        hashes.push_back(yard.run(25));
        EXPECT_GT(yard.crate_height(), -0.3);
    }
    EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(CollisionModels, GiveTheSameBitsOnAnyThreadsAndSimdAndAfterASnapshot) {
    const GltfLevel level{std::string(yard_nodes) +
                          R"(, {"mesh": 0, "translation": [-1.7, 3, 0.2], "rotation": [0.1, 0, 0.1, 0.99],
        "extras": {"Collider.shape": "hull", "Body": 1}, )" +
                          GltfLevel::instanced + "}"};
    Yard plain(level);
    Snapshot start;
    ASSERT_TRUE(start.capture(plain.world));
    const std::uint64_t hash = plain.run(90);
    EXPECT_EQ(plain.world.singleton<PhysicsStats>().bodies, 4U);
    start.restore(plain.world);
    EXPECT_EQ(plain.run(90), hash);
    int threads = 1;
    for (const SimdTarget target : SimdTarget::available()) EXPECT_EQ(Yard(level, ++threads, target).run(90), hash);
}

TEST(CollisionModels, MayBeSearchedBySystemsAndSets) {
    Yard yard;
    float depth = 0;
    yard.app.add_system("probe",
                        [&](const Space& space) { depth = space.cast_ray({{-5, 9, 1}, {0, -1, 0}}).distance; });
    std::size_t touches = 0;
    add_collisions<Body, CollisionModel>(yard.app, "touch");
    yard.app.add_system("count", [&](EventReader<Collision>& events) { touches += events.read().size(); });
    yard.replace_models({.nodes = yard_nodes, .floor_height = 0.75F});
    yard.run(1);
    EXPECT_NEAR(depth, 8.25, 1e-4);
    EXPECT_GT(touches, 0U);
}

TEST(CollisionModels, ThatAreMissingAreNamedUntilTheyCome) {
    const support::Warnings warnings;
    Yard yard;
    yard.world.singleton<Assets>().remove("yard.glb#Floor");
    yard.run(2);
    EXPECT_TRUE(support::mentions(support::Warnings::take(), {"physics leaves out", "unknown model 'yard.glb#Floor'"}));
    EXPECT_ERROR(check_physics(yard.world), "CollisionModel", "unknown model");
    EXPECT_TRUE(SaveFile::parse(*save_to_memory(yard.world), "a.save")->load_into(yard.world));
    yard.replace_models({yard_nodes});
    yard.run(1);
    EXPECT_EQ(yard.world.singleton<PhysicsStats>().problem, "");

    yard.world.add(yard.crate(), Collider{.shape = Shape::box});
    EXPECT_ERROR(check_physics(yard.world), "its CollisionModel is ignored");
    World bare;
    bare.spawn(Collider{.shape = Shape::mesh}, CollisionModel{"cube"});
    EXPECT_ERROR(check_physics(bare), "add the VisualPlugin");
}

TEST(CollisionModels, InScenesNameFilesAndAreChecked) {
    const support::TempFolder folder;
    folder.write("rock.gltf", GltfLevel{R"({"mesh": 0, "translation": [0, 1, 0]}, {"mesh": 1})"}.text());
    folder.write("bad.gltf", GltfLevel{R"({"name": "Empty", "extras": {"Collider.shape": "mesh"}})"}.text());
    App app({.threads = 1});
    app.add_plugin(VisualPlugin{});
    const auto add = [&](const std::string& entity) {
        return Scene::parse("entities.a = { " + entity + " }", folder.path("a.toml"))->add_to(app);
    };
    EXPECT_ERROR(add("Collider.shape = 'hull', CollisionModel = 'cueb'"), "a.toml:1:", "did you mean 'cube'");
    EXPECT_ERROR(add("Collider.shape = 'hull', CollisionModel = 'rock.gltf#Floor'"),
                 "a.toml:1:", "'rock.gltf#Floor' has no hull");
    folder.write("flat.gltf", GltfLevel{R"({"name": "Rug", "mesh": 1, "extras": {"Collider.shape": "hull"}})"}.text());
    EXPECT_ERROR(add("prefab = 'flat.gltf'"), "nodes[0] 'Rug'", "Collider", "has no hull");
    EXPECT_ERROR(add("prefab = 'bad.gltf'"), "nodes[0] 'Empty'", "needs a CollisionMesh or a CollisionModel");
    ASSERT_TRUE(add("Collider.shape = 'mesh', CollisionModel = 'rock.gltf'"));
    EXPECT_NEAR(Space(app.world()).cast_ray({{0.1F, 9, 0.2F}, {0, -1, 0}}).point.y, 1.5, 1e-4);
}

TEST(CollisionModels, AreComparedByRollbackPeers) {
    const auto digest = [](Yard& yard) {
        std::string all;
        for (const AssetDigest& each : yard.app.run_hooks().assets())
            all += each.name + "=" + std::to_string(each.hash) + ";";
        return all;
    };
    Yard server;
    Yard client;
    Yard patched({.nodes = yard_nodes, .floor_height = 0.001F});
    server.world.destroy(server.crate());
    server.world.singleton<Assets>().add("scenery", Mesh::cone(vec3(1)));
    EXPECT_TRUE(digest(server).starts_with("the collision of yard.glb="));
    EXPECT_EQ(digest(server), digest(client));
    EXPECT_NE(digest(server), digest(patched));

    for (Yard* const yard : {&server, &client}) yard->world.spawn(Prefab{}, CollisionModel{"scenery"});
    EXPECT_NE(digest(server), digest(client));
    client.world.singleton<Assets>().add("scenery", Mesh::cone(vec3(0.5F)));
    EXPECT_EQ(digest(server), digest(client));
}

TEST(CollisionModels, AreBakedIntoANavigationMesh) {
    Yard yard({.nodes = yard_nodes, .floor_height = 0.4F});
    set_nav_mesh(yard.world, *bake_nav_mesh(yard.world));
    const vec3 under_crate = NavSpace(yard.world).nearest({2, 0.4F, 0}).value_or(vec3(INFINITY));
    EXPECT_LT(glm::distance(under_crate, vec3(2, 0.4F, 0)), 0.25);
}

TEST(LevelBodies, StartWhereTheirInstanceIsAndStayThroughAReloadUnlessTheyAreMoved) {
    const support::TempFolder folder;
    std::string nodes = yard_nodes;
    folder.write("yard.gltf", GltfLevel{nodes}.text());
    folder.write(
        "a.toml",
        "[spawners.yards]\ncount = 2\nprefab = 'yard.gltf'\nScale = 2\nbetween.Position = [{ x = 100 }, { x = 900 }]");
    App app({.threads = 1});
    World& world = app.world();
    app.add_plugin(VisualPlugin{}).add_plugin(PhysicsPlugin{});
    const Scene scene = *Scene::read(folder.path("a.toml"));
    scene.add_to(app).require();
    auto& watcher = app.observe<SceneWatcher>(scene, [](const Result<std::string>& outcome) { EXPECT_TRUE(outcome); });
    const std::vector<Entity> tops = world.query<With<PrefabNode>, Without<Parent>>().entities();
    ASSERT_EQ(tops.size(), 2U);
    const auto expect_crates_at = [&](vec3 offset) {
        for (int tick = 0; tick < 150; ++tick) app.tick();
        for (const Entity top : tops) {
            const Entity crate = *find_node(world, top, "Crate");
            EXPECT_LT(glm::distance(world.get<Position>(crate).value, world.get<Position>(top).value + offset), 0.15);
            EXPECT_EQ(world.get<Linked>(*find_node(world, top, "Props")).members.size(), 1U);
        }
        EXPECT_EQ(world.singleton<PhysicsStats>().problem, "");
    };
    expect_crates_at({4, 1, 0});

    world.query<Position, With<Body>>().each([](Position& position) { position.value.z += 3; });
    folder.write("yard.gltf", GltfLevel{.nodes = nodes, .floor_height = -1}.text());
    watcher.look();
    expect_crates_at({4, -1, 3});
    folder.write("yard.gltf", GltfLevel{nodes.replace(nodes.find("[2, 0, 0]"), 9, "[5, 0, 0]")}.text());
    watcher.look();
    expect_crates_at({10, 1, 0});
}

}  // namespace
