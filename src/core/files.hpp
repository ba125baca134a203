#pragma once

#include <shoal/core/path.hpp>

#include <cstdio>

namespace shoal::detail {

/// `create` fails if the file is there.
enum class FileAccess : unsigned char { read, write, create };

/// Null, with `errno` set, on a failure.
std::FILE* open_file(const std::filesystem::path& path, FileAccess access);

}  // namespace shoal::detail
