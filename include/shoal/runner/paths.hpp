#pragma once

#include <string>

// For a command that must not write over one of its inputs.
namespace shoal::cli {

/// A path's extension, in lower case and with its dot.
std::string extension_of(const std::string& path);

/// The canonical path of a file, with symbolic links followed. The file need not exist yet.
std::string real_path(const std::string& path);

/// Whether two paths lead to one file, also through symbolic or hard links. The file need not exist yet.
bool is_same_file(const std::string& a, const std::string& b);

}  // namespace shoal::cli
