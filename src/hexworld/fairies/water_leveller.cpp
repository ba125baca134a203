#include "hexworld/fairies/water_leveller.hpp"

#include <shoal/hexworld/nature.hpp>

#include "hexworld/blocks/block_bits.hpp"

namespace shoal::detail::hex {
namespace {

constexpr int full_amount = Block::max_amount;

std::uint64_t surface_key(ivec3 cell, int amount) {
    return static_cast<std::uint64_t>(full_amount * cell.y + amount) << 32 | static_cast<unsigned>(cell.z) << 20 |
           static_cast<unsigned>(cell.x << 8 | cell.y);
}

int level_in(std::uint64_t key) { return static_cast<int>(key >> 32); }
ivec3 cell_in(std::uint64_t key) { return ivec3(key >> 8 & 4095, key & 255, key >> 20 & 4095); }

inline Block block_over(const BodiesOfWater::Top& top, int height) {
    const int y = top.layer + height;
    return y < HexGrid::layers ? top.chunk->resident->sections[y >> 4][top.column << 4 | (y & 15)] : boundary_block;
}

/// Prefetches the column of a top. GCC drops a call to a function that only prefetches, so this one must be inlined.
[[gnu::always_inline]] inline void prefetch(const BodiesOfWater::Top& top) {
    const std::uint8_t* const bytes = top.chunk->resident->sections[top.layer >> 4].bytes();
    for (int plane = 0; bytes && plane < Section::planes; ++plane)
        __builtin_prefetch(&bytes[plane * Section::volume + top.column * Section::side]);
}

/// The amount that flows from a surface to one that is `drop` lower. If it can, it leaves no film so thin that it would
/// turn to fog.
int flow_between(Block giver, Block taker, int drop, int rate) {
    int flow = std::min(drop / 2, rate);
    if (flow > 0 && giver.amount() - flow < Nature::least_water)
        flow = giver.amount() < drop ? giver.amount() : giver.amount() - Nature::least_water;
    return std::clamp(flow, 0, full_amount - taker.amount());
}

}  // namespace

void WaterLeveller::decide(JobSystem& jobs, const SimulatedRegion& region, FairySet fairy, int rate, SimdTarget simd) {
    bodies_.find(jobs, region, fairy, simd);
    constexpr std::size_t max_workspaces = 16;
    const std::size_t batch =
        std::max<std::size_t>(bodies_.size() / max_workspaces + 1, region.chunks().size() > 4 ? 1 : bodies_.size());
    workspaces_.resize(max_workspaces);
    jobs.parallel_for(bodies_.size(), batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t body = begin; body < end; ++body) workspaces_[begin / batch].level(bodies_[body], rate);
    });

    by_slot_.resize(region.chunks().size() * section_count);
    for (auto& edits : by_slot_) edits.clear();
    // No two edits are of the same block, so their order does not matter.
    for (Workspace& workspace : workspaces_) {
        for (const auto& [key, block, slot] : workspace.edits) {
            const ivec3 within = cell_in(key) & 15;
            by_slot_[slot].emplace_back(Section::index(within.x, within.y, within.z), block);
        }
        workspace.edits.clear();
    }
}

void WaterLeveller::apply(const Stencil& stencil, SectionPatch& patch) const {
    patch.reset(all_planes);
    for (const auto& [index, block] : by_slot_[stencil.chunk.first_slot + stencil.number])
        patch.set(stencil.section(Stencil::middle, 0), index, block);
}

void WaterLeveller::Workspace::level(std::span<const BodiesOfWater::Top> body, int rate) {
    givers.clear();
    takers.clear();
    roofed.clear();
    constexpr std::size_t ahead = 12;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (i + ahead < body.size()) prefetch(body[i + ahead]);
        add_surface(body[i]);
    }
    const int top_layer = cell_in(std::ranges::max(givers, {}, &Surface::key).key).y;
    // Under a roof the pressure is the depth below the highest surface. It is set only once the water has stopped
    // moving.
    if (pair_up(rate)) return;
    for (const auto& [key, block, slot] : roofed) {
        const Block pressed = block.with_pressure(top_layer - cell_in(key).y);
        if (pressed != block) edits.push_back({key, pressed, slot});
    }
}

inline void WaterLeveller::Workspace::add_surface(const BodiesOfWater::Top& top) {
    const auto at = [&](int height, int amount, Block block) {
        const ivec3 cell(top.chunk->place.x * Section::side + (top.column & 15), top.layer + height,
                         top.chunk->place.y * Section::side + (top.column >> 4));
        return Surface{surface_key(cell, amount), block, top.chunk->first_slot + (cell.y >> 4)};
    };
    const Block deep = block_over(top, 0);
    const Block over = block_over(top, 1);
    constexpr KindSet fluids = gases | liquids;
    constexpr KindSet shallows{BlockKind::water};
    if (!is_wet(over, fluids)) roofed.push_back(at(0, 0, deep));
    const Surface surface = is_wet(over, shallows) ? at(1, over.amount(), over) : at(0, deep.amount(), deep);
    givers.push_back(surface);
    if (surface.block.amount() < full_amount) {
        takers.push_back(surface);
    } else if (is_wet(over, gases)) {
        takers.push_back(at(1, std::max(over.amount(), Nature::least_water), over));
    }
}

// The highest surface gives to the lowest, the second highest to the second lowest, and so on. Every flow is downhill,
// so a body comes to rest.
bool WaterLeveller::Workspace::pair_up(int rate) {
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
