#pragma once

#include <shoal/jobs/job_system.hpp>

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace shoal::detail {

/// The threads of one JobSystem, whether it made them or the host did.
class Threads {
public:
    using Starter = decltype(JobOptions::start_thread);

    explicit Threads(Starter host) : host_(std::move(host)) {}

    /// One thread at a time may call this.
    void start(ThreadRole role, Function<void()> body);

    /// Waits until every body has returned.
    void join();

private:
    Starter host_;
    std::vector<std::thread> own_;
    std::mutex mutex_;
    std::condition_variable returned_;
    int hosted_ = 0;
};

/// The tightest CPU quota, in cores rounded up, of the Linux control group `group` and those above it. `mount` is where
/// the groups are mounted.
std::optional<int> quota_in_cores(const std::filesystem::path& mount, std::filesystem::path group);

}  // namespace shoal::detail
