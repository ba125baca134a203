// Shoal's own cellular automaton rules. Each is an integer function of the blocks as they were before the turn, so no
// order or SIMD width can change a result. Where something moves, the giver and the taker work out the same flow from
// the same pair of blocks, which conserves it.

#include "hexworld/fairies/nature_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/fairies/nature_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "hexworld/fairies/planes-inl.hpp"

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

/// The inputs of a rule for one section.
struct RuleContext {
    /// Leaves the arrays uninitialised, since each rule fills only those that it reads.
    RuleContext(const Turn& its_turn, const Stencil& its_stencil) : turn(its_turn), stencil(its_stencil) {}

    const Turn& turn;
    const Stencil& stencil;
    PlanarSection section;
    /// Each block's Conduction, which the heat rule works out beforehand.
    alignas(64) Byte conduction_plane[plane_bytes];
    /// Two bytes for each column that a rule works out beforehand: random numbers, or the depth of the daylight.
    Byte column_inputs[2][columns_per_section + 16];
};

/// A position in the sweep over a section: one vector of blocks, with access to their neighbours.
struct Cursor {
    HWY_INLINE BlockVector own() const { return context.section.planes.at(at); }
    HWY_INLINE int step(int side) const {
        const ivec3 way = HexGrid::step(column >> 4, HexGrid::sides[side]);
        return plane_index(way.x, way.z) - plane_index(0, 0);
    }
    HWY_INLINE BlockVector next(int side) const { return context.section.planes.at(at + step(side)); }
    HWY_INLINE ByteVector layer() const { return load(lane_numbers.data() + at % Section::side) & 15; }
    HWY_INLINE BlockVector above() const {
        return select(layer() == 15, context.section.ceiling.at<by_column>(column), context.section.planes.at(at + 1));
    }
    HWY_INLINE BlockVector below() const {
        return select(layer() == 0, context.section.floor.at<by_column>(column), context.section.planes.at(at - 1));
    }
    HWY_INLINE ByteVector column_input(int number) const { return by_column(context.column_inputs[number] + column); }

    /// The `eligible` lanes in the columns that `roll_chance` has picked. Any eligible lane keeps the section awake.
    HWY_INLINE Mask happens(Mask eligible, int chance) {
        stays_awake |= zero_unless(eligible, broadcast(chance > 0));
        return eligible & (column_input(0) != 0);
    }

    const RuleContext& context;
    const FixedPointRates& rates = context.turn.rates;
    int at = 0;
    int column = 0;
    ByteVector stays_awake = {};
};

template <BlockVector (*rule)(Cursor&)>
HWY_NOINLINE bool sweep(const RuleContext& context, Block* HWY_RESTRICT out) {
    Cursor cursor{context};
    const Block* const prefetch = context.stencil.prefetch ? context.stencil.prefetch : out;
    for (int i = 0; i < Section::volume; i += lanes) {
        for (int line = 0; line < lanes && i % Section::side == 0; line += Section::side)
            __builtin_prefetch(prefetch + i + line, 0, 2);
        cursor.column = i / Section::side;
        cursor.at = plane_index(0, i / 256) + i % 256;
        store(rule(cursor), out + i);
    }
    return any(cursor.stays_awake);
}

/// Calls `visit(column, random)` for each column, with a random number from 0 to 65,535.
template <class F>
HWY_INLINE void roll_columns(const RuleContext& context, const F& visit) {
    for (int column = 0; column < columns_per_section; column += 4) {
        const std::uint64_t random = context.turn.random_bits(context.stencil.corner.x + (column & 15),
                                                              context.stencil.corner.z + (column >> 4));
        for (int i = 0; i < 4; ++i) visit(column + i, static_cast<int>(random >> 16 * i & 0xffff));
    }
}

/// Picks each column with a chance out of 65,536, for `Cursor::happens`.
void roll_chance(RuleContext& context, int chance) {
    roll_columns(context, [&](int column, int random) { context.column_inputs[0][column] = random < chance; });
}

// Heat

/// Under the open sky, air and the top of the ground go half a degree towards what the height and the hour make it.
HWY_INLINE BlockVector sunlight(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const ByteVector depth = 16 - cursor.layer();
    const Mask is_ground = depth == cursor.column_input(0);
    const ByteVector ambient = by_layer(&cursor.rates.air[cursor.context.stencil.corner.y + cursor.at % Section::side]);
    const ByteVector warmer =
        zero_unless(is_ground & ~is<snow, ice>(own.kind()), broadcast(std::max(cursor.rates.warmth, 0)));
    const ByteVector colder = zero_unless(is_ground, broadcast(std::max(-cursor.rates.warmth, 0)));
    const ByteVector goal = saturating_sub(ambient + min(warmer, full - ambient), colder);
    const ByteVector step = zero_unless(saturating_sub(goal, own.heat) > 2, broadcast(1)) -
                            zero_unless(saturating_sub(own.heat, goal) > 2, broadcast(1));
    return own.gain_heat(zero_unless((depth <= cursor.column_input(0)) & ~is<glass, bedrock>(own.kind()), step));
}

enum Conduction : Byte { insulates, slowly, quickly };

HWY_INLINE ByteVector conduction_of(ByteVector kind) {
    const Mask is_light = is_gas(kind) | is<snow, wood, leaves, needles>(kind);
    return is<glass, bedrock>(kind) ? broadcast(insulates) : is_light ? broadcast(slowly) : broadcast(quickly);
}

/// The heat that a block gains from one neighbour. Two blocks that are over a degree apart pass on a 16th of the
/// difference, or a 64th. That is mostly a fraction of what a block can store, so it is dithered: rounded up in that
/// share of the turns. The four axes round up in different turns, which keeps a block from giving to all at once and
/// overshooting.
HWY_INLINE ByteVector conducted(Cursor& cursor, ByteVector heat, ByteVector other, ByteVector conduction, int axis) {
    const auto rounding = static_cast<Byte>(cursor.context.turn.number * 159 + std::uint64_t{64} * axis);
    const ByteVector gap = min(max(heat, other) - min(heat, other), broadcast(192));
    const ByteVector rate = zero_unless(gap > 2, conduction);
    const ByteVector flow = rate == broadcast(quickly) ? (gap + broadcast(rounding >> 4)) >> 4
                                                       : zero_unless(rate != 0, (gap + broadcast(rounding >> 2)) >> 6);
    cursor.stays_awake |= rate;
    return other > heat ? flow : -flow;
}

HWY_INLINE BlockVector conduct(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const Byte* const plane = cursor.context.conduction_plane + cursor.at;
    const ByteVector conduction = load(plane);
    const BlockVector above = cursor.above();
    const BlockVector below = cursor.below();
    ByteVector gain = conducted(cursor, own.heat, above.heat, min(conduction, conduction_of(above.kind())), 3) +
                      conducted(cursor, own.heat, below.heat, min(conduction, conduction_of(below.kind())), 3);
#pragma GCC unroll 6
    for (int side = 0; side < 6; ++side)
        gain += conducted(cursor, own.heat, cursor.next(side).heat, min(conduction, load(plane + cursor.step(side))),
                          side % 3);
    return own.gain_heat(gain);
}

void fill_conduction_plane(RuleContext& context) {
    for (int at = 0; at < plane_bytes; at += lanes) {
        const ByteVector conduction = conduction_of(context.section.planes.at(at).kind());
        std::memcpy(context.conduction_plane + at, &conduction, lanes);
    }
}

// Water in the air

HWY_INLINE ByteVector saturation(const BlockVector& blocks) {
    return min(max(blocks.heat >> 2, broadcast(20)), broadcast(38)) - 18;
}
HWY_INLINE ByteVector room_in_air(const BlockVector& blocks) {
    return saturating_sub(saturation(blocks), blocks.amount);
}

/// Stochastic rounding for evaporation, whose rate has 16 bits after the point. One random byte rounds the rate to 8
/// bits, and the other rounds the result.
void roll_evaporation(RuleContext& context) {
    roll_columns(context, [&, rate = context.turn.rates.evaporation](int column, int random) {
        context.column_inputs[0][column] = static_cast<Byte>((rate + (random & 255)) >> 8);
        context.column_inputs[1][column] = static_cast<Byte>(random >> 8);
    });
}

/// The water that `lower` hands up to `upper` in a turn, by evaporation or convection.
HWY_INLINE ByteVector rising(Cursor& cursor, const BlockVector& lower, const BlockVector& upper) {
    const ByteVector kind = lower.wet();
    const Mask is_open = is_gas(upper.wet());
    const ByteVector room = room_in_air(upper);

    // Soil holds back 32 of its water at up to 24 degrees, and none at 40.
    const ByteVector kept =
        zero_unless(is_soil(kind), min(saturating_sub(broadcast(heat_at(40)), lower.heat), broadcast(32)));
    const ByteVector spare =
        zero_unless(is_open & (is_soil(kind) | is<water, fog>(kind)), min(saturating_sub(lower.amount, kept), room));
    const ByteVector warmth = saturating_sub(lower.heat, broadcast(freezing));
    cursor.stays_awake |= min(min(spare, warmth), broadcast(cursor.rates.evaporation > 0));
    const ByteVector evaporated = min(spare, scaled(warmth, cursor.column_input(0), cursor.column_input(1)));

    const ByteVector surplus = saturating_sub(lower.amount, upper.amount);
    const ByteVector mixed = max(min(surplus >> 1, room), zero_unless(is<cloud>(kind), surplus >> 3));
    const ByteVector cloud_heat = broadcast(cursor.rates.cloud_heat);
    const ByteVector space = upper.heat > cloud_heat ? room : saturating_sub(broadcast(least_water - 1), upper.amount);
    const ByteVector lifted =
        lower.heat > max(upper.heat, cloud_heat) ? min(min(lower.amount, broadcast(cursor.rates.lift)), space) : mixed;
    return (is_open & is<air, cloud>(kind)) ? lifted : evaporated;
}

/// Wet blocks give water to the air over them, and air that is warmer than the block above hands its water up.
HWY_INLINE BlockVector rise(Cursor& cursor) {
    const BlockVector own = cursor.own();
    return own.gain(rising(cursor, cursor.below(), own) - rising(cursor, own, cursor.above()));
}

/// The water that diffuses sideways from one block to the next in a turn.
HWY_INLINE ByteVector mixing(const BlockVector& from, const BlockVector& to) {
    const ByteVector giver = from.wet();
    const ByteVector taker = to.wet();
    const ByteVector surplus = saturating_sub(from.amount, to.amount);
    const ByteVector drifted =
        max(min(min(surplus >> 1, broadcast(2)), room_in_air(to)), zero_unless(is<cloud>(giver), surplus >> 2));
    const ByteVector soaked = min(min(saturating_sub(broadcast(soil_holds), to.amount), broadcast(4)), from.amount);
    const ByteVector seeped = is_soil(giver) ? surplus >> 3 : zero_unless(is<water>(giver), soaked);
    return (is_gas(giver) & is_gas(taker)) ? drifted : zero_unless(is_soil(taker), seeped);
}

/// Water drifts through air and seeps through soil, towards one side in a turn.
HWY_INLINE BlockVector mix(Cursor& cursor) {
    const BlockVector own = cursor.own();
    const int side = static_cast<int>(cursor.context.turn.side);
    return own.gain(mixing(cursor.next((side + 3) % 6), own) - mixing(own, cursor.next(side)));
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

/// The water that flows sideways to a lower neighbour: an eighth of the difference. Dry ground is wetted only from
/// twice `least_water`, so a puddle stops before it thins to fog.
HWY_INLINE ByteVector spreading(const BlockVector& from, const BlockVector& to) {
    const Mask takes = is_liquid(to.wet()) | (is_gas(to.wet()) & (from.amount >= 2 * least_water));
    return zero_unless(is<water>(from.wet()) & takes, saturating_sub(from.amount, to.amount) >> 3);
}

HWY_INLINE BlockVector spread(Cursor& cursor) {
    const BlockVector own = cursor.own();
    ByteVector gain{};
#pragma GCC unroll 6
    for (int side = 0; side < 6; ++side) gain += spreading(cursor.next(side), own) - spreading(own, cursor.next(side));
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

bool apply_rule(NatureRule rule, const Turn& turn, const Stencil& stencil, Block* out) {
    RuleContext context(turn, stencil);
    context.section.gather(stencil);
    switch (rule) {
        case NatureRule::sun:
            stencil.find_daylight(gases | KindSet{rain, glass},
                                  std::span(context.column_inputs[0]).first<columns_per_section>());
            return sweep<sunlight>(context, out);
        case NatureRule::heat: fill_conduction_plane(context); return sweep<conduct>(context, out);
        case NatureRule::rise: roll_evaporation(context); return sweep<rise>(context, out);
        case NatureRule::condense: roll_chance(context, turn.rates.rain); return sweep<condense>(context, out);
        case NatureRule::grass: roll_chance(context, turn.rates.growth); return sweep<grow>(context, out);
        case NatureRule::mix: return sweep<mix>(context, out);
        case NatureRule::spread: return sweep<spread>(context, out);
        case NatureRule::fall: return sweep<fall>(context, out);
        case NatureRule::sand: return sweep<sink>(context, out);
        default: return sweep<freeze>(context, out);
    }
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(apply_rule);

bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Stencil& stencil, Block* out) {
    return SHOAL_SIMD_DISPATCH(simd, apply_rule)(rule, turn, stencil, out);
}

}  // namespace shoal::detail::hex
#endif
