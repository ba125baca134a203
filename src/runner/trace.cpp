#include "runner/trace.hpp"

#include <shoal/core/output_file.hpp>

#include <fmt/format.h>

#include <map>

#include "runner/exit.hpp"
#include "runner/summary.hpp"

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
        remark(fmt::format("the trace has the last {} spans, and lacks the {} before them", max_spans, dropped_));

    file->write(R"({"displayTimeUnit":"ms","traceEvents":[)"
                "\n"
                R"({"name":"process_name","ph":"M","pid":1,"args":{"name":"shoal"}})");
    const auto microseconds = [](std::int64_t nanoseconds) {
        return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
    };
    std::map<std::uint32_t, std::string_view> threads;
    for (const Span& span : spans_) {
        if (span.begin < start_) continue;
        if (threads.emplace(span.thread, span.thread_name).second) {
            file->write(
                fmt::format(",\n"
                            R"({{"name":"thread_name","ph":"M","pid":1,"tid":{},"args":{{"name":{}}}}})",
                            span.thread + 2, json_string(span.thread_name)));
        }
        file->write(
            fmt::format(",\n"
                        R"({{"name":{},"cat":"{}","ph":"X","pid":1,"tid":{},"ts":{},"dur":{}}})",
                        json_string(span.name), Span::name_of(span.kind), span.thread + 2,
                        microseconds(span.begin - start_), microseconds(span.end - span.begin)));
    }
    file->write("\n]}\n");
    return std::move(*file).commit();
}

}  // namespace shoal::detail::runner
