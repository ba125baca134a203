#include "physics/broad_phase/hilbert_order.hpp"

#include "physics/broad_phase/bvh_kernels.hpp"

namespace shoal::detail {
namespace {

/// Up to this many entries stay unsorted. Their tree amounts to testing all pairs, which is faster for so few.
constexpr std::size_t not_worth_sorting = 64;
constexpr std::size_t box_batch = 2048;

/// The biased float exponent of a box's longest side: a cheap logarithm of its size.
int size_exponent(const Bounds& box) {
    return static_cast<int>(std::bit_cast<std::uint32_t>(max_component(box.sides())) >> 23);
}

/// Sorts a box into one of four size classes, each four times larger than the last, from the `usual` exponent up. Large
/// boxes would swell the leaves of small ones, so they get leaves of their own.
std::uint32_t size_class(const Bounds& box, int usual) {
    return static_cast<std::uint32_t>(std::clamp((size_exponent(box) - usual) / 2, 0, 3));
}

/// The bounds of some boxes' centers, and the sum of their size exponents.
struct BoxStatistics {
    Bounds centers = empty_bounds;
    std::int64_t exponents = 0;
};

}  // namespace

void HilbertOrder::sort(std::span<const BvhEntry> boxes, JobSystem& jobs, SimdTarget simd) {
    const std::span<std::uint64_t> order = resize_uninitialized(order_, boxes.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        order[count] = i;
        count += boxes[i].layers != 0 ? 1 : 0;
    }
    order_.shorten(boxes.size() - count);
    if (count > not_worth_sorting) sort_run(boxes, order.first(count), jobs, simd, 3);
}

void HilbertOrder::sort_run(std::span<const BvhEntry> boxes, std::span<std::uint64_t> order, JobSystem& jobs,
                            SimdTarget simd, int retries) {
    const BoxStatistics statistics = jobs.parallel_reduce(
        order.size(), box_batch, BoxStatistics{},
        [&](std::size_t begin, std::size_t end) {
            BoxStatistics part;
            for (std::size_t i = begin; i < end; ++i) {
                const Bounds& box = boxes[second_of(order[i])].box;
                if (max_component(box.sides()) < large_float / 2)
                    part.centers = part.centers.merged({box.center(), box.center()});
                part.exponents += size_exponent(box);
            }
            return part;
        },
        [](const BoxStatistics& a, const BoxStatistics& b) {
            return BoxStatistics{a.centers.merged(b.centers), a.exponents + b.exponents};
        });
    const float side = max_component(statistics.centers.sides());
    if (side < 1e-20F) return;

    constexpr float last_cell = (1 << HilbertCells::bits) - 1;
    const float cells_per_unit = last_cell / side;
    const auto usual = static_cast<int>(statistics.exponents / std::ssize(order));
    jobs.parallel_for(order.size(), box_batch, [&](std::size_t begin, std::size_t end) {
        HilbertCells cells{};
        for (; begin < end; begin += HilbertCells::count) {
            const std::span<std::uint64_t> some = order.subspan(begin, std::min(HilbertCells::count, end - begin));
            for (std::size_t i = 0; i < some.size(); ++i) {
                const vec3 offset = boxes[second_of(some[i])].box.center() - statistics.centers.low;
                const ivec3 cell(glm::clamp(offset * cells_per_unit, 0.0F, last_cell));
                for (int axis = 0; axis < 3; ++axis) cells.axes[axis][i] = static_cast<std::uint32_t>(cell[axis]);
            }
            hilbert_indices(simd, cells);
            for (std::size_t i = 0; i < some.size(); ++i) {
                const std::uint32_t id = second_of(some[i]);
                const std::uint32_t key = size_class(boxes[id].box, usual) << 30 | cells.axes[0][i];
                some[i] = std::uint64_t{key} << 32 | id;
            }
        }
    });
    radix_sort(order, spare_, jobs, [](std::uint64_t item) { return item >> 32; });

    // One far outlier squeezes all other boxes into a few cells. Each such crowded cell gets a curve of its own.
    constexpr std::size_t crowded = 32;
    for (std::size_t start = 0; retries > 0 && start + crowded < order.size();) {
        const std::uint32_t key = first_of(order[start]);
        std::size_t end = start + 1;
        while (end < order.size() && first_of(order[end]) == key) ++end;
        if (end - start > crowded) sort_run(boxes, order.subspan(start, end - start), jobs, simd, retries - 1);
        start = end;
    }
}

}  // namespace shoal::detail
