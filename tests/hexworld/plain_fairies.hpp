#pragma once

#include "hexworld/fairies/builtin_fairies.hpp"

// The reference for the fairies, in the tests and the benchmark: one array with no chunks, no sleep and no SIMD. From
// the engine it takes only each fairy's schedule, the rates in fixed point, and the random numbers.
namespace plain {

using namespace shoal;
using enum BlockKind;
using detail::hex::heat_at;
using detail::hex::heat_of;
using detail::hex::NatureRule;
using detail::hex::Turn;

class Land {
public:
    /// From `layers` up, the world must be all glass, which no fairy changes or minds.
    explicit Land(const HexWorld& world, int layers = 256)
        : size(world.grid().cells()), height(layers), seed(world.seed()), age(world.age()) {
        blocks.resize(static_cast<std::size_t>(height) * size.x * size.y);
        each([&](ivec3 cell) { (*this)[cell] = world.block(cell); });
        for (int i = 0; i < size.x * size.y; ++i) {
            Column& column = columns_.emplace_back();
            for (int side = 0; int& next : column.next)
                next = column_of(beside({i % size.x, 0, i / size.x}, HexGrid::sides[side++]));
        }
    }

    template <class F>
    void each(const F& visit) const {
        for (int z = 0; z < size.y; ++z) {
            for (int x = 0; x < size.x; ++x) {
                for (int y = 0; y < height; ++y) visit(ivec3(x, y, z));
            }
        }
    }

    ivec3 beside(ivec3 cell, HexSide side) const { return grid_.neighbor(cell, side); }
    [[gnu::always_inline]] Block seen(const ivec3& cell) const { return seen_in(column_of(cell), cell.y); }
    [[gnu::always_inline]] Block seen(const ivec3& cell, HexSide side) const {
        if (side >= HexSide::up) return seen_in(column_of(cell), cell.y + (side == HexSide::up ? 1 : -1));
        return seen_in(columns_[column_of(cell)].next[static_cast<int>(side)], cell.y);
    }
    /// Stops simulating one column of chunks, which then looks like bedrock.
    void leave_out(int chunk_x) {
        for (int i = 0; i < std::ssize(columns_); ++i) columns_[i].is_live = i % size.x / 16 != chunk_x;
    }
    Block operator[](ivec3 cell) const { return blocks[index(cell)]; }
    Block& operator[](ivec3 cell) { return blocks[index(cell)]; }

    /// Each block becomes `rule(cell, block)`, all at once.
    template <class F>
    [[gnu::flatten]] void apply(const F& rule) {
        next_.resize(blocks.size());
        each([&](ivec3 cell) {
            const Block own = blocks[index(cell)];
            next_[index(cell)] = columns_[column_of(cell)].is_live ? rule(cell, own) : own;
        });
        blocks.swap(next_);
    }

    ivec2 size;
    int height;
    std::uint64_t seed;
    std::uint64_t age;
    std::vector<Block> blocks;

private:
    struct Column {
        std::array<int, 6> next{};
        bool is_live = true;
    };

    int column_of(const ivec3& cell) const { return cell.z * size.x + cell.x; }
    int index(const ivec3& cell) const { return column_of(cell) * height + cell.y; }
    [[gnu::always_inline]] Block seen_in(int column, int y) const {
        constexpr Block wall = Block::of(bedrock);
        return y >= 0 && y < height && columns_[column].is_live ? blocks[column * height + y] : wall;
    }

    HexGrid grid_{size / 16};
    std::vector<Column> columns_;
    std::vector<Block> next_;
};

inline bool is(Block block, KindSet kinds) { return kinds.has(block.kind()); }
inline bool wet(Block block, KindSet kinds) { return is(block, kinds) && block.constituent() == water; }
inline constexpr KindSet gas{air, fog, cloud};
inline constexpr KindSet liquid{water, rain};
inline constexpr KindSet earth{soil, grass};

inline Block warmed(Block block, int halves) {
    return block.with_celsius(block.celsius() + static_cast<float>(halves) / 2);
}
inline Block given(Block block, int amount) { return block.with_amount(block.amount() + amount); }
inline int room_in(Block block) { return std::max(Nature::saturation(block) - block.amount(), 0); }

inline int dice(const Turn& turn, ivec3 cell) {
    return static_cast<int>(turn.random_bits(cell.x / 4 * 4, cell.z) >> cell.x % 4 * 16 & 0xffff);
}

inline Block shine(const Land& land, const Turn& turn, ivec3 cell, Block own) {
    constexpr KindSet clear{air, fog, cloud, rain, glass};
    if (is(own, {glass, bedrock})) return own;
    for (ivec3 over = cell; ++over.y < land.height;) {
        if (!is(land.seen(over), clear)) return own;
    }
    int goal = turn.rates.air[cell.y];
    if (!is(own, clear) && (turn.rates.warmth < 0 || !is(own, {snow, ice}))) goal += turn.rates.warmth;
    const int off = std::clamp(goal, 0, 255) - heat_of(own);
    return std::abs(off) > 2 ? warmed(own, off > 0 ? 1 : -1) : own;
}

inline int conductance(Block block) {
    if (is(block, {glass, bedrock})) return 0;
    return is(block, {air, fog, cloud, snow, wood, leaves, needles}) ? 4 : 16;
}

inline Block conduct(const Land& land, const Turn& turn, ivec3 cell, Block own) {
    int gain = 0;
    for (int side = 0; side < 8; ++side) {
        const Block other = land.seen(cell, HexGrid::sides[side]);
        const int gap = heat_of(other) - heat_of(own);
        if (std::abs(gap) < 3) continue;
        const int axis = side < 6 ? side % 3 : 3;
        const int rounding = (static_cast<int>(turn.number % 256) * 159 + axis * 64) % 256;
        const int flow =
            (std::min(std::abs(gap), 192) * std::min(conductance(own), conductance(other)) + rounding) / 256;
        gain += gap > 0 ? flow : -flow;
    }
    return gain == 0 ? own : warmed(own, gain);
}

inline int rising(const Turn& turn, ivec3 cell, Block lower, Block upper) {
    if (!wet(upper, gas)) return 0;
    if (wet(lower, {water, fog, soil, grass})) {
        const int kept = is(lower, earth) ? std::clamp(heat_at(40) - heat_of(lower), 0, 32) : 0;
        const int rate =
            std::max(heat_of(lower) - heat_at(0), 0) * ((turn.rates.evaporation + dice(turn, cell) % 256) / 256);
        return std::max(std::min({(rate + dice(turn, cell) / 256) / 256, lower.amount() - kept, room_in(upper)}), 0);
    }
    if (!wet(lower, {air, cloud})) return 0;
    if (heat_of(lower) > heat_of(upper) && heat_of(lower) > turn.rates.cloud_heat) {
        const int room = heat_of(upper) > turn.rates.cloud_heat ? room_in(upper) : std::max(31 - upper.amount(), 0);
        return std::min({lower.amount(), turn.rates.lift, room});
    }
    const int surplus = std::max(lower.amount() - upper.amount(), 0);
    return std::max(std::min(surplus / 2, room_in(upper)), is(lower, {cloud}) ? surplus / 8 : 0);
}

inline int mixing(Block from, Block to) {
    const int surplus = std::max(from.amount() - to.amount(), 0);
    if (wet(from, gas) && wet(to, gas))
        return std::max(std::min({surplus / 2, 2, room_in(to)}), is(from, {cloud}) ? surplus / 4 : 0);
    if (!wet(to, earth)) return 0;
    if (wet(from, earth)) return surplus / 8;
    return wet(from, {water}) ? std::max(std::min({4, 64 - to.amount(), from.amount()}), 0) : 0;
}

inline BlockKind at_rest(Block block, Block below) {
    if (block.amount() >= 32) return water;
    if (block.amount() <= Nature::saturation(block)) return air;
    return wet(below, {air, cloud, rain}) ? cloud : fog;
}

inline Block condense(const Turn& turn, ivec3 cell, Block own, Block below) {
    if (!wet(own, {air, fog, cloud, water})) return own;
    const BlockKind kind = at_rest(own, below);
    if (kind != water) own = own.with_pressure(0);
    const bool rains = is(own, {cloud}) && own.amount() >= 24 && dice(turn, cell) < turn.rates.rain;
    return own.with_kind(rains ? rain : kind);
}

inline Block freeze(Block own) {
    if (wet(own, {water}) && own.celsius() <= -1)
        return own.with_kind(own.amount() >= 128 ? ice : snow).with_pressure(0);
    return wet(own, {ice, snow}) && own.celsius() >= 1 ? own.with_kind(water) : own;
}

inline int falling(Block upper, Block lower) {
    if (!wet(upper, liquid)) return 0;
    if (wet(lower, gas)) return std::max(upper.amount() - lower.amount(), 0);
    if (wet(lower, {water, rain, snow})) return std::min(upper.amount(), 255 - lower.amount());
    return wet(lower, earth) ? std::clamp(64 - lower.amount(), 0, upper.amount()) : 0;
}

inline Block fall(Block above, Block own, Block below) {
    const int arrived = falling(above, own);
    const Block moved = given(own, arrived - falling(own, below));
    if (!wet(own, liquid) && !(wet(own, gas) && arrived > 0)) return moved;
    const bool falls_on = arrived > 0 && (moved.amount() < 32 || wet(below, {air, fog, cloud, rain}));
    const Block settled = moved.with_kind(falls_on ? rain : at_rest(moved, below));
    if (!is(settled, {water})) return settled.with_pressure(0);
    if (wet(above, {water})) return settled.with_pressure(above.pressure() + 1);
    return wet(above, gas | liquid) || settled.amount() < 192 ? settled.with_pressure(0) : settled;
}

inline int spreading(Block from, Block to) {
    if (!wet(from, {water}) || !(wet(to, liquid) || (wet(to, gas) && from.amount() >= 64))) return 0;
    return std::max(from.amount() - to.amount(), 0) / 8;
}

inline Block spread(const Land& land, ivec3 cell, Block own) {
    if (!wet(own, gas | liquid)) return own;
    int gain = 0;
    for (int side = 0; side < 6; ++side) {
        const Block other = land.seen(cell, HexGrid::sides[side]);
        gain += spreading(other, own) - spreading(own, other);
    }
    return given(gain > 0 && is(own, gas) ? own.with_kind(rain) : own, gain);
}

inline Block sink(Block above, Block own, Block below) {
    if (is(own, {sand}) && is(below, gas | liquid)) return below;
    return is(above, {sand}) && is(own, gas | liquid) ? above : own;
}

inline Block grow(const Turn& turn, ivec3 cell, Block above, Block own) {
    if (!wet(own, earth) || dice(turn, cell) >= turn.rates.growth) return own;
    const bool is_open = is(above, {air, fog, cloud, rain});
    if (is(own, {grass})) return is_open && own.amount() >= 12 ? own : own.with_kind(soil);
    return is_open && own.amount() >= 24 && own.celsius() >= 5 ? own.with_kind(grass) : own;
}

/// One body of deep water.
class Body {
public:
    static bool is_deep(Block block) { return wet(block, {water}) && block.amount() >= 192; }

    void note(const Land& land, ivec3 cell) {
        const Block over = land.seen(cell, HexSide::up);
        if (is_deep(over)) return;
        if (!wet(over, gas | liquid)) roofed_.push_back(cell);
        cell.y += wet(over, {water}) ? 1 : 0;
        top_layer_ = std::max(top_layer_, cell.y);
        givers_.push_back({255 * cell.y + land.seen(cell).amount(), cell.z, cell.x, cell.y});
        if (land.seen(cell).amount() < 255) {
            takers_.push_back(givers_.back());
        } else if (wet(over, gas)) {
            takers_.push_back({255 * (cell.y + 1) + std::max(over.amount(), 32), cell.z, cell.x, cell.y + 1});
        }
    }

    void level(const Land& before, Land& after, int rate) {
        std::ranges::sort(givers_, std::greater());
        std::ranges::sort(takers_);
        bool has_moved = false;
        for (std::size_t i = 0; i < takers_.size(); ++i) {
            const int highest = givers_[0][0];
            const int lowest = takers_[0][0];
            const int middle = (highest + lowest) / 2;
            if (givers_[i][0] <= std::max(middle, lowest + 1) || takers_[i][0] > std::min(middle, highest - 2)) break;
            const ivec3 from(givers_[i][2], givers_[i][3], givers_[i][1]);
            const ivec3 to(takers_[i][2], takers_[i][3], takers_[i][1]);
            const int held = before.seen(from).amount();
            const int drop = givers_[i][0] - takers_[i][0];
            int flow = std::min(drop / 2, rate);
            if (flow > 0 && held - flow < 32) flow = held < drop ? held : held - 32;
            flow = std::min(flow, 255 - before.seen(to).amount());
            if (flow <= 0) continue;
            has_moved = true;
            after[from] =
                flow < held ? given(after[from], -flow) : after[from].with_amount(0).with_kind(air).with_pressure(0);
            after[to] = given(after[to], flow);
            if (after[to].amount() >= 32) after[to] = after[to].with_kind(water);
        }
        for (const ivec3 cell : roofed_) {
            if (!has_moved) after[cell] = after[cell].with_pressure(top_layer_ - cell.y);
        }
    }

private:
    /// The surfaces that can give and take water, each as its level, row, column and layer.
    std::vector<std::array<int, 4>> givers_;
    std::vector<std::array<int, 4>> takers_;
    std::vector<ivec3> roofed_;
    int top_layer_ = 0;
};

inline void level(Land& land, int rate) {
    const Land before = land;
    Land unreached = land;
    before.each([&](ivec3 start) {
        if (!Body::is_deep(unreached.seen(start))) return;
        Body body;
        unreached[start] = {};
        for (std::vector<ivec3> pending{start}; !pending.empty();) {
            const ivec3 cell = pending.back();
            pending.pop_back();
            body.note(before, cell);
            for (const HexSide side : HexGrid::sides) {
                if (Body::is_deep(unreached.seen(cell, side)))
                    unreached[pending.emplace_back(land.beside(cell, side))] = {};
            }
        }
        body.level(before, land, rate);
    });
}

inline void take_turn(Land& land, NatureRule rule, const Turn& turn) {
    const auto above = [&](ivec3 cell) { return land.seen(cell + ivec3(0, 1, 0)); };
    const auto below = [&](ivec3 cell) { return land.seen(cell - ivec3(0, 1, 0)); };
    const auto rise = [&](ivec3 cell, Block own) {
        return given(own, rising(turn, cell, below(cell), own) - rising(turn, cell, own, above(cell)));
    };
    const auto mix = [&](ivec3 cell, Block own) {
        return given(
            own, mixing(land.seen(cell, HexGrid::opposite(turn.side)), own) - mixing(own, land.seen(cell, turn.side)));
    };
    switch (rule) {
        case NatureRule::sun: return land.apply([&](ivec3 cell, Block own) { return shine(land, turn, cell, own); });
        case NatureRule::heat: return land.apply([&](ivec3 cell, Block own) { return conduct(land, turn, cell, own); });
        case NatureRule::rise: return land.apply(rise);
        case NatureRule::mix: return land.apply(mix);
        case NatureRule::condense:
            return land.apply([&](ivec3 cell, Block own) { return condense(turn, cell, own, below(cell)); });
        case NatureRule::freeze: return land.apply([&](ivec3 /*cell*/, Block own) { return freeze(own); });
        case NatureRule::fall:
            return land.apply([&](ivec3 cell, Block own) { return fall(above(cell), own, below(cell)); });
        case NatureRule::spread: return land.apply([&](ivec3 cell, Block own) { return spread(land, cell, own); });
        case NatureRule::sand:
            return land.apply([&](ivec3 cell, Block own) { return sink(above(cell), own, below(cell)); });
        case NatureRule::grass:
            return land.apply([&](ivec3 cell, Block own) { return grow(turn, cell, above(cell), own); });
    }
}

inline void step(Land& land, const Nature& nature) {
    detail::hex::FixedPointRates rates(nature);
    rates.warmth = detail::hex::warmth_at(nature, land.age);
    for (const detail::hex::BuiltinFairy& builtin : detail::hex::builtin_fairies) {
        if (!detail::hex::is_due(builtin, nature, land.age)) continue;
        const Turn turn{rates, land.age / (nature.*builtin.every),
                        detail::hex::salt_of(land.seed, builtin.name, land.age), builtin.side};
        builtin.rule ? take_turn(land, *builtin.rule, turn) : level(land, nature.levelling);
    }
    ++land.age;
}

/// The first cell in which the reference and the world differ, if any.
inline std::optional<ivec3> difference(const Land& land, const HexWorld& world) {
    std::optional<ivec3> first;
    land.each([&](ivec3 cell) {
        if (!first && land[cell] != world.block(cell)) first = cell;
    });
    return first;
}

}  // namespace plain
