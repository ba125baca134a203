#include <shoal/jobs.hpp>

#include <algorithm>
#include <atomic>
#include <random>

#include "support/allocations.hpp"
#include "support/checks.hpp"
#include "support/waiting.hpp"

namespace {

using namespace shoal;
using support::eventually;

class Jobs : public testing::TestWithParam<int> {
protected:
    JobSystem jobs{{.threads = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Threads, Jobs, testing::Values(1, 2, 3, 8), testing::PrintToStringParamName());

TEST_P(Jobs, RandomGraphsGiveTheResultOfRunningInOrder) {
    for (unsigned seed = 0; seed < 20; ++seed) {
        std::mt19937 random(seed);
        constexpr std::size_t count = 200;
        std::vector<std::uint64_t> actual(count);
        std::vector<std::uint64_t> expected(count);
        std::vector<JobHandle> handles;
        for (std::size_t i = 0; i < count; ++i) {
            std::vector<std::size_t> inputs(i == 0 ? 0 : random() % 4);
            std::vector<JobHandle> after;
            for (std::size_t& input : inputs) after.push_back(handles[input = random() % i]);
            const auto compute = [i, inputs](std::vector<std::uint64_t>& values) {
                Hasher hasher;
                for (const std::size_t input : inputs) hasher.add(values[input]);
                values[i] = hasher.add(i).value();
            };
            compute(expected);
            const auto work = [compute, &actual] { compute(actual); };
            handles.push_back(random() % 10 == 0 ? jobs.schedule_background(work, after) : jobs.schedule(work, after));
        }
        jobs.wait(jobs.schedule({}, handles));
        ASSERT_EQ(actual, expected) << "seed " << seed;
    }
}

TEST_P(Jobs, ALoopVisitsEachIndexOnceInFixedBatches) {
    for (const std::size_t count : {0, 1, 7, 64, 1000, 4099}) {
        for (const std::size_t batch : {std::size_t{1}, std::size_t{7}, std::size_t{64}, SIZE_MAX}) {
            std::vector<int> visits(count);
            jobs.parallel_for(count, batch, [&](std::size_t begin, std::size_t end) {
                EXPECT_EQ(begin % batch, 0U);
                EXPECT_EQ(end - begin, std::min(batch, count - begin));
                for (std::size_t i = begin; i < end; ++i) ++visits[i];
            });
            EXPECT_EQ(visits, std::vector<int>(count, 1));
        }
    }
}

TEST_P(Jobs, AReductionHasTheSameBitsOnAnyThreadCount) {
    const auto sum_with = [](JobSystem& system) {
        const auto part = [](std::size_t begin, std::size_t end) {
            float sum = 0;
            for (std::size_t i = begin; i < end; ++i) sum += 1 / static_cast<float>(i + 1);
            return sum;
        };
        return system.parallel_reduce(100'000, 10, 0.0F, part, std::plus());
    };
    JobSystem one({.threads = 1});
    EXPECT_EQ(sum_with(jobs), sum_with(one));
    EXPECT_NEAR(sum_with(jobs), 12.0901, 1e-3);
}

int fibonacci(JobSystem& jobs, int n) {
    if (n < 2) return n;
    int a = 0;
    const JobHandle job = jobs.schedule([&] { a = fibonacci(jobs, n - 1); });
    const int b = fibonacci(jobs, n - 2);
    jobs.wait(job);
    return a + b;
}

TEST_P(Jobs, JobsAndLoopsNest) {
    EXPECT_EQ(fibonacci(jobs, 17), 1597);
    std::atomic<int> total = 0;
    const auto nested = [&] {
        jobs.parallel_for(10, 1, [&](std::size_t, std::size_t) {
            jobs.parallel_for(10, 1, [&](std::size_t, std::size_t) { total += fibonacci(jobs, 5); });
        });
    };
    jobs.wait(jobs.schedule(nested));
    jobs.wait(jobs.schedule_background(nested));
    EXPECT_EQ(total, 2 * 100 * 5);
}

// A waiter that ran just any job could start `second` on top of `first`, and then neither could finish.
TEST_P(Jobs, AJobMayWaitForOneThatIsItselfWaiting) {
    for (int round = 0; round < 200; ++round) {
        std::atomic<int> steps = 0;
        const JobHandle first = jobs.schedule([&] {
            const JobHandle child = jobs.schedule([&] { ++steps; });
            jobs.wait(jobs.schedule([&] { ++steps; }, {child}));
        });
        int seen = 0;
        jobs.wait(jobs.schedule([&] {
            jobs.wait(first);
            seen = steps;
        }));
        ASSERT_EQ(seen, 2);
    }
}

// A waiter that ran the batches of someone else's loop could deadlock in the same way as one that ran any job.
TEST_P(Jobs, ALoopMayWaitForAJobThatIsItselfWaiting) {
    for (int round = 0; round < 20; ++round) {
        std::atomic<bool> loop_began = false;
        const JobHandle slow = jobs.schedule_background([&] {
            EXPECT_TRUE(eventually([&] { return GetParam() == 1 || loop_began; }));
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        });
        const JobHandle waiter = jobs.schedule([&] { jobs.wait(slow); });
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        std::atomic<int> batches = 0;
        jobs.parallel_for(64, 1, [&](std::size_t, std::size_t) {
            loop_began = true;
            jobs.wait(waiter);
            ++batches;
        });
        ASSERT_EQ(batches, 64);
    }
}

TEST(JobSystem, BackgroundAndFrameJobsMayWaitForEachOtherInTurn) {
    JobSystem jobs({.threads = 2, .background_threads = 1});
    std::atomic<bool> frame_began = false;
    std::atomic<bool> background_began = false;
    int result = 0;
    const JobHandle frame = jobs.schedule([&] {
        frame_began = true;
        EXPECT_TRUE(eventually([&] { return background_began.load(); }));
        jobs.wait(jobs.schedule_background([&] { result = 1; }));
    });
    ASSERT_TRUE(eventually([&] { return frame_began.load(); }));
    jobs.wait(jobs.schedule_background([&] {
        background_began = true;
        jobs.wait(frame);
        result *= 2;
    }));
    EXPECT_EQ(result, 2);
}

// Walking the chain afresh for each link would take minutes.
TEST_P(Jobs, AJobMayWaitForTheEndOfALongChain) {
    int links = 0;
    jobs.wait(jobs.schedule([&] {
        JobHandle last;
        for (int i = 0; i < 100'000; ++i) last = jobs.schedule([&] { ++links; }, {last});
        jobs.wait(last);
    }));
    EXPECT_EQ(links, 100'000);
}

TEST_P(Jobs, AllThreadsWorkAtOnce) {
    std::atomic<int> arrived = 0;
    const auto meet = [&] {
        ++arrived;
        EXPECT_TRUE(eventually([&] { return arrived >= GetParam(); }));
    };
    jobs.parallel_for(GetParam(), 1, [&](std::size_t, std::size_t) { meet(); });

    // These go to one thread's queue, so the others must steal them, and the waiter must help.
    arrived = 0;
    std::vector<JobHandle> handles(GetParam());
    for (JobHandle& handle : handles) handle = jobs.schedule(meet);
    jobs.wait(jobs.schedule({}, handles));
}

TEST_P(Jobs, ASingleBatchRunsOnTheCaller) {
    std::thread::id runner;
    jobs.parallel_for(100, 100, [&](std::size_t, std::size_t) { runner = std::this_thread::get_id(); });
    EXPECT_EQ(runner, std::this_thread::get_id());
}

TEST_P(Jobs, BackgroundJobsHoldUpNoFrame) {
    std::atomic<bool> frames_done = false;
    std::vector<JobHandle> slow(10);
    for (JobHandle& job : slow)
        job = jobs.schedule_background([&] { EXPECT_TRUE(eventually([&] { return frames_done.load(); })); });
    int result = 0;
    const JobHandle later = jobs.schedule([&] { result = 1; }, slow);
    for (int frame = 0; frame < 20; ++frame) EXPECT_EQ(fibonacci(jobs, 8), 21);
    EXPECT_FALSE(jobs.finished(later));
    frames_done = true;
    ASSERT_TRUE(eventually([&] { return jobs.finished(later); }));
    EXPECT_EQ(result, 1);
}

TEST_P(Jobs, AnExceptionSkipsDependentsAndReachesTheWaiterOnce) {
    bool ran = false;
    const JobHandle thrower = jobs.schedule([] { throw std::runtime_error("oops"); });
    const JobHandle early = jobs.schedule([&] { ran = true; }, {thrower});
    ASSERT_TRUE(eventually([&] { return jobs.finished(early); }));
    const JobHandle late = jobs.schedule([&] { ran = true; }, {early});
    EXPECT_THROW(jobs.wait(late), std::runtime_error);
    EXPECT_NO_THROW(jobs.wait(thrower));
    EXPECT_FALSE(ran);

    const auto body = [](std::size_t begin, std::size_t) {
        if (begin % 7 == 3) throw std::logic_error("oops");
    };
    EXPECT_THROW(jobs.parallel_for(100, 1, body), std::logic_error);
    EXPECT_EQ(fibonacci(jobs, 10), 55);
}

TEST_P(Jobs, OutsideThreadsCanShareOneSystem) {
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) caller = std::jthread([&] { EXPECT_EQ(fibonacci(jobs, 14), 377); });
}

TEST_P(Jobs, SteadyWorkAllocatesNothing) {
    const auto frame = [&] {
        const JobHandle first = jobs.schedule([&] { jobs.parallel_for(64, 1, [](std::size_t, std::size_t) {}); });
        jobs.wait(jobs.schedule([] {}, {first, jobs.schedule([] {}, {first})}));
    };
    frame();
    const std::size_t before = support::allocation_count();
    for (int i = 0; i < 200; ++i) frame();
    EXPECT_EQ(support::allocation_count(), before);
}

TEST(JobSystem, TheDestructorFinishesEveryJob) {
    std::atomic<int> done = 0;
    {
        JobSystem jobs({.threads = 2});
        for (int i = 0; i < 50; ++i)
            jobs.schedule([&] { ++done; }, {jobs.schedule_background([&] { jobs.schedule([&] { ++done; }); })});
    }
    EXPECT_EQ(done, 100);
}

TEST(JobSystem, RunsOnAHostsThreads) {
    std::vector<std::jthread> host;
    std::vector<ThreadRole> roles;
    JobSystem jobs({.threads = 3, .start_thread = [&](ThreadRole role, Function<void()> body) {
                        roles.push_back(role);
                        host.emplace_back(std::move(body));
                    }});
    std::thread::id runner;
    jobs.wait(jobs.schedule_background([&] { runner = std::this_thread::get_id(); }));
    EXPECT_EQ(roles, (std::vector{ThreadRole::worker, ThreadRole::worker, ThreadRole::background}));
    EXPECT_EQ(runner, host.back().get_id());
    EXPECT_EQ(fibonacci(jobs, 12), 144);
}

TEST(JobSystem, RefusesNonsense) {
    EXPECT_CHECK(JobSystem({.threads = 257}), "257", "from 1 to 256");
    EXPECT_CHECK(JobSystem({.background_threads = 0}), "background_threads");
    EXPECT_CHECK(JobSystem({.threads = 1}).parallel_for(5, 0, [](std::size_t, std::size_t) {}), "batch");
}

}  // namespace
