#pragma once

#include <shoal/core/check.hpp>
#include <shoal/core/reflect.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace shoal {

/// The type of a block. These are Shoal's own kinds; `BlockKinds::add` gives more values.
enum class BlockKind : std::uint8_t {
    air,
    water,
    glass,
    fog,
    stone,
    bedrock,
    soil,
    grass,
    sand,
    snow,
    ice,
    wood,
    leaves,
    needles,
    brick,
    cloud,
    /// Any water that is on its way down.
    rain
};

/// A set of block kinds, with one bit for each.
struct KindSet {
    static constexpr int capacity = 64;

    constexpr KindSet() = default;
    constexpr KindSet(std::initializer_list<BlockKind> kinds) {
        for (const BlockKind kind : kinds) bits |= std::uint64_t{1} << static_cast<int>(kind) % capacity;
    }

    static constexpr KindSet all() {
        KindSet kinds;
        kinds.bits = ~kinds.bits;
        return kinds;
    }

    constexpr bool has(BlockKind kind) const { return (bits & KindSet{kind}.bits) != 0; }

    friend constexpr KindSet operator|(KindSet a, KindSet b) {
        a.bits |= b.bits;
        return a;
    }

    std::uint64_t bits = 0;
};

/// All that there is to a block.
///
///     bits  0-5    kind
///     bits  6-10   pressure, in metres of water
///     bits 11-15   the kind of its main constituent, which is one of the first 32
///     bits 16-23   temperature, in half degrees Celsius above -40
///     bits 24-31   the amount of that constituent, where 255 fills the block
struct Block {
    static constexpr int max_pressure = 31;
    static constexpr int max_constituent = 31;
    static constexpr int max_amount = 255;
    static constexpr float coldest = -40;
    static constexpr float hottest = 87.5F;

    std::uint32_t bits = 0;

    /// A block of this kind at 15 degrees, holding no water. `BlockKinds::block` gives one with what its kind usually
    /// holds.
    static constexpr Block of(BlockKind kind) {
        return Block().with_kind(kind).with_celsius(15).with_constituent(BlockKind::water);
    }

    constexpr BlockKind kind() const { return static_cast<BlockKind>(field(0, KindSet::capacity - 1)); }
    constexpr int pressure() const { return field(6, max_pressure); }
    constexpr BlockKind constituent() const { return static_cast<BlockKind>(field(11, max_constituent)); }
    constexpr float celsius() const { return coldest + static_cast<float>(field(16, 255)) / 2; }
    constexpr int amount() const { return field(24, max_amount); }

    // Each `with_` function returns a changed copy. A number that is out of range is clamped, and a kind that is out of
    // range fails a check.

    constexpr Block with_kind(BlockKind kind) const { return with(0, KindSet::capacity - 1, kind); }
    constexpr Block with_pressure(int metres) const { return with(6, max_pressure, metres); }
    constexpr Block with_constituent(BlockKind kind) const { return with(11, max_constituent, kind); }
    constexpr Block with_celsius(float degrees) const {
        const float above = degrees > coldest ? std::min(degrees, hottest) - coldest : 0;
        return with(16, 255, (static_cast<int>(4 * above) + 1) / 2);
    }
    constexpr Block with_amount(int amount) const { return with(24, max_amount, amount); }

    friend constexpr bool operator==(Block, Block) = default;

private:
    constexpr int field(int shift, int most) const { return static_cast<int>(bits >> shift) & most; }

    constexpr Block with(int shift, int most, int value) const {
        return {bits ^ static_cast<std::uint32_t>(field(shift, most) ^ std::clamp(value, 0, most)) << shift};
    }

    constexpr Block with(int shift, int most, BlockKind kind) const {
        const int number = static_cast<int>(kind);
        SHOAL_REQUIRE(number <= most, "this field of a block holds kinds up to ", most, ", and not ", number);
        return with(shift, most, number);
    }
};
SHOAL_REFLECT(Block, bits);

}  // namespace shoal
