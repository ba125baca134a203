#include "debugger/profile.hpp"

#include <algorithm>
#include <map>

namespace shoal::detail {
namespace {

double overlap_ms(const Span& span, const Profile::Frame& frame) {
    return static_cast<double>(
               std::max<std::int64_t>(0, std::min(span.end, frame.end) - std::max(span.begin, frame.begin))) *
           1e-6;
}

/// Jobs and loops are part of the system that started them, and a frame and a tick are the sum of their parts.
bool can_cause_spike(const Span& span) {
    if (span.kind == Span::Kind::activity) return span.name != "frame" && span.name != "tick";
    return span.kind == Span::Kind::system || span.kind == Span::Kind::background_job;
}

}  // namespace

void Profile::set_tracing(bool tracing) {
    if (std::exchange(tracing_, tracing) == tracing) return;
    if (!tracing) return timeline_.stop(listener_);
    listener_ = timeline_.listen([this](const Span& span) {
        const std::lock_guard lock(mutex_);
        if (arrived_.size() < max_spans) arrived_.push_back(span);
    });
}

void Profile::end_frame(std::int64_t now, std::uint64_t tick, bool keep) {
    const std::int64_t begin = std::exchange(frame_begin_, now);
    if (keep && begin != 0) frames_.push_back({begin, now, tick, tracing_});
    if (frames_.size() > max_frames) frames_.pop_front();
    if (!tracing_ || frames_.empty()) return;

    const std::lock_guard lock(mutex_);
    spans_a_frame_ = arrived_.size();
    // A background job that began in a kept frame may end long after it.
    std::ranges::copy_if(arrived_, std::back_inserter(spans_),
                         [&](const Span& span) { return span.begin < frames_.back().end; });
    arrived_.clear();

    std::int64_t lost_until = 0;
    for (; spans_.size() > max_spans || (!spans_.empty() && spans_.front().end < frames_.front().begin);
         spans_.pop_front()) {
        lost_until = spans_.front().end;
    }
    for (std::size_t i = 0; i < frames_.size() && frames_[i].begin < lost_until; ++i) frames_[i].traced = false;
}

std::vector<Span> Profile::spans_of(const Frame& frame) const {
    std::vector<Span> found;
    std::ranges::copy_if(spans_, std::back_inserter(found),
                         [&](const Span& span) { return span.end > frame.begin && span.begin < frame.end; });
    std::ranges::sort(found, {}, [](const Span& span) { return std::pair(span.begin, -span.end); });
    return found;
}

std::vector<Profile::Cost> Profile::costs_of(const Frame& frame) const {
    const auto others =
        static_cast<double>(std::max<std::ptrdiff_t>(1, std::ranges::count(frames_, true, &Frame::traced) - 1));
    std::map<std::pair<std::string_view, Span::Kind>, Cost> by_name;
    for (const Span& span : spans_) {
        if (!can_cause_spike(span)) continue;
        Cost& cost = by_name.try_emplace({span.name, span.kind}, Cost{span.name, span.kind}).first->second;
        const double here = overlap_ms(span, frame);
        cost.ms += here;
        cost.usual_ms += (static_cast<double>(span.end - span.begin) * 1e-6 - here) / others;
    }
    std::vector<Cost> costs;
    for (const auto& [key, cost] : by_name) {
        if (cost.ms > 0) costs.push_back(cost);
    }
    std::ranges::sort(costs, {}, [](const Cost& cost) { return cost.usual_ms - cost.ms; });
    return costs;
}

}  // namespace shoal::detail
