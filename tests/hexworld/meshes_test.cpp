#include <shoal/hexworld/meshes.hpp>

#include "hexworld/lands.hpp"

namespace {

using namespace lands;

class RenderersView : public testing::Test {
protected:
    HexWorld open() { return *HexWorld::open(jobs, {.grid = {{16, 12}}, .generator = flat()}); }

    JobSystem jobs;
    HexWorld world = open();
    BlockMeshes meshes{world};
    Viewpoint viewpoint = at_chunk({0, 0}, 2);
};

TEST_F(RenderersView, HasJustTheChunksInRangeOfASeeingObserver) {
    EXPECT_EQ(meshes.version(0), 0);
    EXPECT_TRUE(meshes.section(0, 1).faces.empty());
    catch_up(world, viewpoint);
    ASSERT_EQ(world.viewpoints().size(), 1);
    for (int z = -4; z <= 4; ++z) {
        for (int x = -4; x <= 4; ++x) {
            const int index = world.grid().chunk_index({x, z});
            EXPECT_EQ(world.grid().chunk_at_index(index), world.grid().wrap_chunk({x, z}));
            EXPECT_EQ(meshes.version(index) != 0, world.viewpoints()[0].observer.in_range({x, z})) << x << ", " << z;
        }
    }
    const SectionFaces top = meshes.section(world.grid().chunk_index({-1, 0}), 1);
    ASSERT_EQ(top.faces.size(), 256);
    EXPECT_EQ(top.starts[static_cast<int>(HexSide::up)], 0);
    EXPECT_EQ(top.starts[static_cast<int>(HexSide::down)], 256);
    EXPECT_EQ(top.faces[1].cell_bits, 241U | 31U << 24);
    EXPECT_EQ(top.faces[1].attribute_bits, 6U | static_cast<unsigned>(BlockKind::stone) << 7);
    EXPECT_EQ(world.stats().stalls, 0);
}

TEST_F(RenderersView, VersionsRiseWithAnEditAndAfterARelease) {
    catch_up(world, viewpoint);
    const std::uint64_t first = meshes.version(0);
    world.set({8, 40, 8}, brick);
    catch_up(world, viewpoint);
    const std::uint64_t edited = meshes.version(0);
    EXPECT_GT(edited, first);
    for (int i = 0; i < HexGrid::sections; ++i) EXPECT_EQ(meshes.section(0, i).version, i == 2 ? edited : first);

    ASSERT_TRUE(world.save());
    world.catch_up({});
    EXPECT_EQ(meshes.version(0), 0);
    catch_up(world, viewpoint);
    EXPECT_GT(meshes.section(0, 0).version, edited);
}

TEST_F(RenderersView, ACutAwayShowsItsChunksInOneLap) {
    EXPECT_TRUE(meshes.shows({15, 0}));
    world.set_view({.cut_away = true, .cut_corner = {-3, 30, 2}, .cut_size = {5, 6, 4}});
    EXPECT_TRUE(world.view().cut_away);
    EXPECT_TRUE(meshes.shows({-1, 0}) && meshes.shows({0, 0}));
    EXPECT_FALSE(meshes.shows({15, 0}) || meshes.shows({0, 1}));
}

TEST_F(RenderersView, FollowsAMovedWorldAndRefusesAClosedOne) {
    HexWorld moved = std::exchange(world, open());
    EXPECT_TRUE(meshes.is_of(moved));
    EXPECT_FALSE(meshes.is_of(world));
    EXPECT_CHECK(meshes.version(192), "none has the index 192");
    EXPECT_CHECK(meshes.section(0, 16), "and not 16");
    moved = open();
    EXPECT_FALSE(meshes.is_of(moved));
    EXPECT_CHECK(meshes.version(0), "has been closed");
}

}  // namespace
