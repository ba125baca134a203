#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace shoal::detail {

/// A path in UTF-8, whatever the system's own encoding is.
inline std::filesystem::path native_path(std::string_view path) { return std::u8string(path.begin(), path.end()); }

inline std::string utf8_path(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// `create` fails if the file is there.
enum class FileAccess : unsigned char { read, write, create };

/// Null, with `errno` set, on a failure.
std::FILE* open_file(const std::filesystem::path& path, FileAccess access);

}  // namespace shoal::detail
