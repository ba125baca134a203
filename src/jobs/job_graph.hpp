#pragma once

#include <shoal/jobs/detail/context.hpp>
#include <shoal/jobs/job_system.hpp>

#include <atomic>
#include <deque>
#include <exception>
#include <vector>

namespace shoal::detail {

/// A slot for one job at a time. Slots are reused but never freed, so a stale handle is always safe to ask.
struct Job {
    /// The stage that a job is in, kept in the low bits of `state`. The other bits are a serial number, which goes up
    /// when the job finishes.
    enum Phase : std::uint8_t { blocked, ready, running, phases };

    std::atomic<std::uint64_t> state{0};
    Function<void()> work;
    JobContext context;
    /// Whether the job runs on a background thread. The flag is atomic since it is also read through stale handles.
    std::atomic<bool> background{false};

    // The JobGraph's lock guards the data members below.
    int unfinished_prerequisites = 0;
    std::vector<JobHandle> prerequisites;
    std::vector<Job*> dependents;
    std::exception_ptr failure;
    Job* next_free = nullptr;

    JobHandle handle() {
        JobHandle handle;
        handle.job_ = this;
        handle.serial_ = state.load(std::memory_order_relaxed) / phases;
        return handle;
    }

    static Job* of(JobHandle handle) { return handle.job_; }
    static bool same(JobHandle a, JobHandle b) { return a.job_ == b.job_ && a.serial_ == b.serial_; }

    static bool finished(JobHandle handle) {
        return !handle.job_ || handle.job_->state.load(std::memory_order_acquire) / phases != handle.serial_;
    }

    static bool is_in(Phase phase, JobHandle handle) {
        return handle.job_->state.load(std::memory_order_acquire) == handle.serial_ * phases + phase;
    }

    /// Wins the right to run a ready job. A queue may still list a job that a waiter has claimed directly.
    static bool claim(JobHandle handle) {
        std::uint64_t expected = handle.serial_ * phases + ready;
        return handle.job_->state.compare_exchange_strong(expected, handle.serial_ * phases + running);
    }
};

/// The dependency graph of jobs: knows which job waits for which, and which have failed. The Scheduler runs them.
class JobGraph {
public:
    /// Called, under the graph's lock, for each job whose prerequisites have all finished.
    using OnReady = FunctionRef<void(JobHandle)>;

    JobHandle add(Function<void()> work, const JobContext& context, bool background, std::span<const JobHandle> after,
                  OnReady on_ready);

    /// Marks a claimed job as finished, and releases its dependents. `failure` is the exception that the job threw, if
    /// any.
    void finish(Job& job, std::exception_ptr failure, OnReady on_ready);

    /// The deep end of one waiter's path through the prerequisites of its goal, kept so that a long chain is walked
    /// once and not once for each link.
    using DependencyPath = std::vector<JobHandle>;

    /// Finds a ready job that `goal` cannot finish without, which may be `goal` itself. Returns a default handle if the
    /// search ends at no such job.
    JobHandle ready_prerequisite_of(JobHandle goal, bool may_be_background, DependencyPath& path);

    /// Takes the exception of a finished job. Returns null if the job did not fail, or its exception has been delivered
    /// already.
    std::exception_ptr take_failure(JobHandle handle);

    bool empty() const { return unfinished_.load() == 0; }

private:
    struct Failure {
        JobHandle job;
        std::exception_ptr exception;
    };

    void add_slots();
    std::exception_ptr failure_of(JobHandle handle) const;

    std::atomic<bool> locked_{false};
    std::atomic<std::size_t> unfinished_{0};
    std::atomic<bool> any_failure_{false};
    std::deque<Job> slots_;
    Job* first_free_ = nullptr;
    std::vector<Failure> failures_;
};

}  // namespace shoal::detail
