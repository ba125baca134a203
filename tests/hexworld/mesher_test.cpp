#include <numeric>

#include "hexworld/lands.hpp"
#include "hexworld/plain_mesher.hpp"
#include "hexworld/state.hpp"

namespace {

using namespace lands;
using namespace detail::hex;

std::vector<BlockFace> plain_faces(const ChunkNeighborhood& around, const BlockKinds& kinds) {
    std::vector<BlockFace> faces;
    plain::mesh(around, kinds, faces);
    std::ranges::sort(faces);
    return faces;
}

/// A chunk with uniform sections, noise of any density, and columns.
Sections random_chunk(Random& random, const BlockKinds& kinds) {
    const auto any_block = [&] {
        const BlockKind kind = kinds.all()[random.below(static_cast<std::uint32_t>(kinds.all().size()))];
        return Block{static_cast<std::uint32_t>(random.bits())}.with_kind(random.below(3) == 0 ? BlockKind::air : kind);
    };
    Sections sections;
    for (Section& section : sections) {
        section = Section(any_block());
        const Block few[] = {any_block(), any_block(), any_block(), any_block()};
        const std::uint32_t longest = 1 + random.below(20);
        for (std::uint32_t left = random.below(2) * (1U << random.below(11)); left > 0; --left) {
            const int first = static_cast<int>(random.below(Section::volume));
            const int length = std::min(1 + static_cast<int>(random.below(longest)), Section::volume - first);
            section.fill(first, length, few[random.below(4)]);
        }
    }
    return sections;
}

TEST(Mesher, CoversExactlyThePlainMeshersFacesOnEveryTarget) {
    BlockKinds kinds;
    for (int i = 0; i < 40; ++i)
        ASSERT_TRUE(kinds.add({.name = std::to_string(i), .color = vec4(static_cast<float>(i % 3) / 2)}));
    for (int seed = 0; seed < (support::sanitized ? 2 : 16); ++seed) {
        Random random(seed);
        std::array<Sections, 9> chunks;
        ChunkNeighborhood around{ivec2{random.below(256), 255 - seed}};
        for (int i = 0; i < 9; ++i) around.chunks[i] = &(chunks[i] = random_chunk(random, kinds));
        const std::vector<BlockFace> expected = plain_faces(around, kinds);
        ASSERT_GT(expected.size(), 1000);

        for (const SimdTarget simd : SimdTarget::available()) {
            ChunkMesh mesh;
            const auto some = static_cast<SectionSet>(random.bits());
            mesh_sections(around, some, kinds, {}, simd, mesh);
            mesh_sections(around, static_cast<SectionSet>(~some), kinds, {}, simd, mesh);
            ASSERT_TRUE(plain::unmerged(mesh) == expected) << "seed " << seed << ", " << simd.name();
            for (const SectionMesh& section : mesh) {
                ASSERT_EQ(section.starts.back(), section.faces.size());
                for (int i = 0; const BlockFace face : section.faces) {
                    const int group = face.side() + (kinds.opaque().has(face.kind()) ? 0 : 8);
                    ASSERT_TRUE(i >= section.starts[group] && i < section.starts[group + 1]);
                    ++i;
                }
            }
        }
    }
}

class Meshes : public testing::Test {
protected:
    const ResidentChunk& chunk(ivec2 place) const { return state().cache.fetch(state().store->chunk_index(place)); }
    const State& state() const { return State::of(world); }

    std::vector<std::uint64_t> versions() const {
        std::vector<std::uint64_t> all;
        for (int i = 0; i < 9; ++i) std::ranges::copy(chunk({i % 3, i / 3}).section_versions, std::back_inserter(all));
        return all;
    }

    void expect_current() const {
        for (int i = 0; i < 9; ++i) {
            ChunkNeighborhood around{{i % 3, i / 3}};
            for (int k = 0; k < 9; ++k) around.chunks[k] = &chunk(around.place + ivec2(k % 3, k / 3) - 1).sections;
            EXPECT_TRUE(plain::unmerged(chunk(around.place).mesh) == plain_faces(around, world.kinds())) << i;
        }
    }

    JobSystem jobs;
    HexWorld world = *HexWorld::open(jobs, {.grid = {{3, 3}}, .generator = flat()});
    Viewpoint viewpoint = at_chunk({1, 1}, 1);
};

TEST_F(Meshes, FlatLandHasOnlyItsTopAndAPillarHasSixSides) {
    for (int y = 34; y < 44; ++y) world.set({0, y, 0}, brick);
    catch_up(world, viewpoint);
    EXPECT_EQ(chunk({2, 2}).mesh[1].faces.size(), 256);
    EXPECT_EQ(chunk({2, 2}).mesh[0].faces.size(), 0);
    EXPECT_EQ(chunk({0, 0}).mesh[2].faces.size(), 8);
}

TEST_F(Meshes, AnEditRemeshesOnlyTheSectionsThatItTouchesInOneCall) {
    catch_up(world, viewpoint);
    const auto remeshed_by = [&](ivec3 cell, Block block) {
        const std::vector<std::uint64_t> before = versions();
        world.set(cell, block);
        world.stream({&viewpoint, 1});
        const std::vector<std::uint64_t> after = versions();
        return std::inner_product(before.begin(), before.end(), after.begin(), 0, std::plus(), std::not_equal_to());
    };
    EXPECT_EQ(remeshed_by({20, 24, 20}, air), 1);
    EXPECT_EQ(remeshed_by({20, 24, 20}, air.with_celsius(3)), 0);
    EXPECT_EQ(remeshed_by({20, 31, 20}, air), 2);
    EXPECT_EQ(remeshed_by({16, 24, 20}, air), 2);
    EXPECT_EQ(remeshed_by({0, 31, 0}, air), 8);
    expect_current();
}

TEST_F(Meshes, FollowTheFairies) {
    Fairies fairies;
    for (const ivec3 cell : {ivec3(0, 34, 0), {16, 32, 15}, {15, 33, 16}, {31, 49, 47}})
        world.set(cell, world.kinds().block(BlockKind::water));
    Nature nature = Nature::still();
    nature.fall_every = nature.spread_every = nature.condense_every = 1;
    const Viewpoint everywhere = at_chunk({1, 1}, 2);
    for (int round = 0; round < 3; ++round) {
        catch_up(world, viewpoint);
        for (int step = 0; step <= round; ++step) fairies.step(world, {&everywhere, 1}, nature);
    }
    catch_up(world, viewpoint);
    expect_current();
}

TEST_F(Meshes, ACutAwayIsOpenAtItsSidesAndAnOverlayFollowsItsField) {
    // The cut-away crosses the seam, and goes through the top two layers of the ground.
    BlockView view{.cut_away = true, .cut_corner = {-3, 30, -2}, .cut_size = {5, 6, 4}};
    const auto count = [&](auto is_counted) {
        world.set_view(view);
        catch_up(world, viewpoint);
        int faces = 0;
        for (int i = 0; i < 9; ++i) {
            for (const SectionMesh& section : chunk({i % 3, i / 3}).mesh) {
                for (const BlockFace face : section.faces) faces += is_counted(face) ? face.length() : 0;
            }
        }
        return faces;
    };
    EXPECT_EQ(count([](BlockFace face) { return face.side() >= 6; }), 2 * 20);
    EXPECT_EQ(count([](BlockFace face) { return face.side() < 6; }), 2 * (4 * 5 + 4 * 4 - 2));

    view.overlay = BlockOverlay::temperature;
    view.high = 30;
    EXPECT_EQ(count([](BlockFace face) { return face.kind() == BlockKind::air && face.cell().z == 1; }), 2 * 5 * 4);
    EXPECT_EQ(count([](BlockFace face) { return face.overlay_value() != 128; }), 0);
    world.set({0, 31, 0}, stone.with_celsius(80));
    EXPECT_EQ(count([](BlockFace face) { return face.overlay_value() == 255; }), 1);

    view.overlay = BlockOverlay::pressure;
    world.set({0, 32, 0}, Block::of(BlockKind::water).with_amount(255).with_pressure(15));
    EXPECT_EQ(count([](BlockFace face) { return face.overlay_value() != (face.kind() == BlockKind::water ? 128 : 0); }),
              0);
    EXPECT_EQ(count([](BlockFace face) { return face.kind() == BlockKind::air; }), 0);
}

TEST_F(Meshes, FollowEditsAndRestoresThatOvertakeTheirJobs) {
    Random random(4);
    HexWorld::Moment earlier;
    for (int round = 0; round < 300; ++round) {
        // The edits lie on the borders of chunks and sections.
        for (std::uint32_t i = random.below(8); i > 0; --i) {
            const ivec3 cell =
                ivec3{16 * random.below(3), 32, 16 * random.below(3)} + ivec3(random.in_box(vec3(-3), vec3(3)));
            world.set(cell, std::array{air, brick, Block::of(BlockKind::water)}[random.below(3)]);
        }
        if (round % 70 == 20) earlier = world.mark();
        if (round % 70 == 50) world.restore(earlier);
        world.stream({&viewpoint, 1});
    }
    catch_up(world, viewpoint);
    expect_current();
}

}  // namespace
