#pragma once

#include <shoal/jobs/job_system.hpp>

#include <atomic>
#include <vector>

#include "jobs/job_graph.hpp"
#include "jobs/parallel_loop.hpp"
#include "jobs/spin_lock.hpp"

namespace shoal::detail {

/// The work-stealing deque of one thread, with its ready jobs and its open parallel loops. The owner takes its newest
/// job, whose data is still in its cache; other threads steal the oldest.
class alignas(64) WorkQueue {
public:
    enum class End : std::uint8_t { newest, oldest };

    void push(JobHandle job) {
        const SpinGuard guard(locked_);
        // Drops stale entries first. Jobs that a waiter has run directly would otherwise pile up on a thread that never
        // gets to its queue.
        while (size_ > 0 && !Job::is_in(Job::ready, at(size_ - 1))) --size_;
        if (size_ == ring_.size()) grow();
        at(size_) = job;
        ++size_;
    }

    /// Removes and claims the ready job nearest to one end of the deque. Returns null if there is none.
    Job* claim(End end) {
        if (size_ == 0) return nullptr;
        const SpinGuard guard(locked_);
        while (size_ > 0) {
            const JobHandle job = at(end == End::newest ? size_ - 1 : 0);
            if (end == End::oldest) ++head_;
            --size_;
            if (Job::claim(job)) return Job::of(job);
        }
        return nullptr;
    }

    void add_loop(ParallelLoop& loop) {
        const SpinGuard guard(locked_);
        loop.next = loops_.exchange(&loop);
    }

    /// Takes a loop off the list of open loops, so that no further thread joins it.
    void remove_loop(ParallelLoop& loop) {
        const SpinGuard guard(locked_);
        ParallelLoop* before = loops_;
        if (before == &loop) {
            loops_ = loop.next;
        } else {
            while (before->next != &loop) before = before->next;
            before->next = loop.next;
        }
    }

    /// Counts the caller among the helpers of a suitable loop that has batches left, or returns null.
    ParallelLoop* join_loop(FunctionRef<bool(const ParallelLoop&)> suitable) {
        if (loops_ == nullptr) return nullptr;
        const SpinGuard guard(locked_);
        for (ParallelLoop* loop = loops_; loop; loop = loop->next) {
            if (loop->exhausted() || !suitable(*loop)) continue;
            ++loop->helpers;
            return loop;
        }
        return nullptr;
    }

private:
    JobHandle& at(std::size_t index) { return ring_[(head_ + index) & (ring_.size() - 1)]; }

    void grow() {
        std::vector<JobHandle> larger(2 * ring_.size());
        for (std::size_t i = 0; i < size_; ++i) larger[i] = at(i);
        ring_ = std::move(larger);
        head_ = 0;
    }

    std::atomic<bool> locked_{false};
    // `size_` and `loops_` are atomic so that a thief can pass an empty queue without taking its lock.
    std::atomic<std::size_t> size_{0};
    std::atomic<ParallelLoop*> loops_{nullptr};
    std::size_t head_ = 0;
    std::vector<JobHandle> ring_ = std::vector<JobHandle>(64);
};

}  // namespace shoal::detail
