#include "hexworld/storage/file_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

namespace shoal::detail::hex {

Result<FileLock> FileLock::take(const std::filesystem::path& path, bool writes) {
    FileLock lock;
    std::error_code ignored;
    lock.path_ = std::filesystem::absolute(path, ignored);
    const bool is_alone = writes || exists(std::filesystem::canonical(path, ignored) += "-journal", ignored);
    lock.file_.reset(std::fopen(path.c_str(), writes ? "a+e" : "r+e"));
    if (!lock.file_ && !writes) lock.file_.reset(std::fopen(path.c_str(), "re"));
    if (lock.file_ && ((is_alone && lock.set(F_WRLCK)) || (!writes && lock.set(F_RDLCK)))) return lock;
    if (lock.file_ && (errno == EAGAIN || errno == EACCES))
        return Error{"it is open already, in this program or another"};
    return Error{std::generic_category().message(errno)};
}

bool FileLock::set(short type) const {
    struct flock whole{};
    whole.l_type = type;
    whole.l_whence = SEEK_SET;
    return fcntl(fileno(file_.get()), F_OFD_SETLK, &whole) == 0;
}

Status FileLock::check_not_moved() const {
    struct stat named{};
    struct stat held{};
    if (stat(path_.c_str(), &named) == 0 && fstat(fileno(file_.get()), &held) == 0 && named.st_dev == held.st_dev &&
        named.st_ino == held.st_ino)
        return {};
    return Error{"it has been moved, deleted or replaced. Move it back; a copy will not do"};
}

}  // namespace shoal::detail::hex
