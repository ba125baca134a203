#pragma once

#include <shoal/hexworld/stats.hpp>
#include <shoal/jobs/timeline.hpp>

#include <algorithm>
#include <array>
#include <mutex>

namespace shoal::detail::hex {

/// The stages of streaming that are timed. Those up to `stall` hold up a frame, and the rest are background work.
enum class Stage : std::uint8_t { plan, collect, dispatch, remesh, release, stall, read, generate, mesh, save };

/// Times the stages of streaming, from any thread, and shows them on the job system's timeline.
class StageProfiler {
public:
    explicit StageProfiler(Timeline& timeline) : timeline_(timeline) {}

    /// A scoped timer: it counts the time from its construction to its destruction as one run of a stage.
    class Timer {
    public:
        Timer(StageProfiler& profiler, Stage stage)
            : profiler_(profiler),
              time_(profiler.times_[static_cast<int>(stage)]),
              activity_(profiler.timeline_, time_.name) {}
        Timer(const Timer&) = delete;
        Timer& operator=(const Timer&) = delete;
        ~Timer() {
            const double ms = static_cast<double>(Timeline::now() - start_) * 1e-6;
            // Frame stages and background stages have a lock each, so that a frame never waits for a thread of low
            // priority.
            const std::scoped_lock lock(profiler_.locks_[time_.in_frame]);
            ++time_.runs;
            time_.total_ms += ms;
            time_.last_ms = ms;
            time_.worst_ms = std::max(time_.worst_ms, ms);
        }

    private:
        StageProfiler& profiler_;
        StageTime& time_;
        Activity activity_;
        std::int64_t start_ = Timeline::now();
    };

    std::vector<StageTime> times() const {
        const std::scoped_lock lock(locks_[0], locks_[1]);
        return {times_.begin(), times_.end()};
    }

private:
    Timeline& timeline_;
    mutable std::mutex locks_[2];
    /// The times of each stage so far, in the order of Stage.
    std::array<StageTime, 10> times_{{{"hexworld.plan"},
                                      {"hexworld.collect"},
                                      {"hexworld.dispatch"},
                                      {"hexworld.remesh"},
                                      {"hexworld.release"},
                                      {"hexworld.stall"},
                                      {"hexworld.read", false},
                                      {"hexworld.generate", false},
                                      {"hexworld.mesh", false},
                                      {"hexworld.save", false}}};
};

}  // namespace shoal::detail::hex
