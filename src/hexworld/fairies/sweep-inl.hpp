// The loop that takes a built-in rule over a section. It reads the planes where they lie, with no copy and no halo: a
// neighbour is two loads and a shift. Include this file after <hwy/highway.h>; the guard lets it in once for each SIMD
// target.
#if defined(SHOAL_HEXWORLD_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SHOAL_HEXWORLD_SWEEP_INL
#undef SHOAL_HEXWORLD_SWEEP_INL
#else
#define SHOAL_HEXWORLD_SWEEP_INL
#endif

#include "hexworld/fairies/block_vector-inl.hpp"
#include "hexworld/fairies/nature_kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

/// The rows of the sections that a rule reads, which look alike whether a section is mixed, uniform or boundary.
class StencilRows {
public:
    /// Sections 0 to 8 are those of the stencil's nine chunks, and then come the ones under and over the middle.
    static constexpr int under = 9;
    static constexpr int over = 10;

    explicit StencilRows(const Stencil& stencil) {
        first_.fill(stand_ins_);
        for (int chunk = 0; chunk < 9; ++chunk) {
            if (chunk == Stencil::middle || stencil.rule_reach.x > 0) bind(chunk, stencil.section(chunk, 0));
        }
        if (stencil.rule_reach.y == 0) return;
        bind(under, stencil.section(Stencil::middle, -1));
        bind(over, stencil.section(Stencil::middle, 1));
    }
    StencilRows(const StencilRows&) = delete;
    StencilRows& operator=(const StencilRows&) = delete;
    ~StencilRows() = default;

    /// The first byte of a row in the lowest plane. `z` wraps at 16.
    HWY_INLINE const Byte* row(int section, int z) const { return first_[section] + (z * row_size & masks_[section]); }

    /// Prefetches the columns of the sections to the west and east that lie beside some of `groups`. They are too far
    /// apart in memory for the processor to foresee.
    HWY_INLINE void prefetch_flanks(GroupSet groups, PlaneSet planes) const {
        for (; planes != 0; planes &= planes - 1) {
            const int plane = std::countr_zero(planes) * Section::volume;
            for (GroupSet left = groups & westmost_groups; left != 0; left &= left - 1)
                __builtin_prefetch(row(Stencil::middle - 1, std::countr_zero(left) / groups_per_row) + plane +
                                   row_size - 1);
            for (GroupSet left = groups & eastmost_groups; left != 0; left &= left - 1)
                __builtin_prefetch(row(Stencil::middle + 1, std::countr_zero(left) / groups_per_row) + plane);
        }
    }

private:
    HWY_INLINE void bind(int number, const Section& section) {
        first_[number] = section.bytes();
        masks_[number] = Section::volume - 1;
        if (!section.is_uniform()) return;
        Byte* const stand_in = stand_ins_ + std::ptrdiff_t{number} * row_size;
        const Block block = section[0];
        for (int plane = 0; plane < Section::planes; ++plane) {
            const ByteVector bytes = broadcast(Section::byte_of(block, plane));
            for (int at = 0; at < row_size; at += lanes) store(bytes, &stand_in[plane * Section::volume + at]);
        }
        first_[number] = stand_in;
        masks_[number] = 0;
    }

    std::array<const Byte*, over + 1> first_;
    std::array<int, over + 1> masks_ = {};
    /// Planes with one row for each uniform section, which stands for all of its rows.
    alignas(64) Byte stand_ins_[Section::byte_count];
};

/// A position in the sweep over a section: one vector of blocks, with access to their neighbours.
struct Cursor {
    /// Goes to a row, and finds the rows round it. Those that a rule does not read cost nothing.
    HWY_INLINE void start_row(const StencilRows& rows, int its_z, bool its_oddness) {
        z = its_z;
        is_odd = its_oddness;
        under = rows.row(StencilRows::under, z);
        over = rows.row(StencilRows::over, z);
        // Row 0 is even and row 15 is odd, which tells the compiler that the other end cannot be near.
        const int middles[] = {!is_odd && z == 0 ? 1 : 4, 4, is_odd && z == Section::side - 1 ? 7 : 4};
#pragma GCC unroll 9
        for (int i = 0; i < 9; ++i) around[i] = rows.row(middles[i / 3] + i % 3 - 1, z + i / 3 - 1);
    }

    HWY_INLINE BlockVector own() const { return BlockVector::at(around[4] + in_row); }
    HWY_INLINE BlockVector above() const { return shifted<from_above>(own(), BlockVector::at(over + in_row)); }
    HWY_INLINE BlockVector below() const { return shifted<from_below>(own(), BlockVector::at(under + in_row)); }
    /// The neighbours on one of the six sides, which should be a constant.
    HWY_INLINE BlockVector next(int side) const {
        constexpr int last = row_size - lanes;
        const ivec3 way = HexGrid::step(is_odd ? 1 : 0, static_cast<HexSide>(side));
        const int row = 4 + 3 * way.z;
        const Byte* const first = around[row] + in_row;
        const BlockVector ahead = BlockVector::at(first);
        if (way.x > 0)
            return shifted<from_east>(ahead, BlockVector::at(in_row < last ? first + lanes : around[row + 1]));
        if (way.x < 0)
            return shifted<from_west>(ahead, BlockVector::at(in_row > 0 ? first - lanes : around[row - 1] + last));
        return ahead;
    }

    /// Gives each column's lanes its byte of `column_inputs`.
    HWY_INLINE ByteVector column_input() const {
        const Byte* const first = column_inputs + (z * row_size + in_row) / Section::side;
        std::uint32_t bytes = 0;
#pragma GCC unroll 4
        for (int i = 0; i < lanes / Section::side; ++i) bytes |= std::uint32_t{first[i]} << 8 * i;
        return by_column(bytes);
    }
    /// Whether any of these kinds is within the rule's reach of the section. If not, the rule can leave out their part.
    HWY_INLINE bool meets(KindSet kinds) const { return (stencil.kinds_near.bits & kinds.bits) != 0; }

    /// Gives each column's lanes the byte `roll(random)`, for a random number from 0 to 65,535 of that column.
    template <class F>
    HWY_INLINE ByteVector rolled(const F& roll) const {
        const int x = in_row / Section::side;
        const std::uint64_t random =
            turn.random_bits(stencil.corner.x + (x & ~3), stencil.corner.z + z) >> 16 * (x & 3);
        std::uint32_t bytes = 0;
        for (int i = 0; i < lanes / Section::side; ++i)
            bytes |= std::uint32_t{static_cast<Byte>(roll(static_cast<int>(random >> 16 * i & 0xffff)))} << 8 * i;
        return by_column(bytes);
    }

    /// The `eligible` lanes in the columns that a chance out of 65,536 picks. Any eligible lane keeps the section
    /// awake.
    HWY_INLINE Mask happens(Mask eligible, int chance) {
        if (chance == 0 || !any(ByteVector(eligible))) return Mask{};
        stays_awake |= ByteVector(eligible);
        return eligible & (rolled([chance](int random) { return random < chance; }) != 0);
    }

    const Stencil& stencil;
    const Turn& turn;
    const FixedPointRates& rates = turn.rates;
    /// One byte for each column, if the rule has worked any out beforehand.
    const Byte* column_inputs = nullptr;
    int z = 0;
    bool is_odd = false;
    /// The lowest plane of the rows from `z - 1` to `z + 1`, each in the sections to the west, here and to the east.
    const Byte* around[9] = {};
    /// The same of the row `z` in the sections under and over this one.
    const Byte* under = nullptr;
    const Byte* over = nullptr;
    /// The index of the vector's first block in its row.
    int in_row = 0;
    ByteVector stays_awake = {};
};

/// Puts the planes of `after` into a patch, and returns the bits in which they differ from those of `before`.
template <PlaneSet planes>
HWY_INLINE ByteVector store_changes(const BlockVector& before, const BlockVector& after, Byte* first) {
    constexpr std::ptrdiff_t plane = Section::volume;
    ByteVector changes{};
    if constexpr ((planes & 1) != 0) store(after.low, first), changes |= after.low ^ before.low;
    if constexpr ((planes & 2) != 0) store(after.high, first + plane), changes |= after.high ^ before.high;
    if constexpr ((planes & 4) != 0) store(after.heat, first + 2 * plane), changes |= after.heat ^ before.heat;
    if constexpr ((planes & 8) != 0) store(after.amount, first + 3 * plane), changes |= after.amount ^ before.amount;
    return changes;
}

/// Applies a rule to some groups of one row, and returns those that change.
template <BlockVector (*rule)(Cursor&), PlaneSet planes, bool is_odd>
HWY_INLINE GroupSet sweep_row(Cursor& cursor, const StencilRows& rows, int z, GroupSet groups,
                              Byte* HWY_RESTRICT patch) {
    const int row = z * row_size;
    auto left = static_cast<unsigned>(groups >> row / group_size) % (1U << groups_per_row);
    if (left == 0) return 0;
    cursor.start_row(rows, z, is_odd);
    unsigned changed = 0;
    for (; left != 0; left &= left - 1) {
        const int x = std::countr_zero(left);
        for (const Byte* const plane : cursor.stencil.upcoming) __builtin_prefetch(&plane[row + x * group_size], 0, 2);
        ByteVector changes{};
        for (int part = 0; part < group_size; part += lanes) {
            cursor.in_row = x * group_size + part;
            changes |= store_changes<planes>(cursor.own(), rule(cursor), patch + row + cursor.in_row);
        }
        changed |= unsigned{any(changes)} << x;
    }
    return GroupSet{changed} << row / group_size;
}

/// Applies a rule that changes only the bits `writes` to some groups of the visited section, and makes a patch of those
/// that change. Returns whether the section must stay awake. The loop for a rule that reads `sideways` is compiled for
/// even and for odd rows, whose neighbours lie differently.
template <BlockVector (*rule)(Cursor&), std::uint32_t writes, bool sideways = false>
HWY_NOINLINE bool sweep(const Turn& turn, const Stencil& stencil, SectionPatch& HWY_RESTRICT patch,
                        GroupSet groups = all_groups, const Byte* column_inputs = nullptr) {
    const StencilRows rows(stencil);
    if constexpr (sideways) rows.prefetch_flanks(groups, stencil.rule_reads);
    Cursor cursor{.stencil = stencil, .turn = turn, .column_inputs = column_inputs};
    GroupSet changed = 0;
    for (int z = 0; z < Section::side; ++z) {
        changed |= sweep_row<rule, planes_of(writes), false>(cursor, rows, z, groups, patch.bytes);
        if constexpr (sideways)
            changed |= sweep_row<rule, planes_of(writes), true>(cursor, rows, ++z, groups, patch.bytes);
    }
    patch.planes = planes_of(writes);
    patch.groups = changed;
    return any(cursor.stays_awake);
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
