#include <shoal/jobs/job_system.hpp>

#include "jobs/scheduler.hpp"

namespace shoal {

JobSystem::JobSystem(JobOptions options) : scheduler_(std::make_unique<detail::Scheduler>(options)) {
    scheduler_->start_workers();
}

// Jobs that are still running may call this JobSystem, so they are finished before `scheduler_` is destroyed.
JobSystem::~JobSystem() { scheduler_->finish_all(); }

int JobSystem::thread_count() const { return static_cast<int>(scheduler_->thread_count()); }

Timeline& JobSystem::timeline() const { return scheduler_->timeline(); }

JobHandle JobSystem::schedule(Function<void()> work, std::span<const JobHandle> after) {
    return scheduler_->schedule(std::move(work), after, false);
}

JobHandle JobSystem::schedule_background(Function<void()> work, std::span<const JobHandle> after) {
    return scheduler_->schedule(std::move(work), after, true);
}

bool JobSystem::finished(JobHandle job) { return scheduler_->finished(job); }

void JobSystem::wait(JobHandle job) { scheduler_->wait(job); }

void JobSystem::parallel_for(std::size_t count, std::size_t batch, FunctionRef<void(std::size_t, std::size_t)> body) {
    scheduler_->parallel_for(count, batch, body);
}

}  // namespace shoal
