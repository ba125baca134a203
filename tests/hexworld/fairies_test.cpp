#include <shoal/transform.hpp>

#include "hexworld/plain_fairies.hpp"
#include "hexworld/terrarium.hpp"

namespace {

using namespace lands;

/// A digest of all that a rule can see: the block, its neighbours and its cell.
std::uint32_t gist_of(Block own, FunctionRef<Block(HexSide)> neighbor, ivec3 cell) {
    Hasher hasher;
    for (const HexSide side : HexGrid::sides) hasher.add(neighbor(side).bits);
    return static_cast<std::uint32_t>(hasher.add(own.bits).add(cell.x).add(cell.y).add(cell.z).value());
}

std::uint32_t gist_of(const Visit& visit) {
    return gist_of(visit.block(), [&](HexSide side) { return visit.neighbor(side); }, visit.cell());
}

std::uint32_t gist_of(const plain::Land& land, ivec3 cell) {
    return gist_of(land[cell], [&](HexSide side) { return land.seen(cell, side); }, cell);
}

Gift wild_gift(std::uint32_t gist, HexSide side) {
    const std::uint64_t dice = mix_bits(gist + static_cast<unsigned>(side));
    return {static_cast<int>(dice % 400) - 200, static_cast<int>((dice >> 20) % 500) - 300, dice >> 61 == 0};
}

/// The reference for a fairy that gives: one pass, worked out pair by pair.
void give_plainly(plain::Land& land, KindSet visits, HexSide side) {
    const plain::Land old = land;
    std::vector<ivec3> givers;
    const auto offer = [&](ivec3 cell) -> Gift {
        const Block to = old.seen(cell, side);
        if (!visits.has(old.seen(cell).kind()) || to.kind() == BlockKind::bedrock) return {};
        const Gift wish = wild_gift(gist_of(old, cell), side);
        if (wish.swap) return {.swap = true};
        const int room = to.amount() == 0 || to.constituent() == old[cell].constituent() ? 255 - to.amount() : 0;
        return {std::max(std::min({wish.amount, old[cell].amount(), room}), 0),
                std::max(std::min({wish.heat, plain::heat_of(old[cell]), 255 - plain::heat_of(to)}), 0)};
    };
    old.each([&](ivec3 from) {
        const Gift gift = offer(from);
        if (!gift.swap && gift.amount + gift.heat == 0) return;
        const ivec3 to = old.beside(from, side);
        const Gift next = offer(to);
        if (next.swap) return;
        if (gift.swap && next.amount + next.heat == 0) std::swap(land[from], land[to]);
        // Bit by bit, since a field may be out of range until its block has both given and taken.
        const unsigned moved = static_cast<unsigned>(gift.amount) << 24 | gift.heat << 16;
        land[from].bits -= moved;
        land[to].bits += moved;
        if (gift.amount > 0) land[to] = land[to].with_constituent(old[from].constituent());
        if (gift.amount > 0) givers.push_back(from);
    });
    const BlockKinds kinds;
    for (const ivec3 cell : givers) {
        if (land[cell].amount() == 0)
            land[cell] = land[cell].with_constituent(kinds.block(land[cell].kind()).constituent());
    }
}

TEST(Fairies, RulesAndGiftsEqualThePlainReferenceAndGiftsLoseNothing) {
    constexpr KindSet visits{BlockKind::water, BlockKind::sand, BlockKind::soil, BlockKind::wood};
    Terrarium box({3, 1}, 32, 3);
    box.viewpoints = {at_chunk({0, 0}, 0), at_chunk({2, 0}, 0)};
    Random random(1);
    box.scatter(random, 20, 500);
    box.fairies.add({.name = "wild", .visits = visits, .gives = [](const Visit& visit, HexSide side) {
                         return wild_gift(gist_of(visit), side);
                     }});
    box.fairies.add({.name = "pressing", .visits = visits, .every = 2, .rule = [](const Visit& visit) {
                         return visit.block().with_pressure(static_cast<int>(gist_of(visit) % 32));
                     }});
    plain::Land land(box.world, 32);
    land.leave_out(1);
    const auto totals = [&] {
        std::array<int, 32 + 64 + 1> sums{};
        land.each([&](ivec3 cell) {
            const Block block = box.world.block(cell);
            sums[static_cast<int>(block.constituent())] += block.amount();
            sums[32 + static_cast<int>(block.kind())] += 1;
            sums.back() += plain::heat_of(block);
        });
        return sums;
    };
    const auto before = totals();
    for (int step = 0; step < (support::sanitized ? 1 : 4); ++step) {
        for (const HexSide side : HexGrid::sides) give_plainly(land, visits, side);
        if (step % 2 == 0) {
            land.apply([&](ivec3 cell, Block own) {
                return visits.has(own.kind()) ? own.with_pressure(static_cast<int>(gist_of(land, cell) % 32)) : own;
            });
        }
        box.step();
        ASSERT_FALSE(plain::difference(land, box.world)) << "step " << step;
    }
    EXPECT_EQ(totals(), before);
}

TEST(Fairies, AGiftCrossesSleepingSectionsAndTheSeam) {
    Terrarium box({2, 1}, 48);
    box.fairies.add({.name = "gravel", .visits = {BlockKind::brick}, .gives = [](const Visit& visit, HexSide side) {
                         const HexSide way = visit.neighbor(HexSide::down) == air ? HexSide::down : HexSide::west;
                         return Gift{.swap = side == way && visit.neighbor(side) == air};
                     }});
    box.world.set({8, 4, 3}, stone);
    ASSERT_TRUE(box.settle(16));
    box.world.set({2, 34, 3}, brick);
    ASSERT_TRUE(box.settle(80));
    EXPECT_EQ(box.world.block({9, 4, 3}), brick);
}

TEST(Fairies, ChanceKeepsASectionAwakeAndComesAsOftenAsItSays) {
    Terrarium box;
    box.fairies.add({.name = "decay", .visits = {BlockKind::stone}, .rule = [](const Visit& visit) {
                         return visit.count({BlockKind::air}) > 0 && visit.chance(0.5F) && visit.chance(0.5F)
                                    ? brick
                                    : visit.block();
                     }});
    box.step();
    EXPECT_NEAR(static_cast<double>(box.census().blocks({BlockKind::brick})), 64, 20);
    ASSERT_TRUE(box.settle(100));
    EXPECT_EQ(box.census().blocks({BlockKind::brick}), 256);

    box.fairies.add({.name = "alarm", .visits = {BlockKind::brick}, .rule = [](const Visit& visit) {
                         return visit.age() == 150 ? air : brick;
                     }});
    box.step(151 - static_cast<int>(box.world.age()));
    EXPECT_EQ(box.census().blocks({BlockKind::brick}), 0);
}

TEST(Fairies, TwoTroopsCanTakeTurnsAtOneWorld) {
    Terrarium box({1, 1}, 48);
    box.nature.sand_every = 1;
    ASSERT_TRUE(box.settle(16));
    box.world.set({1, 40, 1}, box.make(BlockKind::sand));
    Fairies().step(box.world, box.viewpoints, box.nature);
    box.step(2);
    EXPECT_EQ(box.world.block({1, 37, 1}).kind(), BlockKind::sand);
}

TEST(Fairies, AWrongOneIsNamed) {
    Terrarium box;
    const auto rule = [](const Visit& visit) { return visit.block().with_kind(BlockKind{60}); };
    box.fairies.add({"heat", {BlockKind::wood}, 1, rule});
    EXPECT_CHECK(box.fairies.add({"heat", {BlockKind::air}, 1, rule}), "'heat'", "no other of yours");
    EXPECT_CHECK(box.fairies.add({"idle", {BlockKind::air}}), "'idle'", "rule");
    EXPECT_CHECK(box.fairies.add({"never", {BlockKind::air}, 0, rule}), "'never'", "not 0");
    EXPECT_CHECK(box.fairies.add({"deep", {BlockKind::bedrock}, 1, rule}), "'deep'", "bedrock");
    box.fairies.add({"odd", {BlockKind::air}, 1, rule});
    EXPECT_CHECK(box.step(), "no kind with the number 60");
    EXPECT_EQ(box.world.fingerprint(), 0);
}

TEST(Fairies, RewindingAnAppTakesThemBack) {
    App app({.threads = 2});
    app.add_plugin(HexWorldPlugin{*HexWorld::open(app.world().jobs(), {.grid = {{1, 1}}, .generator = flat()})});
    app.add_plugin(FairyPlugin{});
    app.world().spawn(Position{}, BlockObserver{0, false});
    auto& blocks = app.world().singleton<HexWorld>();
    blocks.set({3, 36, 3}, blocks.kinds().block(BlockKind::water));
    Rewinder& rewinder = app.observe<Rewinder>();
    std::vector<std::uint64_t> hashes;
    for (int tick = 0; tick < 20; ++tick) {
        app.tick();
        hashes.push_back(app.world().state_hash());
    }
    rewinder.go_to(7);
    EXPECT_EQ(blocks.age(), 7);
    EXPECT_EQ(app.world().state_hash(), hashes[6]);
    for (int tick = 7; tick < 20; ++tick) app.tick();
    EXPECT_EQ(app.world().state_hash(), hashes.back());

    // A history counts the sections that its moments keep.
    History history(app.world(), {.max_bytes = 100'000});
    for (int tick = 0; tick < 20; ++tick) {
        blocks.set({3, 31, 3}, Block::of(BlockKind::brick).with_amount(tick));
        ASSERT_TRUE(history.record(tick));
    }
    EXPECT_LE(history.ticks().size(), 100'000 / 16'384);
}

}  // namespace
