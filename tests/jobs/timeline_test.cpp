#include <shoal/jobs.hpp>

#include <gtest/gtest.h>

#include <set>
#include <thread>

namespace {

using namespace shoal;

TEST(Timeline, JobsAndLoopsHaveTheNameOfTheActivityThatStartedThem) {
    JobSystem jobs({.threads = 2});
    Timeline& timeline = jobs.timeline();
    {
        const Activity unheard(timeline, "before");
    }
    std::set<std::string> heard;
    const Timeline::ListenerId listener = timeline.listen([&](const Span& span) {
        EXPECT_LE(span.begin, span.end);
        heard.insert(detail::concat({span.thread_name, ": ", Span::name_of(span.kind), " ", span.name}));
    });

    JobHandle loading;
    {
        const Activity activity(timeline, std::string("load ") + "chunks");
        loading = jobs.schedule_background([] {});
        std::atomic<int> arrived = 0;
        jobs.parallel_for(2, 1, [&](std::size_t /*begin*/, std::size_t /*end*/) {
            for (++arrived; arrived < 2;) std::this_thread::yield();
        });
    }
    jobs.wait(loading);
    const JobHandle plain = jobs.schedule([] {});
    while (!jobs.finished(plain)) std::this_thread::yield();
    timeline.stop(listener);
    {
        const Activity unheard(timeline, "after");
    }
    EXPECT_EQ(heard, (std::set<std::string>{"background: background job load chunks", "main: activity load chunks",
                                            "worker 1: job job", "worker 1: loop load chunks"}));
}

}  // namespace
