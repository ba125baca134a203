#pragma once

#include <shoal/jobs/detail/work_path.hpp>
#include <shoal/jobs/job_system.hpp>

#include <exception>

#include "ecs/scheduling/schedule_node.hpp"
#include "ecs/scheduling/stopwatch.hpp"

namespace shoal::detail {

/// The systems of one group in order, with the dependencies between them, ready to run.
///
/// The calling thread walks the list. It runs a system itself when that is cheaper than a job or nothing could run
/// beside the system, and otherwise hands the system to the JobSystem. Timing steers that choice, but never the result.
class ExecutionPlan {
public:
    /// Builds the dependency graph of `leaves`, which are in order. A leaf that is an empty group runs nothing, but
    /// passes on its `before` and `after` constraints.
    explicit ExecutionPlan(const std::vector<ScheduleNode*>& leaves);

    void run(const RunContext& sources);

private:
    struct Step {
        ScheduleNode* node;
        /// For each earlier step: whether this one must wait for it, directly or through others.
        std::vector<bool> follows;
        /// Whether every later step depends on this one, so that nothing is gained by making it a job.
        bool is_barrier = true;
        /// The exception that the step threw in the present run, if any.
        std::exception_ptr failure;
    };

    struct InFlight {
        std::size_t step;
        JobHandle job;
    };

    void dispatch(std::size_t index, const RunContext& sources);
    void attempt(Step& step, const RunContext& sources, Stopwatch& stopwatch);
    void call_probe(const Step& step, ScheduleProbe& probe);

    std::vector<Step> steps_;
    /// The WorkPath from which each step of the present run branches, on whichever thread the step runs.
    WorkPath fork_;
    Timeline* timeline_ = nullptr;
    std::atomic<bool> any_failure_{false};
    /// Times the systems that the calling thread runs itself. It is stopped whenever that thread may wait.
    Stopwatch stopwatch_;
    // Scratch lists of `run`, kept here so that a steady run allocates nothing.
    std::vector<InFlight> in_flight_;
    std::vector<JobHandle> prerequisites_;
};

}  // namespace shoal::detail
