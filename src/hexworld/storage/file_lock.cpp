#include "hexworld/storage/file_lock.hpp"

#include <cerrno>
#include <system_error>

namespace shoal::detail::hex {

Result<FileLock> FileLock::take(const std::filesystem::path& path, bool writes) {
    FileLock held;
    std::error_code ignored;
    held.path_ = std::filesystem::absolute(path, ignored);
    const bool is_alone = writes || exists(std::filesystem::canonical(path, ignored) += "-journal", ignored);
    const bool is_open = writes ? held.open("a+") : held.open("r+") || held.open("r");
    if (is_open && ((is_alone && held.lock(true)) || (!writes && held.lock(false)))) return held;
    if (is_open && (errno == EAGAIN || errno == EACCES)) return Error{"it is open already, in this program or another"};
    return Error{std::generic_category().message(errno)};
}

Status FileLock::check_not_moved() const {
    if (is_at_its_path()) return {};
    return Error{"it has been moved, deleted or replaced. Move it back; a copy will not do"};
}

}  // namespace shoal::detail::hex
