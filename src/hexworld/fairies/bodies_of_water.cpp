#include "hexworld/fairies/bodies_of_water.hpp"

#include <bit>

namespace shoal::detail::hex {
namespace {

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

/// For each side of each column: which of the nine chunks the next is in, times 256, plus its number there.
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

void BodiesOfWater::find(JobSystem& jobs, const Range& range, FairySet fairy, SimdTarget simd) {
    simd_ = simd;
    slots_.assign(range.plots().size() * section_count, nullptr);
    pools_used_ = 0;
    tops_.clear();
    ends_.clear();
    for (const Plot& plot : range.plots()) {
        for (int section = 0; section < section_count; ++section) {
            if ((plot.awake[section] & fairy) != 0 && plot.kinds[section].has(BlockKind::water))
                add_pool(plot, section);
        }
    }
    const std::size_t awake = pools_used_;
    jobs.parallel_for(awake, 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) survey(*pools_[i]);
    });

    for (std::size_t i = 0; i < awake; ++i) {
        Pool& pool = *pools_[i];
        for (int column = 0; column < std::ssize(pool.left); ++column) {
            // Each run of a column may be of another body.
            while (pool.left[column] != 0) {
                reach(&pool, column, 1U << std::countr_zero(pool.left[column]));
                while (!pending_.empty()) {
                    const Span span = pending_.back();
                    pending_.pop_back();
                    explore(span);
                }
                ends_.push_back(tops_.size());
            }
        }
    }
}

BodiesOfWater::Pool& BodiesOfWater::add_pool(const Plot& plot, int section) {
    if (pools_used_ == pools_.size()) pools_.push_back(std::make_unique<Pool>());
    Pool& pool = *pools_[pools_used_++];
    pool.plot = &plot;
    pool.section = section;
    return *(slots_[plot.first_slot + section] = &pool);
}

void BodiesOfWater::survey(Pool& pool) const {
    mark_deep_water(simd_, pool.plot->chunk->sections[pool.section], pool.deep);
    pool.left = pool.deep;
}

BodiesOfWater::Pool* BodiesOfWater::pool_at(const Plot* plot, int section) {
    if (!plot || !plot->kinds_of(section).has(BlockKind::water)) return nullptr;
    Pool* const& slot = slots_[plot->first_slot + section];
    if (!slot) survey(add_pool(*plot, section));
    return slot;
}

inline void BodiesOfWater::reach(Pool* pool, int column, unsigned layers) {
    if (!pool || (pool->left[column] & layers) == 0) return;
    const unsigned runs = runs_with(pool->left[column], layers);
    pool->left[column] &= static_cast<std::uint16_t>(~runs);
    pending_.push_back({pool, column, runs});
}

void BodiesOfWater::explore(Span span) {
    const auto [pool, column, layers] = span;
    for (const int next : next_columns[column])
        reach(next >> 8 == 4 ? pool : pool_at(pool->plot->around[next >> 8], pool->section), next & 255, layers);
    if ((layers & 1) != 0) reach(pool_at(pool->plot, pool->section - 1), column, 1U << 15);
    unsigned tops = layers & ~(layers >> 1);
    Pool* const over = layers >> 15 != 0 ? pool_at(pool->plot, pool->section + 1) : nullptr;
    if (over && (over->deep[column] & 1) != 0) {
        reach(over, column, 1);
        tops &= ~(1U << 15);
    }
    for (; tops != 0; tops &= tops - 1)
        tops_.push_back({pool->plot, column, pool->section * Section::side + std::countr_zero(tops)});
}

}  // namespace shoal::detail::hex
