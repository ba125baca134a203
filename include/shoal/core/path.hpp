#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace shoal {

/// The path that a text in UTF-8 names. On Windows a `std::filesystem::path` would take a `std::string` for another
/// encoding, so always go through this and `path_text`.
inline std::filesystem::path native_path(std::string_view path) { return std::u8string(path.begin(), path.end()); }

/// A path as UTF-8.
inline std::string path_text(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

/// The absolute form of a path, in UTF-8 as `path` is. Empty if the working directory is unknown.
inline std::string absolute_path(std::string_view path) {
    std::error_code ignored;
    return path_text(std::filesystem::absolute(native_path(path), ignored));
}

}  // namespace shoal
