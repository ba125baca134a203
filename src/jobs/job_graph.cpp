#include "jobs/job_graph.hpp"

#include <algorithm>

#include "jobs/spin_lock.hpp"

namespace shoal::detail {
namespace {

void release(Job& job, JobGraph::OnReady on_ready) {
    const JobHandle handle = job.handle();
    job.state.fetch_add(Job::ready, std::memory_order_release);
    on_ready(handle);
}

}  // namespace

JobHandle JobGraph::add(Function<void()> work, const JobContext& context, bool background,
                        std::span<const JobHandle> after, OnReady on_ready) {
    const SpinGuard guard(locked_);
    if (!first_free_) add_slots();
    Job& job = *std::exchange(first_free_, first_free_->next_free);
    job.work = std::move(work);
    job.context = context;
    job.background.store(background, std::memory_order_relaxed);
    ++unfinished_;

    for (const JobHandle prerequisite : after) {
        if (!Job::finished(prerequisite)) {
            Job::of(prerequisite)->dependents.push_back(&job);
            job.prerequisites.push_back(prerequisite);
            ++job.unfinished_prerequisites;
        } else if (!job.failure) {
            job.failure = failure_of(prerequisite);
        }
    }

    const JobHandle handle = job.handle();
    if (job.unfinished_prerequisites == 0) release(job, on_ready);
    return handle;
}

/// Adds job slots well ahead of need, since the number of jobs and edges that exist at once varies with timing, and a
/// frame should not allocate.
void JobGraph::add_slots() {
    for (std::size_t count = std::max<std::size_t>(32, slots_.size()); count > 0; --count) {
        Job& job = slots_.emplace_back();
        job.prerequisites.reserve(8);
        job.dependents.reserve(8);
        job.next_free = std::exchange(first_free_, &job);
    }
}

void JobGraph::finish(Job& job, std::exception_ptr failure, OnReady on_ready) {
    const SpinGuard guard(locked_);
    if (job.failure) failure = std::exchange(job.failure, nullptr);
    if (failure) {
        failures_.push_back({job.handle(), failure});
        any_failure_ = true;
    }
    job.state.fetch_add(Job::phases - Job::running, std::memory_order_release);

    for (Job* dependent : job.dependents) {
        if (!dependent->failure) dependent->failure = failure;
        if (--dependent->unfinished_prerequisites == 0) release(*dependent, on_ready);
    }
    failure = nullptr;  // Dropped under the lock, so that a waiter is the one to destroy the exception.
    job.dependents.clear();
    job.prerequisites.clear();
    job.next_free = std::exchange(first_free_, &job);
    --unfinished_;
}

JobHandle JobGraph::ready_prerequisite_of(JobHandle goal, bool may_be_background, DependencyPath& path) {
    constexpr int near = 16;  // Shorter paths are walked again, and so allocate nothing.
    const auto runnable = [&](JobHandle job) {
        return Job::is_in(Job::ready, job) && (may_be_background || !Job::of(job)->background);
    };
    const SpinGuard guard(locked_);
    while (!path.empty() && Job::finished(path.back())) path.pop_back();
    if (!path.empty()) goal = path.back();
    if (runnable(goal)) return goal;
    // One path back through the graph is enough: if it ends at a running job, the caller asks again when that is done.
    for (int depth = path.empty() ? 0 : near; Job::is_in(Job::blocked, goal); ++depth) {
        std::vector<JobHandle>& prerequisites = Job::of(goal)->prerequisites;
        while (Job::finished(prerequisites.back())) prerequisites.pop_back();
        const auto step = std::find_if(prerequisites.rbegin(), prerequisites.rend(), runnable);
        if (step != prerequisites.rend()) return *step;
        goal = prerequisites.back();
        if (depth >= near) path.push_back(goal);
    }
    return {};
}

std::exception_ptr JobGraph::take_failure(JobHandle handle) {
    if (!any_failure_) return nullptr;
    const SpinGuard guard(locked_);
    std::exception_ptr exception = failure_of(handle);
    std::erase_if(failures_, [&](const Failure& failure) { return failure.exception == exception; });
    any_failure_ = !failures_.empty();
    return exception;
}

std::exception_ptr JobGraph::failure_of(JobHandle handle) const {
    for (const Failure& failure : failures_) {
        if (Job::same(failure.job, handle)) return failure.exception;
    }
    return nullptr;
}

}  // namespace shoal::detail
