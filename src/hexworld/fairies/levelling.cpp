#include "hexworld/fairies/levelling.hpp"

#include <shoal/hexworld/nature.hpp>

#include <cstring>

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

Block block_over(const BodiesOfWater::Top& top, int height) {
    const int y = top.layer + height;
    return y < HexGrid::layers ? top.plot->chunk->sections[y >> 4][top.column << 4 | (y & 15)] : wall;
}

void prefetch(const BodiesOfWater::Top& top) {
    if (const Block* const blocks = top.plot->chunk->sections[top.layer >> 4].blocks())
        __builtin_prefetch(blocks + (top.column << 4));
}

/// From one surface to another that is so much lower. It leaves no film that would turn to fog, if it can help it.
int flow_between(Block giver, Block taker, int drop, int rate) {
    int flow = std::min(drop / 2, rate);
    if (flow > 0 && giver.amount() - flow < Nature::least_water)
        flow = giver.amount() < drop ? giver.amount() : giver.amount() - Nature::least_water;
    return std::clamp(flow, 0, brim - taker.amount());
}

}  // namespace

void Leveller::decide(JobSystem& jobs, const Range& range, FairySet fairy, int rate, SimdTarget simd) {
    bodies_.find(jobs, range, fairy, simd);
    constexpr std::size_t max_desks = 16;
    const std::size_t batch =
        std::max<std::size_t>(bodies_.size() / max_desks + 1, range.plots().size() > 4 ? 1 : bodies_.size());
    desks_.resize(max_desks);
    jobs.parallel_for(bodies_.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t body = begin; body < end; ++body) desks_[begin / batch].level(bodies_[body], rate);
    });

    by_slot_.resize(range.plots().size() * section_count);
    for (auto& edits : by_slot_) edits.clear();
    // No two are of one block, so their order does not matter.
    for (Desk& desk : desks_) {
        for (const auto& [key, block, slot] : desk.edits) {
            const ivec3 within = cell_in(key) & 15;
            by_slot_[slot].emplace_back(Section::index(within.x, within.y, within.z), block);
        }
        desk.edits.clear();
    }
}

void Leveller::apply(const Site& site, Block* out) const {
    const Site::Columns own(site, 4, 0);
    for (int column = 0; column < columns_a_section; column += 4)
        std::memcpy(out + std::ptrdiff_t{column} * Section::side, own[column], sizeof(Block) * 4 * Section::side);
    for (const auto& [index, block] : by_slot_[site.slot]) out[index] = block;
}

void Leveller::Desk::level(std::span<const BodiesOfWater::Top> body, int rate) {
    givers.clear();
    takers.clear();
    roofed.clear();
    constexpr std::size_t ahead = 12;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (i + ahead < body.size()) prefetch(body[i + ahead]);
        note(body[i]);
    }
    const int top_layer = cell_in(std::ranges::max(givers, {}, &Surface::key).key).y;
    // Under a roof the pressure is that of the highest surface. While water still moves, that is of no lasting use.
    if (pair_up(rate)) return;
    for (const auto& [key, block, slot] : roofed) {
        const Block pressed = block.with_pressure(top_layer - cell_in(key).y);
        if (pressed != block) edits.push_back({key, pressed, slot});
    }
}

inline void Leveller::Desk::note(const BodiesOfWater::Top& top) {
    const auto at = [&](int height, int amount, Block block) {
        const ivec3 cell(top.plot->place.x * Section::side + (top.column & 15), top.layer + height,
                         top.plot->place.y * Section::side + (top.column >> 4));
        return Surface{surface_key(cell, amount), block, top.plot->first_slot + (cell.y >> 4)};
    };
    const Block deep = block_over(top, 0);
    const Block over = block_over(top, 1);
    constexpr KindSet fluids = gases | liquids;
    constexpr KindSet shallows{BlockKind::water};
    if (!is_wet(over, fluids)) roofed.push_back(at(0, 0, deep));
    const Surface surface = is_wet(over, shallows) ? at(1, over.amount(), over) : at(0, deep.amount(), deep);
    givers.push_back(surface);
    if (surface.block.amount() < brim) {
        takers.push_back(surface);
    } else if (is_wet(over, gases)) {
        takers.push_back(at(1, std::max(over.amount(), Nature::least_water), over));
    }
}

// The highest surface gives to the lowest, the second highest to the second lowest, and so on. Every flow is downhill,
// so a body comes to rest.
bool Leveller::Desk::pair_up(int rate) {
    if (takers.empty()) return false;
    const int highest = level_in(std::ranges::max(givers, {}, &Surface::key).key);
    const int lowest = level_in(std::ranges::min(takers, {}, &Surface::key).key);
    const int middle = (highest + lowest) / 2;
    std::erase_if(givers, [&](const Surface& giver) { return level_in(giver.key) <= std::max(middle, lowest + 1); });
    std::erase_if(takers, [&](const Surface& taker) { return level_in(taker.key) > std::min(middle, highest - 2); });
    const auto pairs = std::min(std::ssize(givers), std::ssize(takers));
    const auto pick = [&](std::vector<Surface>& surfaces, auto order) {
        std::ranges::nth_element(surfaces, surfaces.begin() + pairs, order, &Surface::key);
        std::ranges::sort(surfaces.begin(), surfaces.begin() + pairs, order, &Surface::key);
    };
    pick(givers, std::ranges::greater());
    pick(takers, std::ranges::less());

    const std::size_t earlier = edits.size();
    for (int i = 0; i < pairs; ++i) {
        const auto [from, giver, its_slot] = givers[i];
        const auto [to, taker, other_slot] = takers[i];
        const int flow = flow_between(giver, taker, level_in(from) - level_in(to), rate);
        if (flow == 0) continue;
        const Block drained = giver.with_amount(giver.amount() - flow);
        const Block filled = taker.with_amount(taker.amount() + flow);
        edits.push_back(
            {from, drained.amount() > 0 ? drained : drained.with_kind(BlockKind::air).with_pressure(0), its_slot});
        edits.push_back(
            {to, filled.amount() < Nature::least_water ? filled : filled.with_kind(BlockKind::water), other_slot});
    }
    return edits.size() > earlier;
}

}  // namespace shoal::detail::hex
