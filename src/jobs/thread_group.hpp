#pragma once

#include <shoal/jobs/job_system.hpp>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace shoal::detail {

/// The threads of one JobSystem, whether it made them or the host did.
class ThreadGroup {
public:
    using Starter = decltype(JobOptions::start_thread);

    explicit ThreadGroup(Starter host) : host_(std::move(host)) {}

    /// Runs `body` on a new thread, or on one of the host's. Only one thread at a time may call this.
    void start(ThreadRole role, Function<void()> body);

    /// Waits until the body of every thread has returned.
    void join();

private:
    Starter host_;
    std::vector<std::thread> own_;
    std::mutex mutex_;
    std::condition_variable returned_;
    int hosted_ = 0;
};

}  // namespace shoal::detail
