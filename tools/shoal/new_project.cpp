#include "new_project.hpp"

#include <shoal/core/output_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/program_files.hpp>
#include <shoal/runner/paths.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace tool {
namespace {

namespace fs = std::filesystem;
using shoal::cli::Exit;

/// The name of the game in the templates, which the user's replaces.
constexpr std::string_view placeholder_name = "my_game";
constexpr std::size_t max_name_length = 64;

struct Template {
    std::string_view file;
    std::string_view text;
};

constexpr Template ignored_files{".gitignore", "/build/\n"};

constexpr Template game_templates[] = {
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
    ignored_files,
};

constexpr Template learning_templates[] = {
    {
        "CMakeLists.txt",
#include "template/learning/CMakeLists.txt.inc"
    },
    {
        "README.md",
#include "template/learning/README.md.inc"
    },
    {
        "environment.cpp",
#include "template/learning/environment.cpp.inc"
    },
    {
        "game.cpp",
#include "template/learning/game.cpp.inc"
    },
    {
        "game.hpp",
#include "template/learning/game.hpp.inc"
    },
    {
        "main.cpp",
#include "template/learning/main.cpp.inc"
    },
    {
        "play.py",
#include "template/learning/play.py.inc"
    },
    ignored_files,
};

/// Checks that a game's name can serve as a CMake target, a file name and a C++ string.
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

/// Whether a valid name of a game can also be that of its Python module, and of a target in the template.
bool is_module_name(std::string_view name) {
    constexpr std::string_view taken[] = {"game", "gymnasium", "numpy", "play", "rules", "shoal", "test"};
    return name.find('-') == std::string_view::npos && std::ranges::count(taken, name) == 0;
}

std::string with_name(std::string_view pattern, std::string_view name) {
    std::string text(pattern);
    for (std::size_t at = 0; (at = text.find(placeholder_name, at)) != std::string::npos; at += name.size())
        text.replace(at, placeholder_name.size(), name);
    return text;
}

/// `text` as one argument for a POSIX shell, in quotes if it needs them.
std::string shell_quoted(std::string_view text) {
    if (text.find_first_of(" \t\n'\"\\$`&|;<>()*?[]{}#~!") == std::string_view::npos) return std::string(text);
    std::string word = "'";
    for (const char c : text) word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
    return word + "'";
}

/// The CMake flag that finds the libraries beside this program, whether it is installed or not.
std::string package_flag() {
    std::error_code error;
    const fs::path package =
        fs::canonical(shoal::native_path(shoal::program_path()).parent_path() / SHOAL_PACKAGE_FROM_BIN, error);
    return error ? "" : " -Dshoal_DIR=" + shell_quoted(shoal::path_text(package));
}

Exit write_project(const std::string& path, bool for_learning) {
    if (path.empty()) return Exit::usage({"what is it called? Try: shoal new comets"});
    fs::path folder = shoal::native_path(shoal::cli::real_path(path));
    if (!folder.has_filename()) folder = folder.parent_path();
    const std::string name = shoal::path_text(folder.filename());
    if (const shoal::Status valid = check_name(name); !valid) return Exit::usage(valid.error());
    if (for_learning && !is_module_name(name))
        return Exit::usage(
            {fmt::format("Python could not import a game called '{}'. Try a name such as comets", name)});
    std::error_code error;
    if (fs::exists(folder, error) && !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
        return Exit::failure({fmt::format("'{}' is there already, and is not an empty folder", path)});
    if (fs::create_directories(folder, error); error)
        return Exit::failure({fmt::format("cannot make '{}': {}", path, error.message())});

    for (const auto& [file, text] : for_learning ? std::span<const Template>(learning_templates) : game_templates) {
        shoal::Result<shoal::OutputFile> output = shoal::OutputFile::create(shoal::path_text(folder / file));
        if (!output) return Exit::failure(output.error());
        output->write(with_name(text, name));
        if (const shoal::Status written = std::move(*output).commit(); !written) return Exit::failure(written.error());
    }
    fmt::print(
        "Wrote a game to start from. To build and play it:\n\n"
        "    cd {}\n    cmake -B build{}\n    cmake --build build\n    build/bin/{}\n",
        shell_quoted(path), package_flag(), name);
    if (for_learning) fmt::print("    PYTHONPATH=build/python python play.py\n");
    return {};
}

}  // namespace

void add_new_command(shoal::cli::CommandLine& line) {
    auto& folder = line.make<std::string>();
    auto& for_learning = line.make<bool>();
    shoal::cli::Command& command = line.add_command("new", "Write a small game project, to make your own",
                                                    [&] { return write_project(folder, for_learning); });
    command.add_argument("name", folder, "Its folder, which must be new or empty");
    command.add_flag("--learning", for_learning, "Make the game a Gymnasium environment too");
    command.set_footer("Example: shoal new comets");
}

}  // namespace tool
