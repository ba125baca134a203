#pragma once

#include <shoal/core/result.hpp>
#include <shoal/jobs/timeline.hpp>

#include <deque>

namespace tool {

/// Gathers the spans of a timeline, which must outlive it, for a file in the Trace Event Format.
class Trace {
public:
    /// It keeps the latest.
    static constexpr std::size_t max_spans = 1'000'000;

    explicit Trace(shoal::Timeline& timeline);
    Trace(const Trace&) = delete;
    Trace& operator=(const Trace&) = delete;
    ~Trace() { timeline_.stop(listener_); }

    /// It gathers no more after this.
    shoal::Status write(std::string_view path);

private:
    shoal::Timeline& timeline_;
    std::int64_t start_ = shoal::Timeline::now();
    std::deque<shoal::Span> spans_;
    std::uint64_t dropped_ = 0;
    shoal::Timeline::ListenerId listener_;
};

}  // namespace tool
