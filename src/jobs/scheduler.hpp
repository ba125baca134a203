#pragma once

#include <shoal/jobs/job_system.hpp>
#include <shoal/jobs/timeline.hpp>

#include <mutex>
#include <vector>

#include "jobs/job_graph.hpp"
#include "jobs/signal.hpp"
#include "jobs/threads.hpp"
#include "jobs/work_queue.hpp"

namespace shoal::detail {

/// Decides which thread runs what. JobSystem is its public face.
class Scheduler {
public:
    explicit Scheduler(JobOptions& options);
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    ~Scheduler();

    /// Apart from the constructor, so that the destructor stops the first workers if a later one cannot be made.
    void start_workers();
    void finish_all();

    std::size_t thread_count() const { return queues_.size(); }
    Timeline& timeline() { return timeline_; }
    JobHandle schedule(Function<void()> work, std::span<const JobHandle> after, bool background);
    bool finished(JobHandle job);
    void wait(JobHandle job);
    void parallel_for(std::size_t count, std::size_t batch, Loop::Body body);

private:
    using Condition = FunctionRef<bool()>;

    void work(std::size_t queue);
    void work_in_background();
    void idle_until(Condition done, Condition help);

    bool run_any_job();
    bool run_step_towards(JobHandle goal, JobGraph::Trail& trail);
    /// Inside a job, only a loop that is `needed` by what the caller waits for.
    bool help_a_loop(Condition stop, FunctionRef<bool(const Loop&)> needed);
    void stand_in_for_workers();
    void run(Job& job);

    /// Calls `change_graph(on_ready)`, queues the jobs that it makes ready and wakes threads for them.
    template <class F>
    void publish(const F& change_graph);

    std::size_t own_queue() const;

    Timeline timeline_;
    JobGraph graph_;
    /// One for each worker. The first is shared by all other threads.
    std::vector<WorkQueue> queues_;
    WorkQueue background_queue_;

    Signal work_arrived_;
    Signal background_work_arrived_;
    /// For waiters: a job or a loop ended, or there is new work to help with.
    Signal progress_;

    std::atomic<bool> stopping_{false};
    int background_threads_;
    /// Those that are inside `wait`. Once that is all of them, only a waiter can start another background job.
    std::atomic<int> waiting_in_background_{0};
    std::once_flag background_started_;
    Threads threads_;
};

}  // namespace shoal::detail
