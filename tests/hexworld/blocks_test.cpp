#include "hexworld/lands.hpp"

namespace {

using namespace lands;

TEST(Block, HasItsDocumentedLayout) {
    static_assert(sizeof(Block) == 4);
    constexpr Block block = Block::of(BlockKind::sand)
                                .with_pressure(0b10011)
                                .with_constituent(BlockKind::stone)
                                .with_celsius(20.5F)
                                .with_amount(0xa7);
    EXPECT_EQ(block.bits, 0xa7U << 24 | 121U << 16 | 4U << 11 | 0b10011U << 6 | 8U);
    EXPECT_EQ(block.kind(), BlockKind::sand);
    EXPECT_EQ(block.pressure(), 0b10011);
    EXPECT_EQ(block.constituent(), BlockKind::stone);
    EXPECT_EQ(block.celsius(), 20.5F);
    EXPECT_EQ(block.amount(), 0xa7);
}

TEST(Block, NoFieldSpillsIntoAnother) {
    EXPECT_EQ(Block().with_pressure(999).bits, 31U << 6);
    EXPECT_EQ(Block().with_amount(999).bits, 255U << 24);
    EXPECT_EQ(Block().with_celsius(1e30F).bits, 255U << 16);
    EXPECT_EQ(Block{~0U}.with_amount(-1).with_celsius(NAN).with_pressure(-5).bits, 0xf83fU);
    EXPECT_EQ(Block().with_celsius(0.24F).celsius(), 0);
    EXPECT_EQ(Block().with_celsius(0.26F).celsius(), 0.5F);
    EXPECT_CHECK(Block().with_constituent(static_cast<BlockKind>(32)), "up to 31");
}

TEST(BlockKinds, AddedOnesAreLikeShoalsOwn) {
    BlockKinds kinds;
    const BlockKind honey = *kinds.add(
        {.name = "honey", .color = {1, 0.7F, 0, 0.5F}, .solid = false, .constituent = "honey", .amount = 200});
    EXPECT_EQ(static_cast<int>(honey), BlockKinds::first_added);
    EXPECT_EQ(*kinds.find("honey"), honey);
    EXPECT_EQ(kinds.block(honey), Block::of(honey).with_constituent(honey).with_amount(200));
    EXPECT_TRUE(kinds.translucent().has(honey) && !kinds.opaque().has(honey) && !kinds.solid().has(honey));
    EXPECT_EQ(*kinds.find("brick"), BlockKind::brick);
    EXPECT_ERROR(kinds.find("hony"), "did you mean 'honey'");
}

TEST(BlockKinds, WrongOnesAreRefused) {
    BlockKinds kinds;
    EXPECT_ERROR(kinds.add({.name = ""}), "from 1 to 64 bytes");
    EXPECT_ERROR(kinds.add({.name = "stone"}), "'stone'", "already");
    EXPECT_ERROR(kinds.add({.name = "a", .color = {255, 0, 0, 1}}), "from 0 to 1");
    EXPECT_ERROR(kinds.add({.name = "a", .under = vec4(NAN)}), "from 0 to 1");
    EXPECT_ERROR(kinds.add({.name = "a", .amount = 256}), "not 256");
    EXPECT_ERROR(kinds.add({.name = "a", .constituent = "watr"}), "did you mean 'water'");
    for (int i = 0; i < 39; ++i) ASSERT_TRUE(kinds.add({.name = std::to_string(i)}));
    EXPECT_ERROR(kinds.add({.name = "a", .constituent = "8"}), "first 8");
    EXPECT_TRUE(kinds.add({.name = "a", .constituent = "7"}));
    EXPECT_ERROR(kinds.add({.name = "b"}), "only 40");
}

}  // namespace
