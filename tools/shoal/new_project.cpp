#include "new_project.hpp"

#include <shoal/core/output_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stand_in_name = "my_game";
constexpr std::size_t max_name_length = 64;

struct Template {
    std::string_view file;
    std::string_view text;
};

constexpr Template templates[] = {
    {
        "CMakeLists.txt",
#include "template/CMakeLists.txt.inc"
    },
    {
        "README.md",
#include "template/README.md.inc"
    },
    {
        "main.cpp",
#include "template/main.cpp.inc"
    },
    {".gitignore", "/build/\n"},
};

/// The name becomes a CMake target, a file and a C++ string.
shoal::Status check_name(std::string_view name) {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    const auto is_plain = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-'; };
    if (!name.empty() && name.size() <= max_name_length && is_letter(name.front()) &&
        std::ranges::all_of(name, is_plain))
        return {};
    return shoal::Error{fmt::format(
        "a game's name starts with a letter, and has up to {} letters, digits, '_' and '-', unlike '{:.100}'",
        max_name_length, name)};
}

std::string filled(std::string_view pattern, std::string_view name) {
    std::string text(pattern);
    for (std::size_t at = 0; (at = text.find(stand_in_name, at)) != std::string::npos; at += name.size())
        text.replace(at, stand_in_name.size(), name);
    return text;
}

/// As one word of a shell.
std::string as_word(std::string_view text) {
    if (text.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#~!") == std::string_view::npos) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
    return word + "'";
}

/// What leads CMake to the libraries that lie beside this program, whether it is installed or not.
std::string package_flag() {
    std::error_code error;
    const fs::path package =
        fs::canonical(fs::canonical("/proc/self/exe", error).parent_path() / SHOAL_PACKAGE_FROM_BIN, error);
    return error ? "" : " -Dshoal_DIR=" + as_word(package.string());
}

}  // namespace

Exit write_project(const NewOptions& options) {
    fs::path folder = real_path(options.folder);
    if (!folder.has_filename()) folder = folder.parent_path();
    const std::string name = folder.filename().string();
    if (const shoal::Status valid = check_name(name); !valid) return complain(Exit::usage, valid.error());
    std::error_code error;
    if (fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
        return complain(Exit::failure,
                        {fmt::format("'{}' is there already, and is not an empty folder", options.folder)});
    if (fs::create_directories(folder, error); error)
        return complain(Exit::failure, {fmt::format("cannot make '{}': {}", options.folder, error.message())});

    for (const auto& [file, text] : templates) {
        shoal::Result<shoal::OutputFile> output = shoal::OutputFile::create((folder / file).string());
        if (!output) return complain(Exit::failure, output.error());
        output->write(filled(text, name));
        if (const shoal::Status written = std::move(*output).commit(); !written)
            return complain(Exit::failure, written.error());
    }
    fmt::print(
        "Wrote a game to start from. To build and play it:\n\n"
        "    cd {}\n    cmake -B build{}\n    cmake --build build\n    build/bin/{}\n",
        as_word(options.folder), package_flag(), name);
    return Exit::success;
}

}  // namespace tool
