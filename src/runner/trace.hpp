#pragma once

#include <shoal/core/result.hpp>
#include <shoal/jobs/timeline.hpp>

#include <deque>

namespace shoal::detail::runner {

/// Gathers the spans of a timeline, which must outlive it, for a file in the Trace Event Format.
class Trace {
public:
    /// It keeps the latest.
    static constexpr std::size_t max_spans = 1'000'000;

    explicit Trace(Timeline& timeline);
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace() { timeline_.stop(listener_); }

    /// It gathers no more after this.
    Status write(std::string_view path);

private:
    Timeline& timeline_;
    std::int64_t start_ = Timeline::now();
    std::deque<Span> spans_;
    std::uint64_t dropped_ = 0;
    Timeline::ListenerId listener_;
};

}  // namespace shoal::detail::runner
