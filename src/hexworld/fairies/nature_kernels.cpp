// Shoal's own rules. Each is a function of the blocks as they were before the turn, in whole numbers, so no order or
// width can change a result. Where something moves, the giver and the taker work out the same flow from the same pair.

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

HWY_INLINE Mask is_gas(Wide kind) { return is<air, fog, cloud>(kind); }
HWY_INLINE Mask is_liquid(Wide kind) { return is<water, rain>(kind); }
HWY_INLINE Mask is_soil(Wide kind) { return is<soil, grass>(kind); }

/// All that a rule goes by.
struct Scene {
    /// It leaves the arrays as they are.
    Scene(const Turn& its_turn, const Site& its_site) : turn(its_turn), site(its_site) {}

    const Turn& turn;
    const Site& site;
    Neighborhood near;
    /// What a rule works out beforehand: a plane of its own, and two bytes for each column.
    alignas(64) Byte digest[plane_bytes];
    Byte notes[2][columns_a_section + 16];
};

/// The blocks of one vector.
struct Spot {
    HWY_INLINE Blocks own() const { return scene.near.planes.at(at); }
    HWY_INLINE int step(int side) const {
        const ivec3 way = HexGrid::step(column >> 4, HexGrid::sides[side]);
        return plane_index(way.x, way.z) - plane_index(0, 0);
    }
    HWY_INLINE Blocks next(int side) const { return scene.near.planes.at(at + step(side)); }
    HWY_INLINE Wide layer() const { return load(lane_numbers.data() + at % Section::side) & 15; }
    HWY_INLINE Blocks above() const {
        return pick(layer() == 15, scene.near.ceiling.at<by_column>(column), scene.near.planes.at(at + 1));
    }
    HWY_INLINE Blocks below() const {
        return pick(layer() == 0, scene.near.floor.at<by_column>(column), scene.near.planes.at(at - 1));
    }
    HWY_INLINE Wide note(int number) const { return by_column(scene.notes[number] + column); }

    /// The lanes that are `ripe`, in the columns that `roll_chance` has picked.
    HWY_INLINE Mask happens(Mask ripe, int chance) {
        restless |= only(ripe, all(chance > 0));
        return ripe & (note(0) != 0);
    }

    const Scene& scene;
    const Climate& climate = scene.turn.climate;
    int at = 0;
    int column = 0;
    Wide restless = {};
};

template <Blocks (*rule)(Spot&)>
HWY_NOINLINE bool sweep(const Scene& scene, Block* HWY_RESTRICT out) {
    Spot spot{scene};
    const Block* const upcoming = scene.site.upcoming ? scene.site.upcoming : out;
    for (int i = 0; i < Section::volume; i += lanes) {
        for (int line = 0; line < lanes && i % Section::side == 0; line += Section::side)
            __builtin_prefetch(upcoming + i + line, 0, 2);
        spot.column = i / Section::side;
        spot.at = plane_index(0, i / 256) + i % 256;
        store(rule(spot), out + i);
    }
    return any(spot.restless);
}

/// Calls `note(column, dice)`, with dice from 0 to 65,535.
template <class F>
HWY_INLINE void roll(const Scene& scene, const F& note) {
    for (int column = 0; column < columns_a_section; column += 4) {
        const std::uint64_t dice =
            scene.turn.dice(scene.site.corner.x + (column & 15), scene.site.corner.z + (column >> 4));
        for (int i = 0; i < 4; ++i) note(column + i, static_cast<int>(dice >> 16 * i & 0xffff));
    }
}

void roll_chance(Scene& scene, int chance) {
    roll(scene, [&](int column, int dice) { scene.notes[0][column] = dice < chance; });
}

// Heat

/// Under the open sky, air and the top of the ground go half a degree towards what the height and the hour make it.
HWY_INLINE Blocks shine(Spot& spot) {
    const Blocks own = spot.own();
    const Wide depth = 16 - spot.layer();
    const Mask is_ground = depth == spot.note(0);
    const Wide ambient = by_layer(&spot.climate.air[spot.scene.site.corner.y + spot.at % Section::side]);
    const Wide warmer = only(is_ground & ~is<snow, ice>(own.kind()), all(std::max(spot.climate.warmth, 0)));
    const Wide colder = only(is_ground, all(std::max(-spot.climate.warmth, 0)));
    const Wide goal = over(ambient + least(warmer, full - ambient), colder);
    const Wide step = only(over(goal, own.heat) > 2, all(1)) - only(over(own.heat, goal) > 2, all(1));
    return own.gain_heat(only((depth <= spot.note(0)) & ~is<glass, bedrock>(own.kind()), step));
}

enum Conduction : Byte { insulates, slowly, quickly };

HWY_INLINE Wide conduction_of(Wide kind) {
    const Mask is_light = is_gas(kind) | is<snow, wood, leaves, needles>(kind);
    return is<glass, bedrock>(kind) ? all(insulates) : is_light ? all(slowly) : all(quickly);
}

/// Two blocks that are over a degree apart pass on a 16th of that, or a 64th. It is mostly a fraction of what a block
/// can store, and is rounded up in that share of the turns. The four axes take turns at this, which keeps a block from
/// giving to all at once and overshooting.
HWY_INLINE Wide conducted(Spot& spot, Wide heat, Wide other, Wide conduction, int axis) {
    const auto rounding = static_cast<Byte>(spot.scene.turn.number * 159 + std::uint64_t{64} * axis);
    const Wide gap = least(most(heat, other) - least(heat, other), all(192));
    const Wide rate = only(gap > 2, conduction);
    const Wide flow =
        rate == all(quickly) ? (gap + all(rounding >> 4)) >> 4 : only(rate != 0, (gap + all(rounding >> 2)) >> 6);
    spot.restless |= rate;
    return other > heat ? flow : -flow;
}

HWY_INLINE Blocks conduct(Spot& spot) {
    const Blocks own = spot.own();
    const Byte* const digest = spot.scene.digest + spot.at;
    const Wide conduction = load(digest);
    const Blocks above = spot.above();
    const Blocks below = spot.below();
    Wide gain = conducted(spot, own.heat, above.heat, least(conduction, conduction_of(above.kind())), 3) +
                conducted(spot, own.heat, below.heat, least(conduction, conduction_of(below.kind())), 3);
#pragma GCC unroll 6
    for (int side = 0; side < 6; ++side)
        gain += conducted(spot, own.heat, spot.next(side).heat, least(conduction, load(digest + spot.step(side))),
                          side % 3);
    return own.gain_heat(gain);
}

void digest_conduction(Scene& scene) {
    for (int at = 0; at < plane_bytes; at += lanes) {
        const Wide conduction = conduction_of(scene.near.planes.at(at).kind());
        std::memcpy(scene.digest + at, &conduction, lanes);
    }
}

// Water in the air

HWY_INLINE Wide saturation(const Blocks& blocks) { return least(most(blocks.heat >> 2, all(20)), all(38)) - 18; }
HWY_INLINE Wide room_in_air(const Blocks& blocks) { return over(saturation(blocks), blocks.amount); }

/// The rate has 16 bits after the point. One byte of the dice rounds it to 8, and the other rounds the result.
void roll_evaporation(Scene& scene) {
    roll(scene, [&, rate = scene.turn.climate.evaporation](int column, int dice) {
        scene.notes[0][column] = static_cast<Byte>((rate + (dice & 255)) >> 8);
        scene.notes[1][column] = static_cast<Byte>(dice >> 8);
    });
}

HWY_INLINE Wide rising(Spot& spot, const Blocks& lower, const Blocks& upper) {
    const Wide kind = lower.wet();
    const Mask is_open = is_gas(upper.wet());
    const Wide room = room_in_air(upper);

    // Soil keeps 32 up to 24 degrees, and nothing at 40.
    const Wide kept = only(is_soil(kind), least(over(all(heat_at(40)), lower.heat), all(32)));
    const Wide spare = only(is_open & (is_soil(kind) | is<water, fog>(kind)), least(over(lower.amount, kept), room));
    const Wide warmth = over(lower.heat, all(freezing));
    spot.restless |= least(least(spare, warmth), all(spot.climate.evaporation > 0));
    const Wide evaporated = least(spare, scaled(warmth, spot.note(0), spot.note(1)));

    const Wide surplus = over(lower.amount, upper.amount);
    const Wide mixed = most(least(surplus >> 1, room), only(is<cloud>(kind), surplus >> 3));
    const Wide cloud_heat = all(spot.climate.cloud_heat);
    const Wide space = upper.heat > cloud_heat ? room : over(all(least_water - 1), upper.amount);
    const Wide lifted =
        lower.heat > most(upper.heat, cloud_heat) ? least(least(lower.amount, all(spot.climate.lift)), space) : mixed;
    return (is_open & is<air, cloud>(kind)) ? lifted : evaporated;
}

/// Wet blocks give water to the air over them, and air that is warmer than the block above hands its water up.
HWY_INLINE Blocks rise(Spot& spot) {
    const Blocks own = spot.own();
    return own.gain(rising(spot, spot.below(), own) - rising(spot, own, spot.above()));
}

HWY_INLINE Wide mixing(const Blocks& from, const Blocks& to) {
    const Wide giver = from.wet();
    const Wide taker = to.wet();
    const Wide surplus = over(from.amount, to.amount);
    const Wide drifted =
        most(least(least(surplus >> 1, all(2)), room_in_air(to)), only(is<cloud>(giver), surplus >> 2));
    const Wide soaked = least(least(over(all(soil_holds), to.amount), all(4)), from.amount);
    const Wide seeped = is_soil(giver) ? surplus >> 3 : only(is<water>(giver), soaked);
    return (is_gas(giver) & is_gas(taker)) ? drifted : only(is_soil(taker), seeped);
}

/// Water drifts through air and seeps through soil, towards one side in a turn.
HWY_INLINE Blocks mix(Spot& spot) {
    const Blocks own = spot.own();
    const int side = static_cast<int>(spot.scene.turn.side);
    return own.gain(mixing(spot.next((side + 3) % 6), own) - mixing(own, spot.next(side)));
}

/// What a block of water or air is, by what it holds. Fog is cloud that rests on something.
HWY_INLINE Wide at_rest(const Blocks& blocks, Wide kind_below) {
    const Wide mist = is<air, cloud, rain>(kind_below) ? all(cloud) : all(fog);
    return blocks.amount >= least_water ? all(water) : blocks.amount > saturation(blocks) ? mist : all(air);
}

HWY_INLINE Blocks condense(Spot& spot) {
    constexpr int heavy = 24;
    const Blocks own = spot.own();
    const Wide kind = at_rest(own, spot.below().wet());
    const Mask rains = spot.happens(is<cloud>(own.wet()) & (own.amount >= heavy), spot.climate.rain);
    const Blocks changed = own.with_kind(rains ? all(rain) : kind).with_pressure(only(is<water>(kind), own.pressure()));
    return pick(is_gas(own.wet()) | is<water>(own.wet()), changed, own);
}

/// A degree either way, so that nothing flickers at zero.
HWY_INLINE Blocks freeze(Spot& spot) {
    const Blocks own = spot.own();
    const Blocks frozen = own.with_kind(own.amount > full / 2 ? all(ice) : all(snow)).with_pressure(Wide{});
    const Mask melts = is<ice, snow>(own.wet()) & (own.heat >= freezing + 2);
    return pick(is<water>(own.wet()) & (own.heat <= freezing - 2), frozen,
                own.with_kind(melts ? all(water) : own.kind()));
}

// Water on the ground

HWY_INLINE Wide falling(const Blocks& upper, const Blocks& lower) {
    const Wide taker = lower.wet();
    const Wide holds = is<water, rain, snow>(taker) ? all(full) : only(is_soil(taker), all(soil_holds));
    // With a gas it changes amounts, so a drop stays whole on its way down.
    const Wide flow = least(upper.amount, over(is_gas(taker) ? upper.amount : holds, lower.amount));
    return only(is_liquid(upper.wet()), flow);
}

/// Water that is on its way down is rain. Pressure grows by a metre a layer, from what levelling sets under a roof.
HWY_INLINE Blocks fall(Spot& spot) {
    const Blocks own = spot.own();
    const Blocks above = spot.above();
    const Blocks below = spot.below();
    const Wide arrived = falling(above, own);
    const Blocks moved = own.gain(arrived - falling(own, below));

    const Mask falls_on = (arrived != 0) & ((moved.amount < least_water) | is_gas(below.wet()) | is<rain>(below.wet()));
    const Wide kind = falls_on ? all(rain) : at_rest(moved, below.wet());
    const Mask is_roofed = ~(is_gas(above.wet()) | is_liquid(above.wet())) & (moved.amount >= deep_water);
    const Wide pressure = is<water>(above.wet()) ? least(above.pressure() + 1, all(Block::max_pressure))
                                                 : only(is_roofed, own.pressure());
    const Blocks settled = moved.with_kind(kind).with_pressure(only(is<water>(kind), pressure));
    return pick(is_liquid(own.wet()) | (is_gas(own.wet()) & (arrived != 0)), settled, moved);
}

/// Water gives each lower neighbour an eighth of the difference. A puddle stops at twice the depth that is still water.
HWY_INLINE Wide spreading(const Blocks& from, const Blocks& to) {
    const Mask takes = is_liquid(to.wet()) | (is_gas(to.wet()) & (from.amount >= 2 * least_water));
    return only(is<water>(from.wet()) & takes, over(from.amount, to.amount) >> 3);
}

HWY_INLINE Blocks spread(Spot& spot) {
    const Blocks own = spot.own();
    Wide gain{};
#pragma GCC unroll 6
    for (int side = 0; side < 6; ++side) gain += spreading(spot.next(side), own) - spreading(own, spot.next(side));
    return own.with_kind((is_gas(own.wet()) & (gain != 0)) ? all(rain) : own.kind()).gain(gain);
}

// The ground itself

HWY_INLINE Mask sinks(const Blocks& upper, const Blocks& lower) {
    return is<sand>(upper.kind()) & (is_gas(lower.kind()) | is_liquid(lower.kind()));
}

HWY_INLINE Blocks sink(Spot& spot) {
    const Blocks own = spot.own();
    return pick(sinks(own, spot.below()), spot.below(), pick(sinks(spot.above(), own), spot.above(), own));
}

HWY_INLINE Blocks grow(Spot& spot) {
    constexpr int mild = heat_at(5);
    const Blocks own = spot.own();
    const Mask is_open = is<air, fog, cloud, rain>(spot.above().kind());
    const Mask sprouts = is<soil>(own.wet()) & is_open & (own.amount >= 24) & (own.heat >= mild);
    const Mask withers = is<grass>(own.wet()) & (~is_open | (own.amount < 12));
    const Wide other = sprouts ? all(grass) : all(soil);
    return own.with_kind(spot.happens(sprouts | withers, spot.climate.growth) ? other : own.kind());
}

bool apply_rule(NatureRule rule, const Turn& turn, const Site& site, Block* out) {
    Scene scene(turn, site);
    scene.near.gather(site);
    switch (rule) {
        case NatureRule::sun:
            site.find_daylight(gases | KindSet{rain, glass}, std::span(scene.notes[0]).first<columns_a_section>());
            return sweep<shine>(scene, out);
        case NatureRule::heat: digest_conduction(scene); return sweep<conduct>(scene, out);
        case NatureRule::rise: roll_evaporation(scene); return sweep<rise>(scene, out);
        case NatureRule::condense: roll_chance(scene, turn.climate.rain); return sweep<condense>(scene, out);
        case NatureRule::grass: roll_chance(scene, turn.climate.growth); return sweep<grow>(scene, out);
        case NatureRule::mix: return sweep<mix>(scene, out);
        case NatureRule::spread: return sweep<spread>(scene, out);
        case NatureRule::fall: return sweep<fall>(scene, out);
        case NatureRule::sand: return sweep<sink>(scene, out);
        default: return sweep<freeze>(scene, out);
    }
}

}  // namespace shoal::detail::hex::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::detail::hex {

HWY_EXPORT(apply_rule);

bool apply_rule(SimdTarget simd, NatureRule rule, const Turn& turn, const Site& site, Block* out) {
    return SHOAL_SIMD_DISPATCH(simd, apply_rule)(rule, turn, site, out);
}

}  // namespace shoal::detail::hex
#endif
