#include "ecs/scheduling/execution_plan.hpp"

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/core/float_mode.hpp>
#include <shoal/ecs/schedule_probe.hpp>
#include <shoal/jobs/detail/context.hpp>
#include <shoal/jobs/timeline.hpp>

#include <algorithm>

#include "ecs/commands/playback.hpp"

namespace shoal::detail {
namespace {

/// The shortest run time for which a system becomes a job. Below it, waking a worker and moving the data to its cache
/// costs more than the system does.
constexpr std::chrono::microseconds min_job_time{20};

bool explicitly_ordered(const ScheduleNode& earlier, const ScheduleNode& later) {
    for (const ScheduleNode* node = &later; node; node = node->parent) {
        if (std::ranges::any_of(node->waits_for,
                                [&](const ScheduleNode* other) { return earlier.is_within(*other); })) {
            return true;
        }
    }
    return false;
}

/// Runs one system. Returns false if the system was skipped because it had nothing to work on.
bool update(ScheduleNode& node, const RunContext& sources) {
    System& system = *node.system;
    if (node.only_if_matched && !system.matched(sources.world)) return false;
    // The commands and events of a run that throws are dropped, since they depend on how far its jobs got.
    const std::exception_ptr failure = catch_failure([&] { system.update(sources); });
    system.finish(sources.world, !failure);
    if (system.commands && failure) CommandPlayer::cancel_unsealed(*system.commands);
    if (system.commands) CommandPlayer::seal(*system.commands);
    if (failure) std::rethrow_exception(failure);
    return true;
}

bool update_shared(ScheduleNode& node, const RunContext& sources) {
    const Storage& storage = *node.identity.storage;
    const Storage::Freeze freeze(storage);
    if constexpr (checks_enabled) storage.running_systems().enter(node.identity);
    const ScopeGuard leave([&] {
        if constexpr (checks_enabled) storage.running_systems().leave(node.identity);
    });
    return update(node, sources);
}

/// If a system would do nothing, leaves it as a run would, without calling it. Returns whether it has.
bool pass_over(ScheduleNode& node, World& world) {
    const System& system = *node.system;
    const auto is_empty = [](const QueryView* query) { return query->first_match() == QueryState::none; };
    if (!node.idles_when_empty || node.only_if_matched || !std::ranges::all_of(system.queries, is_empty)) return false;
    for (Version* checkpoint : system.checkpoints) *checkpoint = static_cast<Version>(world.checkpoint());
    ++node.runs;
    return true;
}

void execute(ScheduleNode& node, const RunContext& sources, Stopwatch& stopwatch, Timeline& timeline) {
    const DefaultFloatMode float_mode;
    const Activity activity(timeline, node.identity.name, Span::Kind::system);
    stopwatch.start();
    const bool ran = node.system->access.exclusive ? update(node, sources) : update_shared(node, sources);
    const std::chrono::nanoseconds time = stopwatch.lap();
    const bool is_first = node.expected_time == std::chrono::nanoseconds::max();
    node.expected_time = is_first ? time : std::max(time, node.expected_time / 2);
    if (!ran) return;
    ++node.runs;
    node.total_time += time;
}

}  // namespace

ExecutionPlan::ExecutionPlan(const std::vector<ScheduleNode*>& leaves) {
    for (ScheduleNode* node : leaves) {
        Step step{node, std::vector<bool>(steps_.size())};
        node->identity.may_overlap.clear();
        for (std::size_t i = steps_.size(); i-- > 0;) {
            Step& earlier = steps_[i];
            if (step.follows[i]) continue;
            const bool both_systems = node->system && earlier.node->system;
            if ((both_systems && node->system->access.conflicts_with(earlier.node->system->access)) ||
                explicitly_ordered(*earlier.node, *node)) {
                step.follows[i] = true;
                for (std::size_t j = 0; j < i; ++j) step.follows[j] = step.follows[j] || earlier.follows[j];
            } else if (both_systems) {
                earlier.is_barrier = false;
                earlier.node->identity.may_overlap.push_back(&node->identity);
                node->identity.may_overlap.push_back(&earlier.node->identity);
            }
        }
        steps_.push_back(std::move(step));
    }
    in_flight_.reserve(steps_.size());
    prerequisites_.reserve(steps_.size());
}

void ExecutionPlan::run(const RunContext& sources) {
    fork_ = job_context().path.fork();
    timeline_ = &sources.world.jobs().timeline();
    const auto restore_context = enter_context({});
    stopwatch_.stop();
    for (std::size_t index = 0; index < steps_.size(); ++index) dispatch(index, sources);
    for (const InFlight& each : in_flight_) sources.world.jobs().wait(each.job);
    in_flight_.clear();

    if (!any_failure_) return;
    any_failure_ = false;
    std::exception_ptr earliest;
    for (Step& step : steps_) {
        std::exception_ptr failure = std::exchange(step.failure, nullptr);
        if (!earliest) earliest = std::move(failure);
    }
    std::rethrow_exception(earliest);
}

/// Runs one step, unless a step that it depends on has failed. No other step is skipped, so the outcome does not depend
/// on timing.
void ExecutionPlan::attempt(Step& step, const RunContext& sources, Stopwatch& stopwatch) {
    for (std::size_t i = 0; any_failure_ && i < step.follows.size(); ++i) {
        if (step.follows[i] && steps_[i].failure) return;
    }
    JobContext& context = job_context();  // The enclosing job, or `run`, restores the context.
    context.system = &step.node->identity;
    context.path.enter_branch(fork_, &step - steps_.data());
    if (std::exception_ptr failure = catch_failure([&] { execute(*step.node, sources, stopwatch, *timeline_); })) {
        step.failure = std::move(failure);
        any_failure_ = true;
        stopwatch.stop();
    }
}

void ExecutionPlan::call_probe(const Step& step, ScheduleProbe& probe) {
    const bool is_sync_point = step.node->name.empty();  // It has called the probe for each of its systems.
    if (is_sync_point || any_failure_) return;
    stopwatch_.stop();
    job_context().system = nullptr;
    probe.after_system(step.node->name);
}

void ExecutionPlan::dispatch(std::size_t index, const RunContext& sources) {
    Step& step = steps_[index];
    const ScheduleNode& node = *step.node;
    if (!node.system || !node.effectively_enabled()) return;

    // A checkpoint must come after the writes of the earlier systems, so none of those may be running.
    const bool is_quiet = in_flight_.empty() && !any_failure_ && !sources.probe && !timeline_->listening();
    if (is_quiet && pass_over(*step.node, sources.world)) return;

    JobSystem& jobs = sources.world.jobs();
    if (!in_flight_.empty()) stopwatch_.stop();
    bool blocked = false;
    prerequisites_.clear();
    for (const InFlight& each : in_flight_) {
        if (!step.follows[each.step]) continue;
        prerequisites_.push_back(each.job);
        blocked = blocked || !jobs.finished(each.job);
    }

    const bool run_here = (!blocked && node.expected_time < min_job_time) || step.is_barrier || node.on_main_thread ||
                          jobs.thread_count() == 1 || sources.probe;
    if (run_here) {
        for (const JobHandle job : prerequisites_) jobs.wait(job);
        std::erase_if(in_flight_, [&](const InFlight& each) { return step.follows[each.step]; });
        attempt(step, sources, stopwatch_);
        if (sources.probe) call_probe(step, *sources.probe);
    } else {
        const auto job = [this, &step, &sources] {
            Stopwatch own;
            attempt(step, sources, own);
        };
        job_context().activity = timeline_->listening() ? intern_name(*timeline_, node.identity.name) : nullptr;
        in_flight_.push_back({index, jobs.schedule(job, prerequisites_)});
    }
}

}  // namespace shoal::detail
