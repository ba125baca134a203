#pragma once

#include <shoal/core/path.hpp>

#include <cstdio>

namespace shoal::detail {

/// How `open_file` opens a file. `write` truncates an existing file, and `create` fails if there is one.
enum class FileAccess : unsigned char { read, write, create };

/// Opens a file in binary mode, whatever characters its path has. Returns null, with `errno` set, on a failure.
std::FILE* open_file(const std::filesystem::path& path, FileAccess access);

}  // namespace shoal::detail
