#include <shoal/runner/paths.hpp>

#include <shoal/core/path.hpp>

#include <cctype>
#include <filesystem>

namespace shoal::cli {

std::string real_path(const std::string& path) {
    constexpr int max_links = 40;
    std::error_code unknown;
    std::filesystem::path found = std::filesystem::absolute(native_path(path), unknown);
    // weakly_canonical does not follow a link to a file that is yet to be made.
    for (int links = 0; links < max_links && std::filesystem::is_symlink(found, unknown); ++links)
        found = found.parent_path() / std::filesystem::read_symlink(found, unknown);
    found = std::filesystem::weakly_canonical(found, unknown);
    return unknown ? path : path_text(found);
}

bool is_same_file(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return std::filesystem::equivalent(native_path(a), native_path(b), ignored) || real_path(a) == real_path(b);
}

std::string extension_of(const std::string& path) {
    std::string extension = path_text(native_path(path).extension());
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

}  // namespace shoal::cli
