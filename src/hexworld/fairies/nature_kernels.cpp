// Shoal's own rules. Each is a function of the blocks as they were before the turn, in whole numbers, so no order or
// width can change a result. Where something moves, the giver and the taker work out the same flow from the same pair.

#include "hexworld/fairies/nature_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hexworld/fairies/nature_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "hexworld/wide_blocks-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace shoal::detail::hex::HWY_NAMESPACE {

using enum BlockKind;

constexpr int freezing = heat_at(0);
constexpr int full = Block::max_amount;
constexpr int least_water = Nature::least_water;
constexpr int soil_holds = 64;

/// Some layers of a column.
struct Spot {
    HWY_INLINE Wide own() const { return load(at); }
    HWY_INLINE Wide next(int side) const { return load(at + steps[side]); }
    HWY_INLINE Wide above() const { return load(at + 1); }
    HWY_INLINE Wide below() const { return load(at - 1); }
    HWY_INLINE int dice() const { return turn.dice(patch.corner.x + x, patch.corner.z + z); }

    /// Where the dice allow it, this time, of the lanes that are `ripe`.
    HWY_INLINE Wide happens(Wide ripe, int chance) {
        restless |= ripe & chance;
        return ripe & -static_cast<int>(dice() < chance);
    }

    const Turn& turn;
    const Patch& patch;
    const std::uint32_t* at = nullptr;
    const int* steps = nullptr;
    int x = 0;
    int y = 0;
    int z = 0;
    Wide restless = {};
};

/// `seen` is the patch's own bits, or a digest of them.
template <Wide (*rule)(Spot&)>
bool sweep(const Turn& turn, const Patch& patch, const std::uint32_t* seen, Block* HWY_RESTRICT out) {
    Spot spot{turn, patch};
    for (spot.z = 0; spot.z < Section::side; ++spot.z) {
        spot.steps = Patch::steps[spot.z & 1].data();
        for (spot.x = 0; spot.x < Section::side; ++spot.x) {
            for (spot.y = 0; spot.y < Section::side; spot.y += lanes, out += lanes) {
                spot.at = seen + Patch::index(spot.x, spot.y, spot.z);
                store(rule(spot), out);
            }
        }
    }
    return gathered(spot.restless) != 0;
}

// Heat

/// Under the open sky, air and the top of the ground go half a degree towards what the height and the hour make it.
HWY_INLINE Wide shine(Spot& spot) {
    const Wide own = spot.own();
    const Wide sort = sort_of(own);
    const Wide over_ground = load(layer_numbers + spot.y) - spot.patch.sky[spot.z * Section::side + spot.x];
    const int warmth = spot.turn.climate.warmth;
    const Wide gain = is(sort, {snow, ice}) ? all(std::min(warmth, 0)) : all(warmth);
    const Wide goal = load(&spot.turn.climate.air[spot.patch.corner.y + spot.y]) + (over_ground == 0 ? gain : Wide{});
    const Wide off = within(goal, 0, 255) - heat_of(own);
    const Wide step = off > 2 ? all(1) : off < -2 ? all(-1) : Wide{};
    return add_heat(own, (over_ground < 0) | is(sort, {glass, bedrock}) ? Wide{} : step);
}

/// A block's heat, and over it the share of a difference that it conducts, out of 256.
HWY_INLINE Wide digest_for_heat(Wide blocks) {
    const Wide sort = sort_of(blocks);
    const Wide conductance = is(sort, gases | KindSet{snow, wood, leaves, needles}) ? all(4) : all(16);
    return heat_of(blocks) | (is(sort, {glass, bedrock}) ? Wide{} : conductance) << 8;
}

/// Most flows are a fraction of the half degree that a block can store, so they are rounded up in that share of the
/// turns. The four axes take turns at it, which keeps a block from giving to all at once and overshooting.
HWY_INLINE Wide conduct(Spot& spot) {
    const auto rounding = static_cast<int>(spot.turn.number * 159);
    const Wide own = spot.own();
    const Wide heat = own & 255;
    Wide gain{};
#pragma GCC unroll 8
    for (int side = 0; side < 8; ++side) {
        const Wide other = spot.next(side);
        const Wide gap = (other & 255) - heat;
        const Wide conductance = Unsigned(gap + 2) > 4 ? least(own, other) >> 8 : Wide{};
        const int up = (rounding + 64 * (side < 6 ? side % 3 : 3)) & 255;
        gain += (gap * conductance + (gap < 0 ? all(255 - up) : all(up))) >> 8;
        spot.restless |= conductance;
    }
    return add_heat(load(spot.patch.bits + Patch::index(spot.x, spot.y, spot.z)), gain);
}

bool sweep_heat(const Turn& turn, const Patch& patch, Block* out) {
    HWY_ALIGN std::uint32_t digest[Patch::volume];
    for (int at = Patch::index(-2, -2, -1); at < Patch::index(-2, -2, Section::side + 1); at += lanes)
        store(digest_for_heat(load(patch.bits + at)), digest + at);
    return sweep<conduct>(turn, patch, digest, out);
}

// Water in the air

HWY_INLINE Wide saturation(Wide blocks) { return within((heat_of(blocks) >> 2) - 18, 2, 20); }
HWY_INLINE Wide thirst_of_air(Wide blocks) { return positive(saturation(blocks) - amount_of(blocks)); }

HWY_INLINE Wide rising(Spot& spot, Wide lower, Wide upper) {
    const Climate& climate = spot.turn.climate;
    const Wide sort = wet_sort_of(lower);
    const Wide held = amount_of(lower);
    const Wide heat = heat_of(lower);
    const Wide is_open = is(wet_sort_of(upper), gases);
    const Wide room = thirst_of_air(upper);

    // Soil keeps 32 up to 24 degrees, and nothing at 40.
    const Wide kept = is(sort, soils) ? within(heat_at(40) - heat, 0, 32) : Wide{};
    const Wide spare = is_open & is(sort, soils | KindSet{water, fog}) ? least(positive(held - kept), room) : Wide{};
    const Wide rate = positive(heat - freezing) * climate.evaporation;
    spot.restless |= least(spare, rate);
    const Wide evaporated = least(spare, (rate + spot.dice()) >> 16);

    const Wide surplus = positive(held - amount_of(upper));
    const Wide mixed = most(least(surplus >> 1, room), is(sort, cloud) ? surplus >> 3 : Wide{});
    const Wide ceiling = heat_of(upper) > climate.cloud_heat ? room : positive(least_water - 1 - amount_of(upper));
    const Wide is_warmer = heat > most(heat_of(upper), all(climate.cloud_heat));
    const Wide lifted = is_warmer ? least(least(held, all(climate.lift)), ceiling) : mixed;
    return is_open & is(sort, {air, cloud}) ? lifted : evaporated;
}

/// Wet blocks give water to the air over them, and air that is warmer than the block above hands its water up.
HWY_INLINE Wide rise(Spot& spot) {
    const Wide own = spot.own();
    return add_amount(own, rising(spot, spot.below(), own) - rising(spot, own, spot.above()));
}

HWY_INLINE Wide mixing(Wide from, Wide to) {
    const Wide giver = wet_sort_of(from);
    const Wide taker = wet_sort_of(to);
    const Wide surplus = positive(amount_of(from) - amount_of(to));
    const Wide drifted =
        most(least(least(surplus >> 1, all(2)), thirst_of_air(to)), is(giver, cloud) ? surplus >> 2 : Wide{});
    const Wide soaked = least(within(soil_holds - amount_of(to), 0, 4), amount_of(from));
    const Wide seeped = is(giver, soils) ? surplus >> 3 : is(giver, water) ? soaked : Wide{};
    return is(giver, gases) & is(taker, gases) ? drifted : is(taker, soils) ? seeped : Wide{};
}

/// Water drifts through air and seeps through soil, towards one side in a turn.
HWY_INLINE Wide mix(Spot& spot) {
    const Wide own = spot.own();
    const int side = static_cast<int>(spot.turn.side);
    return add_amount(own, mixing(spot.next((side + 3) % 6), own) - mixing(own, spot.next(side)));
}

/// What a block of water or air is, by what it holds. Fog is cloud that rests on something.
HWY_INLINE Wide at_rest(Wide blocks, Wide sort_below) {
    const Wide mist = is(sort_below, {air, cloud, rain}) ? number(cloud) : number(fog);
    const Wide held = amount_of(blocks);
    return held >= least_water ? number(water) : held > saturation(blocks) ? mist : number(air);
}

HWY_INLINE Wide condense(Spot& spot) {
    constexpr int heavy = 24;
    const Wide own = spot.own();
    const Wide sort = wet_sort_of(own);
    const Wide kind = at_rest(own, wet_sort_of(spot.below()));
    const Wide rains = spot.happens(is(sort, cloud) & (amount_of(own) >= heavy), spot.turn.climate.rain);
    const Wide pressure = kind == number(water) ? pressure_of(own) : Wide{};
    return is(sort, gases | KindSet{water}) ? with_pressure(with_kind(own, rains ? number(rain) : kind), pressure)
                                            : own;
}

/// A degree either way, so that nothing flickers at zero.
HWY_INLINE Wide freeze(Spot& spot) {
    const Wide own = spot.own();
    const Wide sort = wet_sort_of(own);
    const Wide frozen = with_pressure(with_kind(own, amount_of(own) > full / 2 ? number(ice) : number(snow)), Wide{});
    return is(sort, water) & (heat_of(own) <= freezing - 2)         ? frozen
           : is(sort, {ice, snow}) & (heat_of(own) >= freezing + 2) ? with_kind(own, number(water))
                                                                    : own;
}

// Water on the ground

HWY_INLINE Wide falling(Wide upper, Wide lower) {
    const Wide taker = wet_sort_of(lower);
    const Wide holds = is(taker, liquids | KindSet{snow}) ? all(full) : is(taker, soils) ? all(soil_holds) : Wide{};
    // With a gas it changes amounts, so a drop stays whole on its way down.
    const Wide held = amount_of(upper);
    const Wide flow = is(taker, gases) ? held - amount_of(lower) : least(held, holds - amount_of(lower));
    return is(wet_sort_of(upper), liquids) ? positive(flow) : Wide{};
}

/// Water that is on its way down is rain. Pressure grows by a metre a layer, from what levelling sets under a roof.
HWY_INLINE Wide fall(Spot& spot) {
    const Wide own = spot.own();
    const Wide above = spot.above();
    const Wide under = wet_sort_of(spot.below());
    const Wide arrived = falling(above, own);
    const Wide moved = add_amount(own, arrived - falling(own, spot.below()));

    const Wide falls_on = (arrived > 0) & ((amount_of(moved) < least_water) | is(under, gases | KindSet{rain}));
    const Wide kind = falls_on ? number(rain) : at_rest(moved, under);
    const Wide over = wet_sort_of(above);
    const Wide roofed = is(over, gases | liquids) | (amount_of(moved) < deep_water) ? Wide{} : pressure_of(own);
    const Wide pressure = is(over, water) ? least(pressure_of(above) + 1, all(Block::max_pressure)) : roofed;
    const Wide settled = with_pressure(with_kind(moved, kind), kind == number(water) ? pressure : Wide{});
    const Wide sort = wet_sort_of(own);
    return is(sort, liquids) | (is(sort, gases) & (arrived > 0)) ? settled : moved;
}

/// Water gives each lower neighbour an eighth of the difference. A puddle stops at twice the depth that is still water.
HWY_INLINE Wide spread(Spot& spot) {
    const Wide own = spot.own();
    const Wide sort = wet_sort_of(own);
    const Wide held = amount_of(own);
    const Wide gives_to = is(sort, water) ? (held >= 2 * least_water ? all(static_cast<int>((gases | liquids).bits))
                                                                     : all(static_cast<int>(liquids.bits)))
                                          : Wide{};
    const Wide takes_from = is(sort, liquids) ? Wide{} : is(sort, gases) ? all(2 * least_water) : all(full + 1);
    Wide gain{};
#pragma GCC unroll 6
    for (int side = 0; side < 6; ++side) {
        const Wide other = spot.next(side);
        const Wide its_sort = wet_sort_of(other);
        const Wide gap = amount_of(other) - held;
        gain += is(its_sort, water) & (amount_of(other) >= takes_from) ? positive(gap) >> 3 : Wide{};
        gain -= (its_sort & gives_to) != 0 ? positive(-gap) >> 3 : Wide{};
    }
    const Wide moved = add_amount(own, gain);
    return is(sort, gases) & (gain > 0) ? with_kind(moved, number(rain)) : moved;
}

// The ground itself

HWY_INLINE Wide sink(Spot& spot) {
    const Wide own = spot.own();
    const Wide sinks = is(sort_of(own), sand) & is(sort_of(spot.below()), gases | liquids);
    const Wide yields = is(sort_of(spot.above()), sand) & is(sort_of(own), gases | liquids);
    return sinks ? spot.below() : yields ? spot.above() : own;
}

HWY_INLINE Wide grow(Spot& spot) {
    const Wide own = spot.own();
    const Wide sort = wet_sort_of(own);
    const Wide is_open = is(sort_of(spot.above()), gases | KindSet{rain});
    const Wide sprouts = is(sort, soil) & is_open & (amount_of(own) >= 24) & (heat_of(own) >= heat_at(5));
    const Wide withers = is(sort, grass) & (~is_open | (amount_of(own) < 12));
    const Wide other = with_kind(own, sprouts ? number(grass) : number(soil));
    return spot.happens(sprouts | withers, spot.turn.climate.growth) ? other : own;
}

bool apply_rule(NatureRule rule, const Turn& turn, const Patch& patch, Block* out) {
    switch (rule) {
        case NatureRule::sun: return sweep<shine>(turn, patch, patch.bits, out);
        case NatureRule::heat: return sweep_heat(turn, patch, out);
        case NatureRule::rise: return sweep<rise>(turn, patch, patch.bits, out);
        case NatureRule::mix: return sweep<mix>(turn, patch, patch.bits, out);
        case NatureRule::condense: return sweep<condense>(turn, patch, patch.bits, out);
        case NatureRule::freeze: return sweep<freeze>(turn, patch, patch.bits, out);
        case NatureRule::fall: return sweep<fall>(turn, patch, patch.bits, out);
        case NatureRule::spread: return sweep<spread>(turn, patch, patch.bits, out);
        case NatureRule::sand: return sweep<sink>(turn, patch, patch.bits, out);
        default: return sweep<grow>(turn, patch, patch.bits, out);
    }
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(apply_rule);

bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Patch& patch, Block* out) {
    return SHOAL_SIMD_DISPATCH(simd, apply_rule)(rule, turn, patch, out);
}

}  // namespace shoal::detail::hex
#endif
