#include "core/open_file.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#endif

namespace shoal::detail {

std::FILE* open_file(const std::filesystem::path& path, FileAccess access) {
#ifdef _WIN32
    if (access != FileAccess::create) return _wfopen(path.c_str(), access == FileAccess::read ? L"rb" : L"wb");
    // The older C library of Windows, msvcrt, has no "x" mode for an exclusive fopen.
    const int file = _wopen(path.c_str(), _O_CREAT | _O_EXCL | _O_WRONLY | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? nullptr : _fdopen(file, "wb");
#else
    return std::fopen(path.c_str(), access == FileAccess::read ? "rb" : access == FileAccess::write ? "wb" : "wbx");
#endif
}

}  // namespace shoal::detail
