#include "hexworld/fairies/levelling.hpp"

#include <shoal/hexworld/nature.hpp>

#include <bit>

#include "hexworld/fairies/patch.hpp"
#include "hexworld/fields.hpp"

namespace shoal::detail::hex {
namespace {

constexpr int brim = Block::max_amount;

std::uint64_t surface_key(ivec3 cell, int amount) {
    return static_cast<std::uint64_t>(brim * cell.y + amount) << 32 | static_cast<unsigned>(cell.z) << 20 |
           static_cast<unsigned>(cell.x << 8 | cell.y);
}

int level_in(std::uint64_t key) { return static_cast<int>(key >> 32); }
ivec3 cell_in(std::uint64_t key) { return ivec3(key >> 8 & 4095, key & 255, key >> 20 & 4095); }

/// The whole runs of `marks` that have any of `seeds`.
unsigned runs_with(unsigned marks, unsigned seeds) {
    unsigned runs = 0;
    while (marks != 0) {
        const unsigned lowest = marks & ~(marks + (marks & -marks));
        if ((lowest & seeds) != 0) runs |= lowest;
        marks &= ~lowest;
    }
    return runs;
}

/// From one surface to another that is so much lower. It leaves no film that would turn to fog, if it can help it.
int flow_between(Block giver, Block taker, int drop, int rate) {
    int flow = std::min(drop / 2, rate);
    if (flow > 0 && giver.amount() - flow < Nature::least_water)
        flow = giver.amount() < drop ? giver.amount() : giver.amount() - Nature::least_water;
    return std::clamp(flow, 0, brim - taker.amount());
}

}  // namespace

std::span<const Leveller::Edit> Leveller::turn(Range& range, FairySet fairy, int rate, SimdTarget simd) {
    plots_ = range.plots();
    simd_ = simd;
    slots_.assign(plots_.size() * section_count, -1);
    waters_used_ = 0;
    edits_.clear();
    for (const Plot& plot : plots_) {
        for (int section = 0; section < section_count; ++section) {
            const Water* const water = (plot.awake[section] & fairy) != 0 ? water_of(&plot, section) : nullptr;
            for (int column = 0; water && column < std::ssize(water->left); ++column) {
                // Each run of a column may be of another body.
                while (const unsigned left = water->left[column]) {
                    reach(&plot, section, column, left & -left);
                    while (!pending_.empty()) {
                        const Span span = pending_.back();
                        pending_.pop_back();
                        explore(span);
                    }
                    level(rate);
                }
            }
        }
    }
    return edits_;
}

Leveller::Water* Leveller::water_of(const Plot* plot, int section) {
    if (!plot || !plot->kinds_of(section).has(BlockKind::water)) return nullptr;
    int& slot = slots_[(plot - plots_.data()) * section_count + section];
    if (slot < 0) {
        slot = waters_used_++;
        if (slot == std::ssize(waters_)) waters_.push_back(std::make_unique<Water>());
        mark_deep_water(simd_, plot->chunk->sections[section], waters_[slot]->deep);
        waters_[slot]->left = waters_[slot]->deep;
    }
    return waters_[slot].get();
}

void Leveller::reach(const Plot* plot, int section, int column, unsigned layers) {
    Water* const water = water_of(plot, section);
    if (!water || (water->left[column] & layers) == 0) return;
    const unsigned runs = runs_with(water->left[column], layers);
    water->left[column] &= static_cast<std::uint16_t>(~runs);
    pending_.push_back({plot, section, column, runs});
}

void Leveller::explore(const Span& span) {
    const auto [plot, section, column, layers] = span;
    const Water& own = *water_of(plot, section);
    for (int side = 0; side < 6; ++side) {
        const ivec3 next = ivec3(column & 15, 0, column >> 4) + HexGrid::step(column >> 4, HexGrid::sides[side]);
        const int chunk = 4 + (next.x >> 4) + 3 * (next.z >> 4);
        const int its_column = (next.z & 15) << 4 | (next.x & 15);
        if (chunk != 4 || (own.left[its_column] & layers) != 0) reach(plot->around[chunk], section, its_column, layers);
    }
    if ((layers & 1) != 0) reach(plot, section - 1, column, 1U << 15);
    unsigned tops = layers & ~(layers >> 1);
    if (const Water* const over = layers >> 15 != 0 ? water_of(plot, section + 1) : nullptr;
        over && (over->deep[column] & 1) != 0) {
        reach(plot, section + 1, column, 1);
        tops &= ~(1U << 15);
    }
    for (; tops != 0; tops &= tops - 1) note_top(span, std::countr_zero(tops));
}

void Leveller::note_top(const Span& span, int y) {
    const auto block_at = [&](int layer) {
        return layer < HexGrid::layers ? span.plot->chunk->sections[layer >> 4][span.column << 4 | (layer & 15)] : wall;
    };
    ivec3 cell = ivec3(span.plot->place.x, span.section, span.plot->place.y) * Section::side +
                 ivec3(span.column & 15, y, span.column >> 4);
    Block top = block_at(cell.y);
    const Block over = block_at(cell.y + 1);
    if (!is_wet(over, gases | liquids)) roofed_.push_back({cell, top});
    if (is_wet(over, {BlockKind::water})) {
        top = over;
        ++cell.y;
    }
    top_layer_ = std::max(top_layer_, cell.y);
    givers_.push_back({surface_key(cell, top.amount()), top});
    if (top.amount() < brim) {
        takers_.push_back(givers_.back());
    } else if (is_wet(over, gases)) {
        takers_.push_back({surface_key(cell + ivec3(0, 1, 0), std::max(over.amount(), Nature::least_water)), over});
    }
}

// The highest surface gives to the lowest, the second highest to the second lowest, and so on. Every flow is downhill,
// so a body comes to rest.
void Leveller::level(int rate) {
    const auto edited = std::ssize(edits_);
    const int highest = level_in(std::ranges::max(givers_, {}, &Surface::key).key);
    const int lowest = takers_.empty() ? highest : level_in(std::ranges::min(takers_, {}, &Surface::key).key);
    const int middle = (highest + lowest) / 2;
    std::erase_if(givers_, [&](const Surface& giver) { return level_in(giver.key) <= std::max(middle, lowest + 1); });
    std::erase_if(takers_, [&](const Surface& taker) { return level_in(taker.key) > std::min(middle, highest - 2); });
    const auto pairs = std::min(std::ssize(givers_), std::ssize(takers_));
    const auto pick = [&](std::vector<Surface>& surfaces, auto order) {
        std::ranges::nth_element(surfaces, surfaces.begin() + pairs, order, &Surface::key);
        std::ranges::sort(surfaces.begin(), surfaces.begin() + pairs, order, &Surface::key);
    };
    pick(givers_, std::ranges::greater());
    pick(takers_, std::ranges::less());
    for (int i = 0; i < pairs; ++i) {
        const auto [from, giver] = givers_[i];
        const auto [to, taker] = takers_[i];
        const int flow = flow_between(giver, taker, level_in(from) - level_in(to), rate);
        if (flow == 0) continue;
        const Block drained = giver.with_amount(giver.amount() - flow);
        const Block filled = taker.with_amount(taker.amount() + flow);
        edits_.push_back(
            {cell_in(from), drained.amount() > 0 ? drained : drained.with_kind(BlockKind::air).with_pressure(0)});
        edits_.push_back(
            {cell_in(to), filled.amount() < Nature::least_water ? filled : filled.with_kind(BlockKind::water)});
    }

    // Under a roof the pressure is that of the highest surface. While water still moves, that is of no lasting use.
    if (edited == std::ssize(edits_)) {
        for (const auto& [cell, block] : roofed_) edits_.push_back({cell, block.with_pressure(top_layer_ - cell.y)});
    }
    givers_.clear();
    takers_.clear();
    roofed_.clear();
    top_layer_ = 0;
}

}  // namespace shoal::detail::hex
