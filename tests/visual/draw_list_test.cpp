#include <shoal/math/random.hpp>
#include <shoal/visual.hpp>

#include <set>

#include "support/checks.hpp"
#include "visual/plain_device.hpp"

namespace {

using namespace shoal;

/// Reads a DrawList as a rendering backend would, through its public interface alone.
class DrawLists : public testing::Test {
protected:
    DrawLists() { app.add_plugin(VisualPlugin{}); }

    void update(std::span<const ImmediateInstances> immediate = {}) {
        list.update(world, {Camera::flat(100), {}, {}, {400, 400}}, 0, immediate);
    }

    /// The positions of a draw's instances, in the order of drawing.
    static std::vector<vec3> places(const DrawItem& item, const InstancedDraw& draw) {
        std::vector<vec3> found;
        for (std::uint32_t i = 0; i < draw.instances.count; ++i) {
            const auto index = plain::read<std::uint32_t>(*item.buffers.indices, draw.instances.first + i);
            found.push_back(plain::read<mat4x3>(*item.buffers.matrices, index)[3]);
        }
        return found;
    }

    App app{{.threads = 2}};
    World& world = app.world();
    plain::Device device;
    DrawList list{device};
};

TEST_F(DrawLists, AMeshWhoseVerticesHaveTwinsThatDifferOnlyInTheirNormalsGetsLods) {
    // Creases give each vertex one twin or more, and the order of the triangles decides which of them stands for the
    // rest.
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        Mesh mesh = Mesh::sphere(vec3(1), 16);
        const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
        for (std::uint32_t i = 0; i < count; ++i) mesh.vertices.emplace_back(Vertex(mesh.vertices[i])).normal *= 0.99F;
        for (std::uint32_t& index : mesh.indices) index += random.below(4) == 0 ? count : 0;
        world.singleton<Assets>().add("creased", mesh);
        world.spawn(Look{.model = "creased"}, LocalToWorld{});
        update();
        EXPECT_GE(list.items()[0].geometry->lods.size(), 3U);
    }
}

TEST_F(DrawLists, HaveADrawForEachLodAndWindingThatIsSeen) {
    const Look ball{.model = "sphere"};
    world.spawn(ball, LocalToWorld::from({1, 0, 0}, no_rotation, vec3(30)));
    world.spawn(ball, LocalToWorld::from({2, 0, 0}));
    world.spawn(ball, LocalToWorld::from({3, 0, 0}, no_rotation, {-30, 30, 30}));
    world.spawn(ball, LocalToWorld::from({9000, 0, 0}));
    update();
    ASSERT_EQ(list.items().size(), 1U);
    const DrawItem& item = list.items()[0];
    EXPECT_EQ(*item.look, ball);
    std::set<std::tuple<float, int, bool>> seen;
    for (const InstancedDraw& draw : item.visible) {
        for (const vec3 place : places(item, draw)) seen.emplace(place.x, draw.lod, draw.mirrored);
    }
    EXPECT_EQ(seen, (std::set<std::tuple<float, int, bool>>{{1, 0, false}, {2, 3, false}, {3, 0, true}}));
    EXPECT_EQ(item.geometry->lods.size(), 4U);
    EXPECT_EQ(item.shadow_casters[0].size(), 3U);
    EXPECT_TRUE(item.has_mirrored && item.back_to_front.empty() && !item.buffers.tints);
    EXPECT_GT(list.uploaded_bytes(), 0U);
}

TEST_F(DrawLists, SortTranslucentInstancesAndTakeImmediateOnes) {
    const Look glass{.blend = Blend::mix};
    const std::array matrices{LocalToWorld::from({0, 0, 5}), LocalToWorld::from({0, 0, -5})};
    const std::array<Tint, 2> tints{};
    update(std::array{ImmediateInstances{&glass, matrices, tints}});
    const DrawItem& item = list.items()[0];
    ASSERT_EQ(item.back_to_front.size(), 1U);
    EXPECT_EQ(places(item, item.back_to_front[0]), (std::vector<vec3>{{0, 0, -5}, {0, 0, 5}}));
    EXPECT_TRUE(item.shadow_casters[0].empty());
    update();
    EXPECT_TRUE(list.items().empty());
    EXPECT_CHECK(update(std::array{ImmediateInstances{&glass, matrices, {}}}), "a tint for each matrix");
}

TEST_F(DrawLists, LetGoOfAGeometryThatIsReplaced) {
    world.spawn(Look{.model = "thing"}, LocalToWorld{});
    world.singleton<Assets>().add("thing", Mesh::cube(vec3(1)));
    update();
    const std::weak_ptr geometry = list.items()[0].geometry;
    world.singleton<Assets>().remove("thing");
    update();
    EXPECT_TRUE(support::mentions(list.problems()[0], {"'thing'"}));
    update();
    EXPECT_TRUE(geometry.expired());
}

}  // namespace
