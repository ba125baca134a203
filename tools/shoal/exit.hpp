#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <cstdio>

namespace tool {

/// The process's exit status.
enum class Exit : std::uint8_t { success = 0, failure = 1, usage = 2 };

/// Without the control characters of a terminal, since a text may come from any file.
inline std::string printable(std::string_view text) {
    std::string plain(text);
    for (char& letter : plain) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
    }
    return plain;
}

/// Prints a line on standard error.
inline void remark(std::string_view text) { std::fprintf(stderr, "shoal: %s\n", printable(text).c_str()); }

/// Prints an error, and returns `status`.
inline Exit complain(Exit status, const shoal::Error& error) {
    remark(error.message);
    return status;
}

}  // namespace tool
