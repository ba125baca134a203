#include "jobs/usable_cores.hpp"

#include <shoal/jobs/job_system.hpp>

#include <algorithm>
#include <fstream>
#include <thread>

#if defined(__linux__)
#include <sched.h>
#elif defined(__EMSCRIPTEN__)
#include <emscripten.h>
#endif

namespace shoal {
namespace detail {
namespace {

std::optional<int> quota_of(const std::filesystem::path& folder) {
    // cgroup v2 has the quota and the period in one file, and v1 a file for each. No limit reads as "max" or -1.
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

    // Each line of the file is "id:controllers:group", and cgroup v2 lists no controllers.
    std::ifstream memberships("/proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(memberships, id, ':') &&
                                             std::getline(memberships, controllers, ':') &&
                                             std::getline(memberships, group);) {
        if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
        cores = std::min(cores, detail::quota_in_cores("/sys/fs/cgroup/" + controllers, group).value_or(cores));
    }
#elif defined(__EMSCRIPTEN__)
    // Workers are started as the program loads, for as many threads as web/page.js or web/command.js asks.
    cores = std::min(cores, MAIN_THREAD_EM_ASM_INT({ return Module["threads"]; }));
#endif
    return std::clamp(cores, 1, JobSystem::max_threads);
}

}  // namespace shoal
