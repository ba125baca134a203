#include <shoal/ecs/detail/parallel_log.hpp>

#include <shoal/core/detail/pages.hpp>
#include <shoal/core/hash.hpp>
#include <shoal/jobs/detail/context.hpp>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "ecs/scheduling/running_systems.hpp"

namespace shoal::detail {

/// Consecutive records of one thread that have the same epoch and WorkPath.
struct ParallelLog::Segment {
    std::uint64_t epoch;
    WorkPath path;
    std::uint32_t thread_log;
    std::uint32_t first;
    /// The ordinal after the segment's last record. It is filled in when the log is read.
    std::uint32_t end = 0;
};

struct alignas(cache_line) ParallelLog::ThreadLog {
    const void* thread;
    std::uint32_t number;
    /// The next thread log in the same bucket of the hash table.
    ThreadLog* next = nullptr;

    // The members below start a new cache line, away from those that other threads read while they search the bucket.
    alignas(cache_line) std::vector<void*> records;
    std::vector<Segment> segments;
    /// The arena that holds the records. Each block is at least twice the size of the one before.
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

ParallelLog::ParallelLog() = default;

ParallelLog::~ParallelLog() {
    for (const std::atomic<ThreadLog*>& bucket : buckets_) {
        for (ThreadLog* thread_log = bucket; thread_log;) delete std::exchange(thread_log, thread_log->next);
    }
}

ParallelLog::Appended ParallelLog::append(std::size_t size, std::size_t alignment) {
    const JobContext& context = job_context();  // The context is thread-local, so its address names the thread.
    std::atomic<ThreadLog*>& bucket =
        buckets_[mix_bits(reinterpret_cast<std::uintptr_t>(&context)) % std::size(buckets_)];
    ThreadLog* thread_log = bucket.load(std::memory_order_acquire);
    while (thread_log && thread_log->thread != &context) thread_log = thread_log->next;
    if (!thread_log) thread_log = &add_thread_log(bucket, &context);

    const auto ordinal = static_cast<std::uint32_t>(thread_log->records.size());
    SHOAL_REQUIRE(ordinal < max_records, caller_name(), " has recorded ", max_records,
                  " commands or events on one thread, which is the limit");
    if (thread_log->segments.empty() || thread_log->segments.back().epoch != epoch_ ||
        !(thread_log->segments.back().path == context.path)) {
        SHOAL_REQUIRE(!context.path.overflowed(), caller_name(),
                      " cannot record a command or an event from jobs and loops that are nested more than ",
                      WorkPath::max_forks, " deep, counting each schedule");
        thread_log->segments.push_back({epoch_, context.path, thread_log->number, ordinal});
    }
    return {thread_log->records.emplace_back(thread_log->allocate(size, alignment)), {thread_log->number, ordinal}};
}

ParallelLog::ThreadLog& ParallelLog::add_thread_log(std::atomic<ThreadLog*>& bucket, const void* thread) {
    std::uint32_t number = thread_count_;
    do {
        SHOAL_REQUIRE(number < max_threads, "at most ", max_threads, " threads may record in one buffer");
    } while (!thread_count_.compare_exchange_weak(number, number + 1));

    auto* thread_log = new ThreadLog{thread, number, bucket.load()};
    while (!bucket.compare_exchange_weak(thread_log->next, thread_log)) {
    }
    return *thread_log;
}

void ParallelLog::gather_thread_logs() {
    if (thread_logs_.size() == thread_count_) return;
    thread_logs_.resize(thread_count_);
    for (const std::atomic<ThreadLog*>& bucket : buckets_) {
        for (ThreadLog* thread_log = bucket; thread_log; thread_log = thread_log->next)
            thread_logs_[thread_log->number] = thread_log;
    }
}

void ParallelLog::read_from(std::uint64_t epoch, Visit visit) {
    gather_thread_logs();
    sorted_.clear();
    for (ThreadLog* thread_log : thread_logs_) {
        auto end = static_cast<std::uint32_t>(thread_log->records.size());
        for (Segment& segment : std::views::reverse(thread_log->segments)) {
            segment.end = std::exchange(end, segment.first);
            if (segment.epoch >= epoch) sorted_.push_back(&segment);
        }
    }
    std::ranges::sort(sorted_, [](const Segment* a, const Segment* b) {
        return std::tie(a->epoch, a->path, a->thread_log, a->first) <
               std::tie(b->epoch, b->path, b->thread_log, b->first);
    });
    for (const Segment* segment : sorted_) {
        visit(std::span(thread_logs_[segment->thread_log]->records)
                  .subspan(segment->first, segment->end - segment->first));
    }
}

void* ParallelLog::at(Address address) const {
    if (address.thread_log >= thread_logs_.size() ||
        address.ordinal >= thread_logs_[address.thread_log]->records.size())
        return nullptr;
    return thread_logs_[address.thread_log]->records[address.ordinal];
}

bool ParallelLog::empty() const {
    for (const std::atomic<ThreadLog*>& bucket : buckets_) {
        for (const ThreadLog* thread_log = bucket.load(std::memory_order_acquire); thread_log;
             thread_log = thread_log->next) {
            if (!thread_log->records.empty()) return false;
        }
    }
    return true;
}

void ParallelLog::clear() {
    gather_thread_logs();
    for (ThreadLog* thread_log : thread_logs_) {
        thread_log->records.clear();
        thread_log->segments.clear();
        thread_log->block = thread_log->used = 0;
    }
}

}  // namespace shoal::detail
