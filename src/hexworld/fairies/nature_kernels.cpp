// Shoal's own cellular automaton rules. Each is an integer function of the blocks as they were before the turn, so no
// order or SIMD width can change a result. Where something moves, the giver and the taker work out the same flow from
// the same pair of blocks, which conserves it.

#include "hexworld/fairies/nature_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/fairies/nature_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "hexworld/fairies/sweep-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

using enum BlockKind;

constexpr int freezing = heat_at(0);
constexpr int full = Block::max_amount;
constexpr int least_water = Nature::least_water;
constexpr int soil_holds = 64;

HWY_INLINE Mask is_gas(ByteVector kind) { return is<air, fog, cloud>(kind); }
HWY_INLINE Mask is_liquid(ByteVector kind) { return is<water, rain>(kind); }
HWY_INLINE Mask is_soil(ByteVector kind) { return is<soil, grass>(kind); }

// Heat

/// Under the open sky, air and the top of the ground go half a degree towards what the height and the hour make it.
HWY_INLINE BlockVector sunlight(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const ByteVector daylight = cursor.column_input();
    const ByteVector depth = 16 - (lane_numbers() & 15);
    const Mask is_ground = depth == daylight;
    const ByteVector ambient = by_layer(&cursor.rates.air[cursor.stencil.corner.y]);
    const ByteVector warmer =
        zero_unless(is_ground & ~is<snow, ice>(own.kind()), broadcast(std::max(cursor.rates.warmth, 0)));
    const ByteVector colder = zero_unless(is_ground, broadcast(std::max(-cursor.rates.warmth, 0)));
    const ByteVector goal = saturating_sub(ambient + min(warmer, full - ambient), colder);
    const ByteVector step = zero_unless(saturating_sub(goal, own.heat) > 2, broadcast(1)) -
                            zero_unless(saturating_sub(own.heat, goal) > 2, broadcast(1));
    return own.gain_heat(zero_unless((depth <= daylight) & ~is<glass, bedrock>(own.kind()), step));
}

/// How a kind resists the flow of heat. Between two blocks the higher resistance counts.
enum Resistance : Byte { conducts_quickly, conducts_slowly, insulates };

HWY_INLINE ByteVector resistance_of(const BlockVector& blocks) {
    // All later kinds conduct quickly.
    static constexpr auto of_first_16 = [] {
        std::array<Byte, 16> all{};
        for (const BlockKind kind : {air, fog, cloud, snow, wood, leaves, needles})
            all[static_cast<int>(kind)] = conducts_slowly;
        for (const BlockKind kind : {glass, bedrock}) all[static_cast<int>(kind)] = insulates;
        return all;
    }();
    return look_up_or_0(by_layer(of_first_16.data()), blocks.kind());
}

/// The heat that a block gains from one neighbour. Two blocks that are over a degree apart pass on a 16th of the
/// difference, or a 64th. That is mostly a fraction of what a block can store, so it is dithered: `rounding` 256ths are
/// added before it is rounded down.
HWY_INLINE ByteVector conducted(Cursor& cursor, const BlockVector& own, const BlockVector& other, Byte rounding) {
    const ByteVector resistance = max(resistance_of(own), resistance_of(other));
    const ByteVector apart = saturating_sub(own.heat, other.heat) | saturating_sub(other.heat, own.heat);
    const ByteVector gap = zero_unless((apart > 2) & (resistance != broadcast(insulates)), min(apart, broadcast(192)));
    const ByteVector flow = resistance == broadcast(conducts_quickly) ? (gap + broadcast(rounding >> 4)) >> 4
                                                                      : (gap + broadcast(rounding >> 2)) >> 6;
    cursor.stays_awake |= gap;
    return other.heat > own.heat ? flow : -flow;
}

HWY_INLINE BlockVector conduct(Cursor& cursor) {
    const BlockVector own = cursor.own();
    // Most differences are too small to pass anything on in a given turn, and an axis with no others is skipped. They
    // do keep the section awake, so until that is settled only the differences that never count are ignored.
    const ByteVector never_counts = resistance_of(own) == broadcast(insulates) ? broadcast(255) : broadcast(2);
    const ByteVector is_awake = any(cursor.stays_awake) ? broadcast(255) : ByteVector{};
    ByteVector gain{};
#pragma GCC unroll 4
    for (int axis = 0; axis < 4; ++axis) {
        // The axes round up in different turns, which keeps a block from giving to all at once and overshooting.
        const auto rounding = static_cast<Byte>(cursor.turn.number * 159 + std::uint64_t{64} * axis);
        const BlockVector ahead = axis < 3 ? cursor.next(axis) : cursor.above();
        const BlockVector behind = axis < 3 ? cursor.next(axis + 3) : cursor.below();
        const ByteVector apart = max(saturating_sub(max(ahead.heat, behind.heat), own.heat),
                                     saturating_sub(own.heat, min(ahead.heat, behind.heat)));
        const ByteVector ignored = max(never_counts, is_awake & broadcast(15 - (rounding >> 4)));
        if (any(saturating_sub(apart, ignored)))
            gain += conducted(cursor, own, ahead, rounding) + conducted(cursor, own, behind, rounding);
    }
    return own.gain_heat(gain);
}

// Water in the air

HWY_INLINE ByteVector saturation(const BlockVector& blocks) {
    return min(max(blocks.heat >> 2, broadcast(20)), broadcast(38)) - 18;
}
HWY_INLINE ByteVector room_in_air(const BlockVector& blocks) {
    return saturating_sub(saturation(blocks), blocks.amount);
}

/// The water that evaporates from `lower` into a gas over it, which has `room` for so much.
HWY_INLINE ByteVector evaporating(Cursor& cursor, const BlockVector& lower, ByteVector room) {
    const ByteVector kind = lower.wet();
    ByteVector spare = zero_unless(is<water, fog>(kind), min(lower.amount, room));
    if (cursor.meets(soils)) {
        // Soil holds back 32 of its water at up to 24 degrees, and none at 40.
        const ByteVector kept = min(saturating_sub(broadcast(heat_at(40)), lower.heat), broadcast(32));
        spare |= zero_unless(is_soil(kind), min(saturating_sub(lower.amount, kept), room));
    }
    const int rate = cursor.rates.evaporation;
    if (rate == 0 || !any(spare)) return ByteVector{};
    const ByteVector warmth = saturating_sub(lower.heat, broadcast(freezing));
    cursor.stays_awake |= min(spare, warmth);
    // Stochastic rounding, since the rate has 16 bits after the point. One random byte rounds the rate to 8 bits, and
    // the other rounds the result.
    return min(spare, scaled(warmth, cursor.rolled([rate](int random) { return (rate + (random & 255)) >> 8; }),
                             cursor.rolled([](int random) { return random >> 8; })));
}

/// The water that `lower` hands up to `upper` in a turn, by evaporation or convection.
HWY_INLINE ByteVector rising(Cursor& cursor, const BlockVector& lower, const BlockVector& upper) {
    const ByteVector kind = lower.wet();
    const Mask is_open = is_gas(upper.wet());
    const ByteVector room = room_in_air(upper);

    const ByteVector surplus = saturating_sub(lower.amount, upper.amount);
    ByteVector mixed = min(surplus >> 1, room);
    if (cursor.meets({cloud})) mixed = max(mixed, zero_unless(is<cloud>(kind), surplus >> 3));
    const ByteVector cloud_heat = broadcast(cursor.rates.cloud_heat);
    const ByteVector space = upper.heat > cloud_heat ? room : saturating_sub(broadcast(least_water - 1), upper.amount);
    const ByteVector lifted =
        lower.heat > max(upper.heat, cloud_heat) ? min(min(lower.amount, broadcast(cursor.rates.lift)), space) : mixed;
    return (is_open & is<air, cloud>(kind)) ? lifted : evaporating(cursor, lower, zero_unless(is_open, room));
}

/// Wet blocks give water to the air over them, and air that is warmer than the block above hands its water up.
HWY_INLINE BlockVector rise(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const ByteVector given = rising(cursor, own, cursor.above());
    // Where nothing rises from the section below, each block just takes what the one under it gives.
    const bool is_fed = (cursor.stencil.kinds_under.bits & (gases | soils | KindSet{water}).bits) != 0;
    return own.gain((is_fed ? rising(cursor, cursor.below(), own) : from_below(given, ByteVector{})) - given);
}

/// The water that diffuses sideways from one block to the next in a turn.
HWY_INLINE ByteVector mixing(const Cursor& cursor, const BlockVector& from, const BlockVector& to) {
    const ByteVector giver = from.wet();
    const ByteVector taker = to.wet();
    const ByteVector surplus = saturating_sub(from.amount, to.amount);
    ByteVector drift = min(min(surplus >> 1, broadcast(2)), room_in_air(to));
    if (cursor.meets({cloud})) drift = max(drift, zero_unless(is<cloud>(giver), surplus >> 2));
    const ByteVector drifted = zero_unless(is_gas(giver) & is_gas(taker), drift);
    if (!cursor.meets(soils)) return drifted;
    const ByteVector soaked = min(min(saturating_sub(broadcast(soil_holds), to.amount), broadcast(4)), from.amount);
    const ByteVector seeped = is_soil(giver) ? surplus >> 3 : zero_unless(is<water>(giver), soaked);
    return is_soil(taker) ? seeped : drifted;
}

/// Water drifts through air and seeps through soil, towards one side in a turn.
template <int side>
HWY_INLINE BlockVector mix(Cursor& cursor) {
    const BlockVector own = cursor.own();
    return own.gain(mixing(cursor, cursor.next((side + 3) % 6), own) - mixing(cursor, own, cursor.next(side)));
}

/// The kind that a block of water or air has at rest, by the water that it holds. Fog is cloud that rests on something.
HWY_INLINE ByteVector at_rest(const BlockVector& blocks, ByteVector kind_below) {
    const ByteVector mist = is<air, cloud, rain>(kind_below) ? broadcast(cloud) : broadcast(fog);
    return blocks.amount >= least_water ? broadcast(water) : blocks.amount > saturation(blocks) ? mist : broadcast(air);
}

HWY_INLINE BlockVector condense(Cursor& cursor) {
    constexpr int heavy = 24;
    const BlockVector own = cursor.own();
    const ByteVector kind = at_rest(own, cursor.below().wet());
    const Mask rains = cursor.happens(is<cloud>(own.wet()) & (own.amount >= heavy), cursor.rates.rain);
    const BlockVector changed =
        own.with_kind(rains ? broadcast(rain) : kind).with_pressure(zero_unless(is<water>(kind), own.pressure()));
    return select(is_gas(own.wet()) | is<water>(own.wet()), changed, own);
}

/// Freezes and melts water, with a degree of hysteresis either way so that nothing flickers at zero.
HWY_INLINE BlockVector freeze(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const BlockVector frozen =
        own.with_kind(own.amount > full / 2 ? broadcast(ice) : broadcast(snow)).with_pressure(ByteVector{});
    const Mask melts = is<ice, snow>(own.wet()) & (own.heat >= freezing + 2);
    return select(is<water>(own.wet()) & (own.heat <= freezing - 2), frozen,
                  own.with_kind(melts ? broadcast(water) : own.kind()));
}

// Water on the ground

/// The water that falls from `upper` into `lower` in a turn.
HWY_INLINE ByteVector falling(const BlockVector& upper, const BlockVector& lower) {
    const ByteVector taker = lower.wet();
    const ByteVector holds =
        is<water, rain, snow>(taker) ? broadcast(full) : zero_unless(is_soil(taker), broadcast(soil_holds));
    // Liquid swaps amounts with a gas below it, so a drop stays whole on its way down.
    const ByteVector flow = min(upper.amount, saturating_sub(is_gas(taker) ? upper.amount : holds, lower.amount));
    return zero_unless(is_liquid(upper.wet()), flow);
}

/// Makes water fall, as rain, and sets its pressure: a metre more in each layer, from what levelling sets under a roof.
HWY_INLINE BlockVector fall(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const BlockVector above = cursor.above();
    const BlockVector below = cursor.below();
    const ByteVector arrived = falling(above, own);
    const BlockVector moved = own.gain(arrived - falling(own, below));

    const Mask falls_on = (arrived != 0) & ((moved.amount < least_water) | is_gas(below.wet()) | is<rain>(below.wet()));
    const ByteVector kind = falls_on ? broadcast(rain) : at_rest(moved, below.wet());
    const Mask is_roofed = ~(is_gas(above.wet()) | is_liquid(above.wet())) & (moved.amount >= deep_water);
    const ByteVector pressure = is<water>(above.wet()) ? min(above.pressure() + 1, broadcast(Block::max_pressure))
                                                       : zero_unless(is_roofed, own.pressure());
    const BlockVector settled = moved.with_kind(kind).with_pressure(zero_unless(is<water>(kind), pressure));
    return select(is_liquid(own.wet()) | (is_gas(own.wet()) & (arrived != 0)), settled, moved);
}

/// What spreading needs to know of some blocks, worked out once for the flows in both directions.
struct Puddles {
    HWY_INLINE explicit Puddles(const BlockVector& blocks)
        : amount(blocks.amount),
          offered(zero_unless(is<water>(blocks.wet()), amount)),
          // Dry ground is wetted only from twice `least_water`, so a puddle stops before it thins to fog.
          threshold(is_gas(blocks.wet()) ? broadcast(2 * least_water - 1) : ByteVector(~is_liquid(blocks.wet()))) {}

    ByteVector amount;
    /// The amount of the blocks that are water, and 0 for the rest.
    ByteVector offered;
    /// Water flows in only from a neighbour that offers more than this, which is 255 if the block takes none.
    ByteVector threshold;
};

/// The water that flows sideways to a lower neighbour: an eighth of the difference.
HWY_INLINE ByteVector spreading(const Puddles& from, const Puddles& to) {
    return zero_unless(from.offered > to.threshold, saturating_sub(from.offered, to.amount)) >> 3;
}

HWY_INLINE BlockVector spread(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const Puddles here(own);
    ByteVector gain{};
#pragma GCC unroll 6
    for (int side = 0; side < 6; ++side) {
        const Puddles there(cursor.next(side));
        gain += spreading(there, here) - spreading(here, there);
    }
    return own.with_kind((is_gas(own.wet()) & (gain != 0)) ? broadcast(rain) : own.kind()).gain(gain);
}

// The ground itself

HWY_INLINE Mask sinks(const BlockVector& upper, const BlockVector& lower) {
    return is<sand>(upper.kind()) & (is_gas(lower.kind()) | is_liquid(lower.kind()));
}

/// Falling sand: it changes places with a gas or liquid under it.
HWY_INLINE BlockVector sink(Cursor& cursor) {
    const BlockVector own = cursor.own();
    return select(sinks(own, cursor.below()), cursor.below(), select(sinks(cursor.above(), own), cursor.above(), own));
}

HWY_INLINE BlockVector grow(Cursor& cursor) {
    constexpr int mild = heat_at(5);
    const BlockVector own = cursor.own();
    const Mask is_open = is<air, fog, cloud, rain>(cursor.above().kind());
    const Mask sprouts = is<soil>(own.wet()) & is_open & (own.amount >= 24) & (own.heat >= mild);
    const Mask withers = is<grass>(own.wet()) & (~is_open | (own.amount < 12));
    const ByteVector other = sprouts ? broadcast(grass) : broadcast(soil);
    return own.with_kind(cursor.happens(sprouts | withers, cursor.rates.growth) ? other : own.kind());
}

/// Runs the loop that is compiled for the turn's side.
template <int... sides>
bool mix_towards(const Turn& turn, const Stencil& stencil, SectionPatch& patch,
                 std::integer_sequence<int, sides...> /*all*/) {
    constexpr std::array sweeps{sweep<mix<sides>, amount_bits, true>...};
    return sweeps[static_cast<int>(turn.side)](turn, stencil, patch, all_groups, nullptr);
}

bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Stencil& stencil, SectionPatch& patch) {
    constexpr std::uint32_t state_bits = kind_bits | pressure_bits;
    switch (rule) {
        case NatureRule::sun: {
            std::array<Byte, columns_per_section> depths;
            const GroupSet lit = stencil.find_daylight(simd, gases | KindSet{rain, glass}, depths);
            return sweep<sunlight, heat_bits>(turn, stencil, patch, lit, depths.data());
        }
        case NatureRule::heat: return sweep<conduct, heat_bits, true>(turn, stencil, patch);
        case NatureRule::rise: return sweep<rise, amount_bits>(turn, stencil, patch);
        case NatureRule::mix: return mix_towards(turn, stencil, patch, std::make_integer_sequence<int, 6>());
        case NatureRule::condense: return sweep<condense, state_bits>(turn, stencil, patch);
        case NatureRule::spread:
            return sweep<spread, (kind_bits | amount_bits), true>(turn, stencil, patch, stencil.groups_beside_liquid());
        case NatureRule::fall:
            return sweep<fall, (state_bits | amount_bits)>(turn, stencil, patch, stencil.groups_under_liquid());
        case NatureRule::sand: return sweep<sink, ~0U>(turn, stencil, patch);
        case NatureRule::grass: return sweep<grow, kind_bits>(turn, stencil, patch);
        default: {
            const SectionSummary& own = stencil.chunk.summaries[stencil.number];
            const bool may_melt = own.kinds.has(ice) || own.kinds.has(snow);
            return sweep<freeze, state_bits>(turn, stencil, patch, may_melt ? all_groups : own.liquid);
        }
    }
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(apply_rule);

bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Stencil& stencil, SectionPatch& patch) {
    return SHOAL_SIMD_DISPATCH(simd, apply_rule)(simd, rule, turn, stencil, patch);
}

}  // namespace shoal::detail::hex
#endif
