#pragma once

#include <shoal/core/function.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

namespace shoal {

class Timeline;

namespace detail {
/// A copy of the name that lasts as long as the timeline.
const char* keep_name(Timeline& timeline, std::string_view name);
}  // namespace detail

/// A stretch of time that one thread spent on one thing. Those of a thread nest, and never overlap in part.
struct Span {
    /// A `loop` is one thread's help with another's parallel loop.
    enum class Kind : std::uint8_t { activity, system, job, loop, background_job };

    /// Both texts last as long as the timeline.
    std::string_view name;
    /// Such as "main", "worker 1" or "background".
    std::string_view thread_name;
    /// Threads are numbered as they first report.
    std::uint32_t thread = 0;
    Kind kind = Kind::activity;
    /// In nanoseconds, as `Timeline::now` counts them.
    std::int64_t begin = 0;
    std::int64_t end = 0;

    /// Such as "background job".
    static std::string_view name_of(Kind kind);
};

/// Tells listeners what the threads of a JobSystem do. While nobody listens, nothing is timed. Every member may be
/// called from any thread.
class Timeline {
public:
    /// It keeps this many different names, and calls all later ones "other".
    static constexpr std::size_t max_names = 10'000;

    enum class ListenerId : std::uint32_t {};

    Timeline();
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline();

    /// Calls `listener` as each span ends, on the thread that ran it and under a lock. It must not use the JobSystem.
    ListenerId listen(Function<void(const Span&)> listener);
    /// No call is under way when this returns.
    void stop(ListenerId listener);
    bool listening() const { return listening_.load(std::memory_order_relaxed); }

    /// Nanoseconds on a steady clock.
    static std::int64_t now();

private:
    friend class Activity;
    friend const char* detail::keep_name(Timeline& timeline, std::string_view name);
    struct State;

    void report(const char* name, Span::Kind kind, std::int64_t begin);

    std::atomic<bool> listening_{false};
    std::unique_ptr<State> state_;
};

/// Reports its own lifetime as a span, and gives its name to the jobs and loops that are started meanwhile.
class Activity {
public:
    Activity(Timeline& timeline, std::string_view name, Span::Kind kind = Span::Kind::activity) : kind_(kind) {
        if (timeline.listening()) [[unlikely]] {
            begin(timeline, name);
        }
    }
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity() {
        if (timeline_) [[unlikely]] {
            end();
        }
    }

private:
    void begin(Timeline& timeline, std::string_view name);
    void end();

    Timeline* timeline_ = nullptr;
    const char* name_ = nullptr;
    const char* outer_name_ = nullptr;
    std::int64_t begin_ = 0;
    Span::Kind kind_;
};

}  // namespace shoal
