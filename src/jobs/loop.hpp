#pragma once

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/function.hpp>

#include <algorithm>
#include <atomic>
#include <exception>

#include "jobs/job_graph.hpp"

namespace shoal::detail {

class Loop;

/// The job and the innermost loop that cannot finish before some piece of work does. Either may be absent.
struct Origin {
    JobHandle job;
    const Loop* loop = nullptr;
};

/// One parallel_for, on the stack of the thread that called it.
///
/// The batches are dealt into one share for each thread. A thread starts on its own share, so that successive loops
/// over the same data find it in the same core's cache, and then takes from the others'.
class Loop {
public:
    using Body = FunctionRef<void(std::size_t, std::size_t)>;

    Loop(std::size_t count, std::size_t batch, Body body, std::size_t threads, Origin begun_in)
        : origin(begun_in),
          count_(count),
          batch_(batch),
          batches_((count - 1) / batch + 1),
          share_count_(std::min({threads, batches_, max_shares})),
          body_(body) {
        for (std::size_t share = 0; share < share_count_; ++share) shares_[share].next = start_of(share);
    }

    /// Runs batches until none is left, or `stop()` holds between two.
    template <class Stop>
    void work(std::size_t thread, const Stop& stop) {
        for (std::size_t visited = 0; visited < share_count_; ++visited) {
            const std::size_t share = (thread + visited) % share_count_;
            const std::size_t end = start_of(share + 1);
            while (!exhausted()) {
                if (stop()) return;
                const std::size_t index = std::atomic_ref(shares_[share].next).fetch_add(1, std::memory_order_relaxed);
                if (index >= end) break;
                run(index * batch_);
            }
        }
        exhausted_.store(true, std::memory_order_relaxed);
    }

    /// Whether no batch is left to begin.
    bool exhausted() const { return exhausted_.load(std::memory_order_relaxed); }

    bool is_inside(const Loop& other) const {
        return origin.loop && (origin.loop == &other || origin.loop->is_inside(other));
    }

    const Origin origin;
    /// What the timeline calls it. It may be null.
    const char* activity = nullptr;
    /// Other threads that are inside `work`. The owner may not return before they have left.
    std::atomic<int> helpers{0};
    /// The next loop on offer in the same queue.
    Loop* next = nullptr;
    /// Safe to read once there are no helpers.
    std::exception_ptr failure;

private:
    static constexpr std::size_t max_shares = 64;

    struct alignas(64) Share {
        std::size_t next;
    };

    std::size_t start_of(std::size_t share) const {
        return batches_ / share_count_ * share + std::min(share, batches_ % share_count_);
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
    std::size_t share_count_;
    Body body_;
    std::atomic<bool> exhausted_{false};
    std::atomic<bool> failed_{false};
    Share shares_[max_shares];
};

}  // namespace shoal::detail
