#pragma once

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/function.hpp>

#include <algorithm>
#include <atomic>
#include <exception>

#include "jobs/job_graph.hpp"

namespace shoal::detail {

class ParallelLoop;

/// The job and the innermost loop that a piece of work runs inside of, and that cannot finish before it does. Either
/// may be absent.
struct WorkOrigin {
    JobHandle job;
    const ParallelLoop* loop = nullptr;
};

/// The state of one parallel_for, on the stack of the thread that called it.
///
/// The batches are dealt into one partition for each thread. A thread starts on its own partition, so that successive
/// loops over the same data find it in the same core's cache, and then steals from the others.
class ParallelLoop {
public:
    using Body = FunctionRef<void(std::size_t, std::size_t)>;

    ParallelLoop(std::size_t count, std::size_t batch, Body body, std::size_t threads, WorkOrigin begun_in)
        : origin(begun_in),
          count_(count),
          batch_(batch),
          batches_((count - 1) / batch + 1),
          partition_count_(std::min({threads, batches_, max_partitions})),
          body_(body) {
        for (std::size_t partition = 0; partition < partition_count_; ++partition)
            partitions_[partition].next = start_of(partition);
    }

    /// Runs batches of the loop until none is left, or until `stop()` holds between two of them.
    template <class Stop>
    void work(std::size_t thread, const Stop& stop) {
        for (std::size_t visited = 0; visited < partition_count_; ++visited) {
            const std::size_t partition = (thread + visited) % partition_count_;
            const std::size_t end = start_of(partition + 1);
            while (!exhausted()) {
                if (stop()) return;
                const std::size_t index =
                    std::atomic_ref(partitions_[partition].next).fetch_add(1, std::memory_order_relaxed);
                if (index >= end) break;
                run(index * batch_);
            }
        }
        exhausted_.store(true, std::memory_order_relaxed);
    }

    /// Whether every batch has been started, or cancelled by an exception.
    bool exhausted() const { return exhausted_.load(std::memory_order_relaxed); }

    bool is_inside(const ParallelLoop& other) const {
        return origin.loop && (origin.loop == &other || origin.loop->is_inside(other));
    }

    const WorkOrigin origin;
    /// The loop's name on the timeline. It may be null.
    const char* activity = nullptr;
    /// The number of other threads that are inside `work`. The thread that owns the loop may not return before they
    /// have left.
    std::atomic<int> helpers{0};
    /// The next loop in the same WorkQueue's list of open loops.
    ParallelLoop* next = nullptr;
    /// The first exception that a batch threw. It is safe to read once `helpers` is zero.
    std::exception_ptr failure;

private:
    static constexpr std::size_t max_partitions = 64;

    struct alignas(64) Partition {
        std::size_t next;
    };

    std::size_t start_of(std::size_t partition) const {
        return batches_ / partition_count_ * partition + std::min(partition, batches_ % partition_count_);
    }

    void run(std::size_t begin) {
        std::exception_ptr thrown = catch_failure([&] { body_(begin, begin + std::min(batch_, count_ - begin)); });
        if (!thrown) return;
        exhausted_.store(true, std::memory_order_relaxed);
        if (!failed_.exchange(true)) failure = std::move(thrown);
    }

    std::size_t count_;
    std::size_t batch_;
    std::size_t batches_;
    std::size_t partition_count_;
    Body body_;
    std::atomic<bool> exhausted_{false};
    std::atomic<bool> failed_{false};
    Partition partitions_[max_partitions];
};

}  // namespace shoal::detail
