#include "hexworld/fairies/bodies_of_water.hpp"

#include <bit>

namespace shoal::detail::hex {
namespace {

/// The whole runs of set bits in `mask` that have any bit of `seeds`.
unsigned runs_with(unsigned mask, unsigned seeds) {
    unsigned runs = 0;
    while (mask != 0) {
        const unsigned lowest = mask & ~(mask + (mask & -mask));
        if ((lowest & seeds) != 0) runs |= lowest;
        mask &= ~lowest;
    }
    return runs;
}

/// For each side of each column: which of the nine chunks the neighbouring column is in, times 256, plus its index
/// there.
constexpr auto next_columns = [] {
    std::array<std::array<std::uint16_t, 6>, 256> all{};
    for (int i = 0; i < 256 * 6; ++i) {
        const int column = i / 6;
        const ivec3 step = HexGrid::step(column >> 4, HexGrid::sides[i % 6]);
        const int x = (column & 15) + step.x;
        const int z = (column >> 4) + step.z;
        all[column][i % 6] = static_cast<std::uint16_t>((4 + (x >> 4) + 3 * (z >> 4)) << 8 | (z & 15) << 4 | (x & 15));
    }
    return all;
}();

}  // namespace

void BodiesOfWater::find(JobSystem& jobs, const SimulatedRegion& region, FairySet fairy, SimdTarget simd) {
    simd_ = simd;
    slots_.assign(region.chunks().size() * section_count, nullptr);
    sections_used_ = 0;
    tops_.clear();
    ends_.clear();
    for (const SimulatedChunk& chunk : region.chunks()) {
        for (int section = 0; section < section_count; ++section) {
            if ((chunk.awake[section] & fairy) != 0 && chunk.summaries[section].kinds.has(BlockKind::water))
                add_section(chunk, section);
        }
    }
    const std::size_t awake = sections_used_;
    jobs.parallel_for(awake, 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) compute_masks(*sections_[i]);
    });

    for (std::size_t i = 0; i < awake; ++i) {
        SectionWater& masks = *sections_[i];
        for (GroupSet left = masks.groups; left != 0; left &= left - 1) {
            constexpr int columns = group_size / Section::side;
            for (int x = 0; x < columns; ++x) flood_from(masks, std::countr_zero(left) * columns + x);
        }
    }
}

void BodiesOfWater::flood_from(SectionWater& masks, int column) {
    // Each run of a column may belong to a different body.
    while (masks.unvisited[column] != 0) {
        visit(&masks, column, 1U << std::countr_zero(masks.unvisited[column]));
        while (!stack_.empty()) {
            const Span span = stack_.back();
            stack_.pop_back();
            explore(span);
        }
        ends_.push_back(tops_.size());
    }
}

BodiesOfWater::SectionWater& BodiesOfWater::add_section(const SimulatedChunk& chunk, int section) {
    if (sections_used_ == sections_.size()) sections_.push_back(std::make_unique<SectionWater>());
    SectionWater& masks = *sections_[sections_used_++];
    masks.chunk = &chunk;
    masks.section = section;
    return *(slots_[chunk.first_slot + section] = &masks);
}

void BodiesOfWater::compute_masks(SectionWater& masks) const {
    masks.groups = mask_deep_water(simd_, masks.chunk->resident->sections[masks.section],
                                   masks.chunk->summaries[masks.section].liquid, masks.deep);
    masks.unvisited = masks.deep;
}

BodiesOfWater::SectionWater* BodiesOfWater::section_at(const SimulatedChunk* chunk, int section) {
    if (!chunk || !chunk->summary_of(section).kinds.has(BlockKind::water)) return nullptr;
    SectionWater* const& slot = slots_[chunk->first_slot + section];
    if (!slot) compute_masks(add_section(*chunk, section));
    return slot;
}

inline void BodiesOfWater::visit(SectionWater* masks, int column, unsigned layers) {
    if (!masks || (masks->unvisited[column] & layers) == 0) return;
    const unsigned runs = runs_with(masks->unvisited[column], layers);
    masks->unvisited[column] &= static_cast<std::uint16_t>(~runs);
    stack_.push_back({masks, column, runs});
}

void BodiesOfWater::explore(Span span) {
    const auto [masks, column, layers] = span;
    for (const int next : next_columns[column])
        visit(next >> 8 == 4 ? masks : section_at(masks->chunk->around[next >> 8], masks->section), next & 255, layers);
    if ((layers & 1) != 0) visit(section_at(masks->chunk, masks->section - 1), column, 1U << 15);
    unsigned tops = layers & ~(layers >> 1);
    SectionWater* const over = layers >> 15 != 0 ? section_at(masks->chunk, masks->section + 1) : nullptr;
    if (over && (over->deep[column] & 1) != 0) {
        visit(over, column, 1);
        tops &= ~(1U << 15);
    }
    for (; tops != 0; tops &= tops - 1)
        tops_.push_back({masks->chunk, column, masks->section * Section::side + std::countr_zero(tops)});
}

}  // namespace shoal::detail::hex
