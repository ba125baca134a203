#pragma once

#include <shoal/core/function.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

namespace shoal {

class Timeline;

namespace detail {
/// Returns an interned copy of `name`, which lasts as long as the timeline.
const char* intern_name(Timeline& timeline, std::string_view name);
}  // namespace detail

/// An interval that one thread spent on one thing. The spans of a thread nest, and never overlap in part.
struct Span {
    /// What the thread was doing. A `loop` is one thread's help with another's parallel loop.
    enum class Kind : std::uint8_t { activity, system, job, loop, background_job };

    /// The name of the system or Activity. Like `thread_name`, the text lasts as long as the timeline.
    std::string_view name;
    /// The name of the thread, such as "main", "worker 1" or "background".
    std::string_view thread_name;
    /// The number of the thread. Threads are numbered in the order in which they first report.
    std::uint32_t thread = 0;
    Kind kind = Kind::activity;
    /// The start and end of the span, in the nanoseconds of `Timeline::now`.
    std::int64_t begin = 0;
    std::int64_t end = 0;

    /// The name of a kind for people, such as "background job".
    static std::string_view name_of(Kind kind);
};

/// The source of profiling data: tells listeners what the threads of a JobSystem do. While nobody listens, nothing is
/// timed. Every member may be called from any thread.
class Timeline {
public:
    /// The timeline keeps this many different span names, and calls all later ones "other".
    static constexpr std::size_t max_names = 10'000;

    enum class ListenerId : std::uint32_t {};

    Timeline();
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline();

    /// Calls `listener` as each span ends, on the thread that ran the span and under a lock. The listener must not use
    /// the JobSystem.
    ListenerId listen(Function<void(const Span&)> listener);
    /// Removes a listener. No call of it is under way once `stop` has returned.
    void stop(ListenerId listener);
    bool listening() const { return listening_.load(std::memory_order_relaxed); }

    /// Nanoseconds on a steady clock.
    static std::int64_t now();

private:
    friend class Activity;
    friend const char* detail::intern_name(Timeline& timeline, std::string_view name);
    struct State;

    void report(const char* name, Span::Kind kind, std::int64_t begin);

    std::atomic<bool> listening_{false};
    std::unique_ptr<State> state_;
};

/// A profiling scope: reports its own lifetime as a span, and gives its name to the jobs and loops that are started
/// meanwhile.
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
