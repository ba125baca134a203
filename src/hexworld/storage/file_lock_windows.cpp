#include <io.h>
#include <windows.h>

#include <cerrno>

#include "hexworld/storage/file_lock.hpp"

namespace shoal::detail::hex {

const char* const FileLock::lockless_vfs = "win32-none";

bool FileLock::open(const std::string& mode) {
    file_.reset(_wfopen(path_.c_str(), (std::wstring(mode.begin(), mode.end()) + L"bN").c_str()));
    return file_ != nullptr;
}

/// A lock on Windows keeps even its own process from the bytes. SQLite's format reserves these for locking.
bool FileLock::lock(bool is_exclusive) const {
    OVERLAPPED lock_byte_page{};
    lock_byte_page.Offset = 0x40000000;
    const auto handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file_.get())));
    errno = EAGAIN;
    return LockFileEx(handle, LOCKFILE_FAIL_IMMEDIATELY | (is_exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0), 0, 512, 0,
                      &lock_byte_page) != 0;
}

/// Windows lets nobody move or delete a file that fopen has open.
bool FileLock::is_at_its_path() const { return true; }

}  // namespace shoal::detail::hex
