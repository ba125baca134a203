#pragma once

#include <shoal/jobs/detail/work_path.hpp>
#include <shoal/jobs/job_system.hpp>

#include <exception>

#include "ecs/schedule_node.hpp"
#include "ecs/stopwatch.hpp"

namespace shoal::detail {

/// The systems of one group in order, with the dependencies between them, ready to run.
///
/// The calling thread walks the list. It runs a system itself when that is cheaper than a job or nothing could run
/// beside it, and otherwise hands it to the JobSystem. Timing steers that choice, but never the result.
class RunPlan {
public:
    /// An empty group runs nothing, but hands on the order that it was given.
    explicit RunPlan(const std::vector<ScheduleNode*>& leaves);

    void run(const Sources& sources);

private:
    struct Step {
        ScheduleNode* node;
        /// For each earlier step: whether this one must wait for it, directly or through others.
        std::vector<bool> follows;
        /// Whether every later step follows this one.
        bool is_bottleneck = true;
        /// What it threw in this run.
        std::exception_ptr failure;
    };

    struct InFlight {
        std::size_t step;
        JobHandle job;
    };

    void dispatch(std::size_t index, const Sources& sources);
    void attempt(Step& step, const Sources& sources, Stopwatch& stopwatch);

    std::vector<Step> steps_;
    /// Each step of this run is a branch from here, on whichever thread it runs.
    WorkPath fork_;
    Timeline* timeline_ = nullptr;
    std::atomic<bool> any_failure_{false};
    /// The calling thread's. It stops whenever that thread may wait.
    Stopwatch stopwatch_;
    // Members only so that a steady run allocates nothing.
    std::vector<InFlight> in_flight_;
    std::vector<JobHandle> prerequisites_;
};

}  // namespace shoal::detail
