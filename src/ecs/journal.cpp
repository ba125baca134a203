#include <shoal/ecs/detail/journal.hpp>

#include <shoal/core/detail/pages.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/jobs/detail/context.hpp>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "ecs/running_systems.hpp"

namespace shoal::detail {

/// Consecutive records of one lane, from one step of one strand of work.
struct Journal::Segment {
    std::uint64_t era;
    WorkPath path;
    std::uint32_t lane;
    std::uint32_t first;
    /// Known once the journal is read.
    std::uint32_t end = 0;
};

struct alignas(cache_line) Journal::Lane {
    const void* thread;
    std::uint32_t number;
    /// In its bucket.
    Lane* next = nullptr;

    // On another cache line than the members that other threads read while they search.
    alignas(cache_line) std::vector<void*> records;
    std::vector<Segment> segments;
    /// Each twice the size of the one before, or more.
    std::vector<Pages> blocks;
    std::size_t block = 0;
    std::size_t used = 0;

    void* allocate(std::size_t size, std::size_t alignment) {
        for (;; ++block, used = 0) {
            if (block == blocks.size())
                blocks.emplace_back(std::max(size, block == 0 ? 4096 : 2 * blocks.back().size()));
            const std::size_t start = align_up(used, alignment);
            if (start + size > blocks[block].size()) continue;
            used = start + size;
            return blocks[block].data() + start;
        }
    }
};

Journal::Journal() = default;

Journal::~Journal() {
    for (const std::atomic<Lane*>& bucket : buckets_) {
        for (Lane* lane = bucket; lane;) delete std::exchange(lane, lane->next);
    }
}

Journal::Appended Journal::append(std::size_t size, std::size_t alignment) {
    const JobContext& context = job_context();  // Its address tells the threads apart.
    std::atomic<Lane*>& bucket = buckets_[mix_bits(reinterpret_cast<std::uintptr_t>(&context)) % std::size(buckets_)];
    Lane* lane = bucket.load(std::memory_order_acquire);
    while (lane && lane->thread != &context) lane = lane->next;
    if (!lane) lane = &add_lane(bucket, &context);

    const auto ordinal = static_cast<std::uint32_t>(lane->records.size());
    SHOAL_REQUIRE(ordinal < max_records, caller_name(), " has recorded ", max_records,
                  " commands or events on one thread, which is the limit");
    if (lane->segments.empty() || lane->segments.back().era != era_ || !(lane->segments.back().path == context.path)) {
        SHOAL_REQUIRE(!context.path.lost(), caller_name(),
                      " cannot record a command or an event from jobs and loops that are nested more than ",
                      WorkPath::max_forks, " deep, counting each schedule");
        lane->segments.push_back({era_, context.path, lane->number, ordinal});
    }
    return {lane->records.emplace_back(lane->allocate(size, alignment)), {lane->number, ordinal}};
}

Journal::Lane& Journal::add_lane(std::atomic<Lane*>& bucket, const void* thread) {
    std::uint32_t number = lane_count_;
    do {
        SHOAL_REQUIRE(number < max_lanes, "at most ", max_lanes, " threads may record in one buffer");
    } while (!lane_count_.compare_exchange_weak(number, number + 1));

    auto* lane = new Lane{thread, number, bucket.load()};
    while (!bucket.compare_exchange_weak(lane->next, lane)) {
    }
    return *lane;
}

void Journal::gather_lanes() {
    if (lanes_.size() == lane_count_) return;
    lanes_.resize(lane_count_);
    for (const std::atomic<Lane*>& bucket : buckets_) {
        for (Lane* lane = bucket; lane; lane = lane->next) lanes_[lane->number] = lane;
    }
}

void Journal::read_from(std::uint64_t era, Visit visit) {
    gather_lanes();
    sorted_.clear();
    for (Lane* lane : lanes_) {
        auto end = static_cast<std::uint32_t>(lane->records.size());
        for (Segment& segment : std::views::reverse(lane->segments)) {
            segment.end = std::exchange(end, segment.first);
            if (segment.era >= era) sorted_.push_back(&segment);
        }
    }
    std::ranges::sort(sorted_, [](const Segment* a, const Segment* b) {
        return std::tie(a->era, a->path, a->lane, a->first) < std::tie(b->era, b->path, b->lane, b->first);
    });
    for (const Segment* segment : sorted_) {
        visit(std::span(lanes_[segment->lane]->records).subspan(segment->first, segment->end - segment->first));
    }
}

void* Journal::at(Address address) const {
    if (address.lane >= lanes_.size() || address.ordinal >= lanes_[address.lane]->records.size()) return nullptr;
    return lanes_[address.lane]->records[address.ordinal];
}

bool Journal::empty() const {
    for (const std::atomic<Lane*>& bucket : buckets_) {
        for (const Lane* lane = bucket.load(std::memory_order_acquire); lane; lane = lane->next) {
            if (!lane->records.empty()) return false;
        }
    }
    return true;
}

void Journal::clear() {
    gather_lanes();
    for (Lane* lane : lanes_) {
        lane->records.clear();
        lane->segments.clear();
        lane->block = lane->used = 0;
    }
}

}  // namespace shoal::detail
