#include "hexworld/blocks/section_kernels.hpp"

#include "hexworld/blocks/block_bits.hpp"
#include "hexworld/lands.hpp"

namespace {

using namespace lands;
using namespace detail::hex;

/// Seeded sections, each of which is checked block by block against what every SIMD target makes of it.
class SectionKernels : public testing::Test {
protected:
    static constexpr int rounds = support::sanitized ? 20 : 200;

    int any_index() { return static_cast<int>(random.below(Section::volume)); }

    /// Any bits, but often those of water.
    Block any_block() {
        const Block block{static_cast<std::uint32_t>(random.bits())};
        if (random.below(2) == 0) return block;
        return Block::of(BlockKind::water)
            .with_kind(random.below(4) == 0 ? BlockKind::rain : BlockKind::water)
            .with_amount(random.below(2) == 0 ? block.amount() : deep_water - static_cast<int>(random.below(2)));
    }

    /// From no edits to several thousand.
    std::uint32_t any_count() { return (1U << random.below(14)) - 1; }

    Section any_section() {
        Section section(any_block());
        for (std::uint32_t left = random.below(4) == 0 ? 0 : any_count(); left > 0; --left)
            section.fill(any_index(), 1, any_block());
        return section;
    }

    /// A mask of one field of a block, or of them all.
    std::uint32_t any_field() {
        constexpr std::uint32_t fields[] = {kind_bits, pressure_bits, heat_bits, amount_bits, 7U << amount_shift, ~0U};
        return fields[random.below(std::size(fields))];
    }

    /// Changes some blocks of a section in the bits of `field`, and records that in a patch too.
    Section edited(const Section& before, std::uint32_t field, SectionPatch& patch) {
        Section after = before;
        patch.reset(all_planes);
        for (std::uint32_t left = any_count(); left > 0; --left) {
            const int index = any_index();
            const Block block{before[index].bits ^ (static_cast<std::uint32_t>(random.bits()) & field)};
            after.fill(index, 1, block);
            patch.set(before, index, block);
        }
        return after;
    }

    static std::vector<Block> blocks_of(const Section& section) {
        std::vector<Block> blocks(Section::volume);
        for (int i = 0; i < Section::volume; ++i) blocks[i] = section[i];
        return blocks;
    }

    static ColumnMasks plain_masks(FunctionRef<bool(int index)> is_set) {
        ColumnMasks masks{};
        for (int i = 0; i < Section::volume; ++i) masks[i / 16] |= static_cast<std::uint16_t>(int{is_set(i)} << i % 16);
        return masks;
    }

    static GroupSet plain_groups(FunctionRef<bool(int index)> is_set) {
        GroupSet groups = 0;
        for (int i = 0; i < Section::volume; ++i) groups |= is_set(i) ? group_of(i) : 0;
        return groups;
    }

    static SectionDiff plain_diff(const Section& before, const Section& after) {
        SectionDiff diff;
        for (int i = 0; i < Section::volume; ++i) {
            const std::uint32_t bits = before[i].bits ^ after[i].bits;
            if (bits == 0) continue;
            diff.bits |= bits;
            const std::uint32_t drawn = kind_bits | (partly_filled_kinds.has(before.kind(i)) ? fill_level_bits : 0);
            diff.is_visible = diff.is_visible || (bits & drawn) != 0;
            diff.axis_masks |= ivec3(1 << i / 16 % 16, 1 << i % 16, 1 << i / 256);
            diff.weighted_sum += (std::uint64_t{after[i].bits} - before[i].bits) * weight_of_index(i);
        }
        return diff;
    }

    Random random{7};
};

TEST_F(SectionKernels, MasksHaveTheBitsOfTheirBlocks) {
    for (int round = 0; round < rounds; ++round) {
        const Section section = any_section();
        KindSet kinds;
        kinds.bits = random.bits();
        const GroupSet groups = round % 2 == 0 ? all_groups : random.bits();
        const auto is_deep = [&](int i) {
            return (groups & group_of(i)) != 0 && is_wet(section[i], {BlockKind::water}) &&
                   section[i].amount() >= deep_water;
        };
        for (const SimdTarget simd : SimdTarget::available()) {
            SCOPED_TRACE(testing::Message() << "round " << round << ", " << simd.name());
            ColumnMasks masks;
            mask_kinds(simd, section, kinds, masks);
            ASSERT_EQ(masks, plain_masks([&](int i) { return kinds.has(section[i].kind()); }));
            ASSERT_EQ(mask_deep_water(simd, section, groups, masks), plain_groups(is_deep));
            ASSERT_EQ(masks, plain_masks(is_deep));
        }
    }
}

TEST_F(SectionKernels, ASummaryHasTheKindsAndTheGroupsWithLiquid) {
    for (int round = 0; round < rounds; ++round) {
        const Section section = any_section();
        KindSet kinds;
        for (const Block block : blocks_of(section)) kinds = kinds | KindSet{block.kind()};
        const auto liquid_in = [&](int first_column, int last_column) {
            return plain_groups([&](int i) {
                return liquids.has(section[i].kind()) && i / 16 % 4 >= first_column && i / 16 % 4 <= last_column;
            });
        };
        for (const SimdTarget simd : SimdTarget::available()) {
            SCOPED_TRACE(testing::Message() << "round " << round << ", " << simd.name());
            const SectionSummary summary = summarize(simd, section);
            ASSERT_EQ(summary.kinds.bits, kinds.bits);
            ASSERT_EQ(summary.liquid, liquid_in(0, 3));
            ASSERT_EQ(summary.liquid_in_west, liquid_in(0, 0));
            ASSERT_EQ(summary.liquid_in_east, liquid_in(3, 3));
        }
    }
}

TEST_F(SectionKernels, APatchComparesAndAppliesAsItsEditsDo) {
    const auto patch = std::make_unique<SectionPatch>();
    for (int round = 0; round < rounds; ++round) {
        const Section before = any_section();
        const std::vector<Block> old_blocks = blocks_of(before);
        const std::uint32_t field = any_field();
        const Section after = edited(before, field, *patch);
        patch->planes = planes_of(field);
        // What lies outside the patch's planes and groups must not be read.
        for (int i = 0; i < Section::byte_count; ++i) {
            const bool is_held =
                (patch->planes >> i / Section::volume & 1) != 0 && (patch->groups & group_of(i % Section::volume)) != 0;
            if (!is_held) patch->bytes[i] = static_cast<std::uint8_t>(random.bits());
        }
        const SectionDiff expected = plain_diff(before, after);
        for (const SimdTarget simd : SimdTarget::available()) {
            SCOPED_TRACE(testing::Message() << "round " << round << ", " << simd.name());
            ASSERT_EQ(compare(simd, before, after), expected);
            ASSERT_EQ(compare(simd, before, *patch), expected);
            Section patched = before;
            apply(simd, *patch, patched);
            ASSERT_TRUE(blocks_of(patched) == blocks_of(after));
            ASSERT_TRUE(blocks_of(before) == old_blocks) << "a patch has reached a copy of its section";
        }
    }
}

TEST_F(SectionKernels, UnrelatedSectionsCompareAsTheirBlocksDo) {
    // The greatest changes, in the directions of the highest weights and of the lowest, would show an overflow.
    const Section empty(Block{0});
    const Section full(Block{~0U});
    Section heavy = empty;
    for (int i = 0; i < Section::volume; ++i) heavy.fill(i, 1, {weight_of_index(i) >> 31 != 0 ? ~0U : 0});
    std::vector<Section> sections{empty, full, empty, heavy, full, heavy};
    for (int round = 0; round < rounds; ++round) sections.push_back(any_section());
    for (std::size_t i = 1; i < sections.size(); ++i) {
        const SectionDiff expected = plain_diff(sections[i - 1], sections[i]);
        for (const SimdTarget simd : SimdTarget::available())
            ASSERT_EQ(compare(simd, sections[i - 1], sections[i]), expected) << "pair " << i << ", " << simd.name();
    }
}

}  // namespace
