#pragma once

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/jobs/detail/work_path.hpp>

#include <string>

namespace shoal::detail {

/// Thread-local state that follows work from thread to thread: frame jobs and loop batches inherit the context of the
/// thread that scheduled them. The ECS keeps the running system and parallel query here, for its access checks.
struct JobContext {
    const void* system = nullptr;
    const void* loop = nullptr;
    WorkPath path;
    /// The name of the innermost Activity, or null if the timeline had no listener when that began.
    const char* activity = nullptr;
};

/// The job context of the calling thread.
JobContext& job_context();

/// The calling thread's name for the timeline, such as "worker 1". Empty for a thread that no JobSystem has started.
std::string thread_role();

/// Replaces the calling thread's context until the result is destroyed.
[[nodiscard]] inline auto enter_context(const JobContext& context) {
    JobContext& current = job_context();
    return ScopeGuard([&current, outer = std::exchange(current, context)] { current = outer; });
}

}  // namespace shoal::detail
