#include <shoal/core/input_file.hpp>

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/read_log.hpp>

#include <cerrno>
#include <cstdio>

#include "core/open_file.hpp"

namespace shoal {

Result<std::string> read_file(std::string_view path, std::uint64_t max_bytes) {
    return read_file(path, max_bytes, [](std::string_view /*start*/) { return Status(); });
}

Result<std::string> read_file(std::string_view path, std::uint64_t max_bytes,
                              FunctionRef<Status(std::string_view)> check_start) {
    const auto cannot_read = [&](const std::string& cause) {
        return Error{detail::concat({"cannot read '", path, "': ", cause})};
    };
    max_bytes = std::min<std::uint64_t>(max_bytes, PTRDIFF_MAX);
    const std::string too_large = detail::concat({"it is larger than the limit of ", max_bytes, " bytes"});
    const std::filesystem::path name = native_path(path);
    std::FILE* const file = detail::open_file(name, detail::FileAccess::read);
    if (!file) return cannot_read(std::generic_category().message(errno));
    const detail::ScopeGuard close([file] { std::fclose(file); });
    ReadLog::note(path);

    std::string bytes;
    std::error_code has_no_size;  // A pipe has no size, so its reading stops once it passes the limit.
    if (const std::uintmax_t size = std::filesystem::file_size(name, has_no_size); !has_no_size) {
        if (size > max_bytes) return cannot_read(too_large);
        bytes.reserve(static_cast<std::size_t>(size));
    }
    char block[16 * 1024];
    for (std::size_t count = sizeof block; count == sizeof block;) {
        count = std::fread(block, 1, sizeof block, file);
        if (std::ferror(file) != 0) return cannot_read(std::generic_category().message(errno));
        if (const Status start = bytes.empty() ? check_start({block, count}) : Status(); !start) return start.error();
        if (bytes.size() + count > max_bytes) return cannot_read(too_large);
        bytes.append(block, count);
    }
    return bytes;
}

}  // namespace shoal
