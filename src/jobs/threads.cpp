#include "jobs/threads.hpp"

#include <algorithm>
#include <fstream>

#if defined(__linux__)
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace shoal {
namespace detail {
namespace {

void assume_role([[maybe_unused]] ThreadRole role) {
#if defined(__linux__)
    pthread_setname_np(pthread_self(), role == ThreadRole::worker ? "shoal worker" : "shoal backgrnd");
    if (role != ThreadRole::background) return;
    // Woken as an ordinary thread, it may take the core of the frame that woke it, whatever its priority.
    const sched_param none{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
    // On Linux a nice value belongs to one thread. This one gets about a tenth of a core that a worker wants too.
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
#endif
}

std::optional<int> quota_of(const std::filesystem::path& folder) {
    // Version 2 has both numbers in one file, and version 1 a file for each. No limit reads as "max" or -1.
    long long quota = 0;
    long long period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<int>(std::min<long long>((quota - 1) / period + 1, JobSystem::max_threads));
}

}  // namespace

void Threads::start(ThreadRole role, Function<void()> body) {
    if (!host_) {
        own_.emplace_back([role, body = std::move(body)]() mutable {
            assume_role(role);
            body();
        });
        return;
    }

    // The count falls when the body returns, or when the host drops it uncalled.
    const auto count_down = [](Threads* self) {
        const std::lock_guard lock(self->mutex_);
        --self->hosted_;
        self->returned_.notify_all();
    };
    {
        const std::lock_guard lock(mutex_);
        ++hosted_;
    }
    std::unique_ptr<Threads, decltype(count_down)> ticket(this, count_down);
    host_(role, [body = std::move(body), ticket = std::move(ticket)]() mutable {
        body();
        ticket.reset();
    });
}

void Threads::join() {
    for (std::thread& thread : own_) thread.join();
    own_.clear();
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return hosted_ == 0; });
}

std::optional<int> quota_in_cores(const std::filesystem::path& mount, std::filesystem::path group) {
    std::optional<int> tightest;
    for (group = group.relative_path();; group = group.parent_path()) {
        const std::optional<int> quota = quota_of(mount / group);
        if (quota && (!tightest || *quota < *tightest)) tightest = quota;
        if (group.empty()) return tightest;
    }
}

}  // namespace detail

int usable_cores() {
    int cores = static_cast<int>(std::thread::hardware_concurrency());
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);

    // Each line is "id:controllers:group", and version 2 lists no controllers.
    std::ifstream memberships("/proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                             std::getline(memberships, controllers, ':') &&
                                             std::getline(memberships, group);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        cores = std::min(cores, detail::quota_in_cores("/sys/fs/cgroup/" + controllers, group).value_or(cores));
    }
#endif
    return std::clamp(cores, 1, JobSystem::max_threads);
}

}  // namespace shoal
