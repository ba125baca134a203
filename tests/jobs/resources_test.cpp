#include <shoal/jobs.hpp>

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>

#include "jobs/usable_cores.hpp"
#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/temp_folder.hpp"
#include "support/waiting.hpp"

namespace {

using namespace shoal;

#ifdef __linux__
TEST(Cores, FollowTheAffinityMask) {
    std::jthread([] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
        EXPECT_EQ(usable_cores(), 1);
        EXPECT_EQ(JobSystem().thread_count(), 1);
    }).join();
}
#endif

TEST(Cores, FollowTheTightestQuotaOfTheControlGroups) {
    const support::TempFolder mount;
    mount.write("cpu.max", "max 100000\n");
    mount.write("pod/cpu.max", "250000 100000\n");
    mount.write("pod/job/cpu.max", "800000 100000\n");
    mount.write("old/cpu.cfs_quota_us", "50000\n");
    mount.write("old/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(detail::quota_in_cores(mount.path(), "/"), std::nullopt);
    EXPECT_EQ(detail::quota_in_cores(mount.path(), "/pod/job"), 3);
    EXPECT_EQ(detail::quota_in_cores(mount.path(), "/old/not/mounted"), 1);
}

#ifdef __linux__
TEST(Workers, SleepWhenIdleAndWakeForWork) {
    JobSystem jobs({.threads = 2});
    const auto worker_id = [&] {
        std::atomic<int> id = 0;
        const JobHandle job = jobs.schedule([&] { id = gettid(); });
        EXPECT_TRUE(support::eventually([&] { return jobs.finished(job); }));
        return id.load();
    };
    const std::string status = "/proc/self/task/" + std::to_string(worker_id()) + "/status";
    EXPECT_TRUE(support::eventually([&] {
        std::ostringstream text;
        text << std::ifstream(status).rdbuf();
        return text.str().find("S (sleeping)") != std::string::npos;
    }));
    EXPECT_NE(worker_id(), gettid());
}
#endif

TEST(Scratch, GivesEachThreadItsOwnAlignedMemoryAndThenStopsAllocating) {
    JobSystem jobs({.threads = 4});
    Scratch scratch;
    std::array<std::span<int>, 100> arrays;
    for (int frame = 0; frame < 3; ++frame) {
        const std::size_t before = support::allocation_count();
        jobs.parallel_for(arrays.size(), 1, [&](std::size_t i, std::size_t) {
            arrays[i] = scratch.allocate<int>(37 * i);
            std::ranges::fill(arrays[i], static_cast<int>(i));
        });
        for (std::size_t i = 0; i < arrays.size(); ++i) {
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(arrays[i].data()) % 64, 0U);
            EXPECT_EQ(std::ranges::count(arrays[i], static_cast<int>(i)), 37 * i);
        }
        scratch.reset();
        EXPECT_EQ(support::allocation_count() == before, frame > 0);
    }
    EXPECT_CHECK(scratch.allocate<int>(SIZE_MAX / 2), "no scratch memory");
}

}  // namespace
