#include "spatial/cell_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "spatial/kernels.hpp"

// A parallel counting sort in two levels. Blocks of the input are scattered into buckets by the high bits of their
// keys, and then each bucket is sorted alone. Neither level shares a counter between threads, and the second stays in
// one core's cache even for millions of points.
namespace shoal::detail {
namespace {

constexpr std::size_t max_buckets = 256;
constexpr std::size_t min_points_per_job = 4096;
constexpr std::size_t prefetch_distance = 6;
constexpr std::size_t floats_in_a_line = cache_line / sizeof(float);

struct Entry {
    vec3 point;
    std::uint32_t index;
    std::uint32_t key;
};

using BucketCounts = std::array<std::uint32_t, max_buckets>;

class CellSort {
public:
    CellSort(std::span<const vec3> points, const CellLayout& layout, Scratch& memory, std::size_t threads)
        : points_(points),
          layout_(layout),
          block_size_(std::max(min_points_per_job, points.size() / (8 * threads) + 1)),
          shift_(std::bit_width(layout.key_count / bucket_limit(points.size()))),
          bucket_count_((layout.key_count >> shift_) + 1),
          cursors_(memory.allocate<BucketCounts>((points.size() + block_size_ - 1) / block_size_)),
          entries_(memory.allocate<Entry>(points.size() + std::max(prefetch_distance, floats_in_a_line))),
          sorted_{.size = points.size(),
                  .x = padded<float>(memory),
                  .y = padded<float>(memory),
                  .z = padded<float>(memory),
                  .order = padded<std::uint32_t>(memory),
                  .keys = padded<std::uint32_t>(memory),
                  .starts = memory.allocate<std::uint32_t>(CellLayout::max_keys(points.size()) + 2).data()} {}

    SortedPoints run(JobSystem& jobs, SimdTarget simd) {
        jobs.parallel_for(points_.size(), block_size_,
                          [&](std::size_t begin, std::size_t end) { count(begin, end, simd); });
        place_buckets();
        jobs.parallel_for(points_.size(), block_size_,
                          [&](std::size_t begin, std::size_t end) { scatter(begin, end); });
        sorted_.starts[0] = 0;
        const auto threads = static_cast<std::size_t>(jobs.thread_count());
        const std::size_t batch =
            points_.size() <= min_points_per_job ? max_buckets : bucket_count_ / (8 * threads) + 1;
        jobs.parallel_for(bucket_count_, batch, [&](std::size_t begin, std::size_t end) {
            for (std::size_t bucket = begin; bucket < end; ++bucket) sort_bucket(bucket);
        });
        return sorted_;
    }

private:
    static std::size_t bucket_limit(std::size_t points) {
        return std::clamp<std::size_t>(points / 1024, 1, max_buckets);
    }

    template <class T>
    T* padded(Scratch& memory) const {
        const std::span<T> array = memory.allocate<T>(points_.size() + NeighborGrid::padding);
        std::ranges::fill(array.last(NeighborGrid::padding), T{});
        return array.data();
    }

    /// Computes one block's keys, and counts its points in each bucket. Until the buckets are sorted, `sorted_.keys`
    /// holds the keys in the order of the input.
    void count(std::size_t begin, std::size_t end, SimdTarget simd) {
        compute_keys(simd, layout_, points_.subspan(begin, end - begin), sorted_.keys + begin);
        BucketCounts counts{};
        const auto shift = shift_;
        for (const std::uint32_t key : std::span(sorted_.keys + begin, end - begin)) ++counts[key >> shift];
        cursors_[begin / block_size_] = counts;
    }

    /// A prefix sum, which turns each block's counts into the indices at which it writes.
    void place_buckets() {
        std::uint32_t total = 0;
        for (std::size_t bucket = 0; bucket < bucket_count_; ++bucket) {
            bucket_starts_[bucket] = total;
            for (BucketCounts& block : cursors_) total += std::exchange(block[bucket], total);
        }
        bucket_starts_[bucket_count_] = total;
    }

    /// Copies one block's points into their buckets.
    void scatter(std::size_t begin, std::size_t end) {
        BucketCounts cursors = cursors_[begin / block_size_];
        const auto shift = shift_;
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t key = sorted_.keys[i];
            Entry* entry = &entries_[cursors[key >> shift]++];
            // There are more write streams here than the hardware prefetcher will follow.
            __builtin_prefetch(entry + prefetch_distance, 1);
            *entry = {points_[i], static_cast<std::uint32_t>(i), key};
        }
    }

    void sort_bucket(std::size_t bucket) {
        const SortedPoints out = sorted_;
        const std::span<const Entry> entries =
            entries_.subspan(bucket_starts_[bucket], bucket_starts_[bucket + 1] - bucket_starts_[bucket]);
        // Each key's counter is the start of the next key, which is just what it holds once its points are placed.
        std::uint32_t* const cursors = out.starts + 1;
        const std::span own(cursors + (bucket << shift_),
                            cursors + std::min<std::size_t>((bucket + 1) << shift_, layout_.key_count + 1));

        std::ranges::fill(own, 0);
        for (const Entry& entry : entries) ++cursors[entry.key];
        std::uint32_t total = bucket_starts_[bucket];
        for (std::uint32_t& cursor : own) total += std::exchange(cursor, total);
        for (std::size_t i = 0; i < entries.size(); i += floats_in_a_line) {
            // A bucket's output is written in no order that the hardware could follow, so that of the next is
            // prefetched meanwhile.
            prefetch_slots(std::min(bucket_starts_[bucket + 1] + i, points_.size()));
            for (const Entry& entry : entries.subspan(i, std::min(floats_in_a_line, entries.size() - i))) {
                const std::uint32_t key = entry.key;
                const std::uint32_t slot = cursors[key]++;
                out.x[slot] = entry.point.x;
                out.y[slot] = entry.point.y;
                out.z[slot] = entry.point.z;
                out.order[slot] = entry.index;
                out.keys[slot] = key;
            }
        }
    }

    /// Prefetches the entries and the output for one cache line of slots.
    [[gnu::always_inline]] void prefetch_slots(std::size_t first) const {
        for (const float* axis : {sorted_.x, sorted_.y, sorted_.z}) __builtin_prefetch(axis + first, 1);
        for (const std::uint32_t* array : {sorted_.order, sorted_.keys}) __builtin_prefetch(array + first, 1);
        for (std::size_t i = 0; i < floats_in_a_line; i += cache_line / sizeof(Entry))
            __builtin_prefetch(entries_.data() + first + i);
    }

    std::span<const vec3> points_;
    const CellLayout& layout_;
    std::size_t block_size_;
    std::size_t shift_;
    std::size_t bucket_count_;
    std::span<BucketCounts> cursors_;
    std::span<Entry> entries_;
    std::array<std::uint32_t, max_buckets + 1> bucket_starts_{};
    SortedPoints sorted_;
};

}  // namespace

SortedPoints sort_by_cell(std::span<const vec3> points, const CellLayout& layout, Scratch& memory, JobSystem& jobs,
                          SimdTarget simd) {
    return CellSort(points, layout, memory, jobs.thread_count()).run(jobs, simd);
}

}  // namespace shoal::detail
