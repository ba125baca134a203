#include "physics/broad_phase/bvh.hpp"
#include "physics/broad_phase/bvh_kernels.hpp"
#include "shapes.hpp"

namespace {

using namespace shapes;
using detail::Bvh;
using detail::BvhEntry;
using detail::IdPair;

/// By its seed, a scene has mixed sizes, layers, a far outlier, endless boxes, or many at one place.
std::vector<BvhEntry> any_boxes(std::uint64_t seed, std::size_t count) {
    Random random(seed, count);
    std::vector<BvhEntry> boxes(count);
    for (BvhEntry& one : boxes) {
        vec3 centre = random.in_box(vec3(-12), vec3(12));
        vec3 half = random.in_box(vec3(0.1F), vec3(0.8F));
        if (seed % 2 == 0 && random.below(20) == 0) half *= random.uniform(1, 40);
        if (seed == 3) centre.z = 0;
        if (seed == 4 && random.below(8) == 0) centre = vec3(1);
        one.box = Bounds::around(centre, half);
        if (seed % 3 != 0) continue;
        one.layers = random.below(8);
        one.mask = random.below(8);
    }
    if (seed == 1 && count > 0) boxes[0].box = Bounds::around(vec3(0, -1e8F, 0), vec3(16));
    if (seed == 5 && count > 0)
        boxes[0].box = {vec3(-detail::large_float), {detail::large_float, -11, detail::large_float}};
    return boxes;
}

bool meet(const BvhEntry& a, const BvhEntry& b) {
    return a.box.overlaps(b.box) && (a.layers & b.mask) != 0 && (b.layers & a.mask) != 0;
}

TEST(Bvh, FindsWhatAllPairsFinds) {
    JobSystem jobs({.threads = 3});
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        for (const std::size_t count : {0U, 1U, 8U, 9U, 64U, 65U, 513U, seed == 0 ? 4500U : 1100U}) {
            const std::vector<BvhEntry> boxes = any_boxes(seed, count);
            std::vector<IdPair> expected;
            for (std::uint32_t a = 0; a < count; ++a) {
                for (std::uint32_t b = a + 1; b < count; ++b) {
                    if (meet(boxes[a], boxes[b])) expected.push_back(detail::pair_of(a, b));
                }
            }
            for (const SimdTarget simd : SimdTarget::available()) {
                SCOPED_TRACE(detail::concat({seed, " ", count, " ", simd.name()}));
                Bvh tree;
                tree.build(boxes, jobs, simd);
                detail::ParallelCollector<IdPair> collector;
                const auto sorted = [&](const auto& search) {
                    const std::span<IdPair> found = collector.gather(search);
                    detail::UninitializedVector<IdPair> spare;
                    radix_sort(found, spare, jobs, std::identity());
                    return std::vector(found.begin(), found.end());
                };
                ASSERT_EQ(sorted([&] { tree.find_pairs(jobs, collector); }), expected);
                ASSERT_EQ(sorted([&] { tree.find_some_pairs(count, jobs, collector); }), expected);
                const std::vector<IdPair> some = sorted([&] { tree.find_some_pairs(1, jobs, collector); });
                EXPECT_LE(some.size(), count);
                EXPECT_TRUE(std::ranges::includes(expected, some));
            }
        }
    }
}

TEST(RadixSort, IsStableAtAnySizeOnAnyThreads) {
    JobSystem jobs({.threads = 3});
    Random random(1);
    for (const std::uint32_t count : {300U, 5000U, 140'000U}) {
        std::vector<IdPair> items(count);
        for (std::uint32_t i = 0; i < count; ++i) items[i] = IdPair{random.below(count / 3)} << 32 | i;
        detail::UninitializedVector<IdPair> spare;
        radix_sort(std::span(items), spare, jobs, [](IdPair item) { return item >> 32; });
        EXPECT_TRUE(std::ranges::adjacent_find(items, std::greater_equal()) == items.end());
    }
}

TEST(Bvh, ItsCurveStepsFromEachCellToANeighbour) {
    for (const SimdTarget simd : SimdTarget::available()) {
        detail::HilbertCells cells{};
        const auto cell = [](std::uint32_t i) { return ivec3(512 + i % 4, 96 + i / 4 % 4, 1020 + i / 16); };
        for (std::uint32_t i = 0; i < 64; ++i) {
            for (int axis = 0; axis < 3; ++axis) cells.axes[axis][i] = static_cast<std::uint32_t>(cell(i)[axis]);
        }
        hilbert_indices(simd, cells);
        std::map<std::uint32_t, ivec3> by_place;
        for (std::uint32_t i = 0; i < 64; ++i) by_place[cells.axes[0][i]] = cell(i);
        ASSERT_EQ(by_place.rbegin()->first - by_place.begin()->first, 63);
        for (auto next = std::next(by_place.begin()); next != by_place.end(); ++next) {
            EXPECT_EQ(glm::length(vec3(next->second - std::prev(next)->second)), 1);
        }
    }
}

}  // namespace
