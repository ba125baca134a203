#pragma once

#include <shoal/jobs/job_system.hpp>
#include <shoal/jobs/timeline.hpp>

#include <mutex>
#include <vector>

#include "jobs/event_count.hpp"
#include "jobs/job_graph.hpp"
#include "jobs/thread_group.hpp"
#include "jobs/work_queue.hpp"

namespace shoal::detail {

/// The work-stealing scheduler behind a JobSystem, which decides which thread runs what.
class Scheduler {
public:
    explicit Scheduler(JobOptions& options);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler();

    /// Starts the worker threads. The constructor does not, so that the destructor can stop the first workers if a
    /// later one cannot be made.
    void start_workers();
    void finish_all();

    std::size_t thread_count() const { return queues_.size(); }
    Timeline& timeline() { return timeline_; }
    JobHandle schedule(Function<void()> work, std::span<const JobHandle> after, bool background);
    bool finished(JobHandle job);
    void wait(JobHandle job);
    void parallel_for(std::size_t count, std::size_t batch, ParallelLoop::Body body);

private:
    using Condition = FunctionRef<bool()>;

    void work(std::size_t queue);
    void work_in_background();
    /// Calls `help` until `done` holds, and waits for progress whenever `help` finds no work.
    void idle_until(Condition done, Condition help);

    bool run_any_job();
    bool run_prerequisite_of(JobHandle goal, JobGraph::DependencyPath& path);
    /// Runs batches of some open parallel loop until `stop` holds, and returns false if there was none. A caller that
    /// is inside a job joins only a loop for which `needed` holds.
    bool help_a_loop(Condition stop, FunctionRef<bool(const ParallelLoop&)> needed);
    void run_inline_if_no_workers();
    void run(Job& job);

    /// Calls `change_graph(on_ready)`, queues the jobs that it makes ready and wakes threads for them.
    template <class F>
    void publish(const F& change_graph);

    std::size_t own_queue() const;

    Timeline timeline_;
    JobGraph graph_;
    /// The queues of frame jobs, one for each worker. The first is shared by all threads that are not workers.
    std::vector<WorkQueue> queues_;
    WorkQueue background_queue_;

    EventCount work_arrived_;
    EventCount background_work_arrived_;
    /// Wakes waiting threads when a job or a loop has ended, or there is new work to help with.
    EventCount progress_;

    std::atomic<bool> stopping_{false};
    int background_threads_;
    /// The number of background threads that are inside `wait`. Once all of them are, only a waiter can start another
    /// background job.
    std::atomic<int> waiting_in_background_{0};
    std::once_flag background_started_;
    ThreadGroup threads_;
};

}  // namespace shoal::detail
