#pragma once

#include <shoal/core/float_mode.hpp>
#include <shoal/core/function.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>

namespace shoal {

class Timeline;

namespace detail {
struct Job;
class Scheduler;
}  // namespace detail

/// Stands for a scheduled job, for as long as its JobSystem lives. A default handle counts as finished.
class JobHandle {
private:
    friend struct detail::Job;

    detail::Job* job_ = nullptr;
    std::uint64_t serial_ = 0;
};

/// What a thread of a JobSystem is for.
enum class ThreadRole : std::uint8_t { worker, background };

/// How a JobSystem gets its threads.
struct JobOptions {
    /// Threads that share a frame's work, counting the one that waits for it. Zero means `usable_cores()`.
    int threads = 0;
    /// Threads for background jobs. They start with the first such job.
    int background_threads = 1;
    /// For a host that owns its threads: arrange for `body` to be called on one of them. `body` returns once the
    /// JobSystem is being destroyed, and the destructor waits for that. If this is empty, std::thread is used.
    Function<void(ThreadRole role, Function<void()> body)> start_thread;
};

/// The number of cores that this process may use, given its affinity mask and its container's CPU quota.
int usable_cores();

/// A work-stealing thread pool with a dependency graph of jobs (tasks). Every member may be called from any thread, and
/// from inside a job.
class JobSystem {
public:
    static constexpr int max_threads = 256;

    explicit JobSystem(JobOptions options = {});
    JobSystem(const JobSystem&) = delete;
    JobSystem& operator=(const JobSystem&) = delete;
    /// Finishes every scheduled job, and then stops the threads.
    ~JobSystem();

    /// The number of threads that share a frame's work: the workers, plus one for the thread that waits.
    int thread_count() const;

    /// Runs `work` once every job in `after` has finished. If one of those throws, `work` is skipped and this job
    /// fails with the same exception. Empty `work` just joins several handles into one.
    JobHandle schedule(Function<void()> work, std::span<const JobHandle> after = {});
    JobHandle schedule(Function<void()> work, std::initializer_list<JobHandle> after) {
        return schedule(std::move(work), std::span(after));
    }

    /// Like `schedule`, for work that may outlast many frames. It runs on a background thread of low priority, as do
    /// the jobs and loops that it starts, so no frame waits behind it.
    JobHandle schedule_background(Function<void()> work, std::span<const JobHandle> after = {});
    JobHandle schedule_background(Function<void()> work, std::initializer_list<JobHandle> after) {
        return schedule_background(std::move(work), std::span(after));
    }

    /// Whether `wait` would return at once.
    bool finished(JobHandle job);

    /// Runs other jobs until `job` has finished. If `job` failed, the first wait to learn of that gets the exception.
    void wait(JobHandle job);

    /// Cuts [0, count) into batches of `batch` indices, calls `body(begin, end)` for each on whichever threads are
    /// free, and returns when all are done. The cuts are the same on any thread count. A single batch runs inline. An
    /// exception skips the batches that have not begun, and reaches the caller.
    void parallel_for(std::size_t count, std::size_t batch, FunctionRef<void(std::size_t begin, std::size_t end)> body);

    /// Folds `map(begin, end)` of each batch into `total` with `combine(total, part)`, in the order of the indices, so
    /// that a floating-point sum has the same bits on any thread count. A batch has at least `batch` indices.
    template <class T, class Map, class Combine>
    T parallel_reduce(std::size_t count, std::size_t batch, T total, const Map& map, const Combine& combine) {
        constexpr std::size_t max_parts = 64;
        const DefaultFloatMode float_mode;
        if (batch <= count / max_parts) batch = count / max_parts + 1;
        std::optional<T> parts[max_parts];
        parallel_for(count, batch, [&](std::size_t begin, std::size_t end) { parts[begin / batch] = map(begin, end); });
        for (std::optional<T>& part : parts) {
            if (part) total = combine(std::move(total), std::move(*part));
        }
        return total;
    }

    /// The profiler timeline to which the threads report their work.
    Timeline& timeline() const;

private:
    std::unique_ptr<detail::Scheduler> scheduler_;
};

}  // namespace shoal
