#include <fcntl.h>
#include <sys/stat.h>

#include "hexworld/storage/file_lock.hpp"

namespace shoal::detail::hex {

const char* const FileLock::lockless_vfs = "unix-none";

bool FileLock::open(const std::string& mode) {
    file_.reset(std::fopen(path_.c_str(), (mode + "e").c_str()));
    return file_ != nullptr;
}

bool FileLock::lock([[maybe_unused]] bool is_exclusive) const {
#ifdef __EMSCRIPTEN__
    return true;  // Its file system has no locks.
#else
    struct flock whole{};
    whole.l_type = is_exclusive ? F_WRLCK : F_RDLCK;
    whole.l_whence = SEEK_SET;
    return fcntl(fileno(file_.get()), F_OFD_SETLK, &whole) == 0;
#endif
}

bool FileLock::is_at_its_path() const {
    struct stat named{};
    struct stat held{};
    return stat(path_.c_str(), &named) == 0 && fstat(fileno(file_.get()), &held) == 0 && named.st_dev == held.st_dev &&
           named.st_ino == held.st_ino;
}

}  // namespace shoal::detail::hex
