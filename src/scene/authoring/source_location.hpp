#pragma once

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/result.hpp>

#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>

namespace shoal::detail {

/// A line and a column in a scene file. Both count from 1, and columns count characters. Line 0 is in a scene that has
/// no text.
struct SourceLocation {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
    /// For what comes from a prefab file, its place there. The line is then that in which the scene names the file.
    const std::string* place = nullptr;
};

/// Throws a Refusal whose message begins "line:column: ". Whoever catches it puts the file's name in front.
[[noreturn]] inline void refuse_at(SourceLocation location, std::initializer_list<Text> message) {
    refuse({location.line > 0 ? concat({location.line, ":", location.column, ": "}) : "",
            location.place ? *location.place + ": " : "", concat(message)});
}

/// Returns the value of `result`, or throws its error as a Refusal at `location`.
template <class T>
T insist_at(SourceLocation location, Result<T> result) {
    if (!result) refuse_at(location, {result.error().message});
    return *std::move(result);
}

}  // namespace shoal::detail
