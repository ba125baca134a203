#pragma once

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/jobs/detail/work_path.hpp>

#include <string>

namespace shoal::detail {

/// Follows work from thread to thread: frame jobs and loop batches see what their scheduling thread had. The ECS keeps
/// the running system and parallel query here, for its checks.
struct JobContext {
    const void* system = nullptr;
    const void* loop = nullptr;
    WorkPath path;
    /// The name of the innermost Activity, if anyone was listening when that began.
    const char* activity = nullptr;
};

/// The calling thread's.
JobContext& job_context();

/// Such as "worker 1". Empty for a thread that no JobSystem has started.
std::string thread_role();

/// Replaces the calling thread's context until the result is destroyed.
[[nodiscard]] inline auto enter_context(const JobContext& context) {
    JobContext& current = job_context();
    return OnExit([&current, outer = std::exchange(current, context)] { current = outer; });
}

}  // namespace shoal::detail
