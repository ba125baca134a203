#include "runner/output/trace.hpp"

#include <shoal/core/output_file.hpp>

#include <fmt/format.h>

#include <set>

#include "runner/output/json.hpp"
#include "runner/process/messages.hpp"

namespace shoal::detail::runner {

Trace::Trace(Timeline& timeline)
    : timeline_(timeline), listener_(timeline.listen([this](const Span& span) {
          spans_.push_back(span);
          if (spans_.size() <= max_spans) return;
          spans_.pop_front();
          ++dropped_;
      })) {}

Status Trace::write(std::string_view path) {
    timeline_.stop(listener_);
    Result<OutputFile> file = OutputFile::create(path);
    if (!file) return file.error();
    if (dropped_ > 0)
        print_message(
            fmt::format("the trace has the last {} spans, and lacks the {} before them", max_spans, dropped_));

    JsonListWriter events(*file, {{"displayTimeUnit", "ms"}, {"traceEvents", Json::array()}});
    events.add({{"name", "process_name"}, {"ph", "M"}, {"pid", 1}, {"args", {{"name", "shoal"}}}});
    const auto microseconds = [](std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
    std::set<std::uint32_t> named_threads;
    for (const Span& span : spans_) {
        if (span.begin < start_) continue;
        const std::uint32_t tid = span.thread + 2;
        if (named_threads.insert(span.thread).second) {
            events.add({{"name", "thread_name"},
                        {"ph", "M"},
                        {"pid", 1},
                        {"tid", tid},
                        {"args", {{"name", span.thread_name}}}});
        }
        events.add({{"name", span.name},
                    {"cat", Span::name_of(span.kind)},
                    {"ph", "X"},
                    {"pid", 1},
                    {"tid", tid},
                    {"ts", microseconds(span.begin - start_)},
                    {"dur", microseconds(span.end - span.begin)}});
    }
    events.close();
    return std::move(*file).commit();
}

}  // namespace shoal::detail::runner
