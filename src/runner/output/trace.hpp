#pragma once

#include <shoal/core/result.hpp>
#include <shoal/jobs/timeline.hpp>

#include <deque>

namespace shoal::detail::runner {

/// Gathers the spans of a timeline for `--trace`, in Chrome's Trace Event Format. The timeline must outlive it.
class Trace {
public:
    /// Beyond this many spans, the oldest are dropped.
    static constexpr std::size_t max_spans = 1'000'000;

    explicit Trace(Timeline& timeline);
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace() { timeline_.stop(listener_); }

    /// Stops gathering, and writes the file.
    Status write(std::string_view path);

private:
    Timeline& timeline_;
    std::int64_t start_ = Timeline::now();
    std::deque<Span> spans_;
    std::uint64_t dropped_ = 0;
    Timeline::ListenerId listener_;
};

}  // namespace shoal::detail::runner
