#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace shoal {

/// All the bytes of a file. `path` is UTF-8. A file of more than `max_bytes` is an error, and is not read.
Result<std::string> read_file(std::string_view path, std::uint64_t max_bytes);

/// Like the other `read_file`, but `check_start` first sees the first 16 KiB, or all of a smaller file, and may stop
/// the reading with an error.
Result<std::string> read_file(std::string_view path, std::uint64_t max_bytes,
                              FunctionRef<Status(std::string_view)> check_start);

}  // namespace shoal
