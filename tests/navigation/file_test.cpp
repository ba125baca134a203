#include <shoal/core/input_file.hpp>

#include "navigation/harness.hpp"
#include "navigation/loaders.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace levels;

/// A yard of 12 m with a ramp up to a balcony.
const std::string frozen_mesh = SAMPLES "v1.navmesh";

std::string frozen_contents() { return container::read(frozen_mesh, &container::nav_mesh_format, 1 << 20)->contents; }

TEST(MeshFile, AStoredMeshComesBackWithItsDigest) {
    const support::TempFolder folder;
    Game game;
    const Keep keep(game.world);
    const NavMesh& baked = game.world.singleton<NavMesh>();
    ASSERT_TRUE(baked.write(folder.path("keep.navmesh")));
    const NavMesh loaded = *NavMesh::read(folder.path("keep.navmesh"));
    EXPECT_EQ(loaded.digest(), baked.digest());
    EXPECT_EQ(loaded.polygon_count(), baked.polygon_count());
    EXPECT_NE(bake_nav_mesh(game.world, {.agent_radius = 0.6F})->digest(), baked.digest());
    EXPECT_ERROR(NavMesh().write(folder.path("empty.navmesh")), "empty.navmesh", "is empty");
}

TEST(MeshFile, TheFrozenSampleOpens) {
    Game game;
    set_nav_mesh(game.world, *NavMesh::read(frozen_mesh));
    EXPECT_EQ(game.world.singleton<NavMesh>().digest(), 0x4437fab07bf66da4U);
    const NavPath path = NavSpace(game.world).find_path({-4, 0, 0}, {-4, 2.5F, 0});
    EXPECT_FALSE(path.partial);
    EXPECT_NEAR(path.length(), 13.79F, 0.01F);
}

TEST(MeshFile, BytesAreParsedAsTheirFileIsRead) {
    const std::string bytes = *read_file(frozen_mesh, 1 << 20);
    EXPECT_EQ(NavMesh::parse(bytes, "built in")->digest(), NavMesh::read(frozen_mesh)->digest());
    EXPECT_ERROR(NavMesh::parse(bytes.substr(0, 200), "built in"), "cannot read 'built in': ");
    EXPECT_ERROR(NavMesh::parse(*container::pack(container::nav_mesh_format, "x"), "built in"), "'built in'");
}

TEST(MeshFile, AFileThatBreaksARuleIsRefusedWithItsNameAndTheCause) {
    using detail::nav::Outline;
    const support::TempFolder folder;
    const std::string path = folder.path("bad.navmesh");
    const auto read_contents = [&](std::string_view contents) {
        container::write(path, container::nav_mesh_format, contents).require();
        return NavMesh::read(path);
    };
    const auto read_changed = [&](void (*change)(Outline&)) {
        Outline outline = detail::nav::decode(frozen_contents());
        change(outline);
        return read_contents(encode(outline));
    };
    EXPECT_ERROR(read_changed([](Outline& o) { o.faces.clear(); }), "bad.navmesh", "no polygon");
    EXPECT_ERROR(read_changed([](Outline& o) { std::ranges::reverse(o.faces[3].vertices); }),
                 "polygon 3 is not convex");
    EXPECT_ERROR(read_changed([](Outline& o) { o.faces[3].vertices.clear(); }), "polygon 3 is not convex");
    EXPECT_ERROR(read_changed([](Outline& o) { o.faces[3].vertices.resize(33); }), "limit of 32");
    EXPECT_ERROR(read_changed([](Outline& o) { o.faces[3].vertices[0] = 1 << 20; }), "index is out of range");
    EXPECT_ERROR(read_changed([](Outline& o) { o.faces[3].height = NAN; }), "polygon 3 has a height");
    EXPECT_ERROR(read_changed([](Outline& o) { std::swap(o.faces[0], o.faces[40]); }), "out of order");
    EXPECT_ERROR(read_changed([](Outline& o) { o.faces.resize(2000, o.faces.back()); }), "one too many");
    EXPECT_ERROR(read_changed([](Outline& o) { o.vertices[5].height = INFINITY; }), "not within 8000 m");
    EXPECT_ERROR(read_changed([](Outline& o) { o.square /= 3; }), "leaves its square");
    EXPECT_ERROR(read_changed([](Outline& o) { o.square = 0; }), "a size is out of range");
    EXPECT_ERROR(read_changed([](Outline& o) { o.vertices.push_back({ivec2(1 << 23), 0}); }), "squares", "limit");
    EXPECT_ERROR(read_contents(frozen_contents() + "x"), "longer than its contents");
    EXPECT_ERROR(read_contents(frozen_contents().substr(0, 500)), "malformed");
    container::write(path, container::model_format, "").require();
    EXPECT_ERROR(NavMesh::read(path), "it is a baked model, not a navigation mesh");
}

TEST(MeshFile, ChangedBytesAreRefusedOrGiveAMeshThatCanBeUsed) {
    const std::string contents = frozen_contents();
    EXPECT_TRUE(loaders::navmesh(*read_file(frozen_mesh, 1 << 20)));
    Random random(7);
    int taken = 0;
    constexpr int rounds = support::sanitized ? 100 : 1500;
    for (int round = 0; round < rounds; ++round) {
        std::string changed = contents;
        const auto span = static_cast<std::uint32_t>(round % 4 == 0 ? 30 : contents.size());
        changed[random.below(span)] = static_cast<char>(random.bits());
        taken += loaders::navmesh(changed) ? 1 : 0;
    }
    EXPECT_GT(taken, rounds / 10);
    EXPECT_LT(taken, rounds * 9 / 10);
}

}  // namespace
