#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace shoal::detail {

/// A path in UTF-8, whatever the system's own encoding is.
inline std::filesystem::path native_path(std::string_view path) { return std::u8string(path.begin(), path.end()); }

/// In UTF-8, as `path` is. Empty if the working directory is unknown.
inline std::string absolute_path(std::string_view path) {
    std::error_code ignored;
    const std::u8string text = std::filesystem::absolute(native_path(path), ignored).u8string();
    return {text.begin(), text.end()};
}

/// `create` fails if the file is there.
enum class FileAccess : unsigned char { read, write, create };

/// Null, with `errno` set, on a failure.
std::FILE* open_file(const std::filesystem::path& path, FileAccess access);

}  // namespace shoal::detail
