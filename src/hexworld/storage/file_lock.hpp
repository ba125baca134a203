#pragma once

#include <shoal/core/result.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>

namespace shoal::detail::hex {

/// A lock that keeps others out of a world file, SQLite's own tools too. On POSIX, SQLite's locks belong to the
/// process, and would end as soon as any part of it had read the file and closed it, as for a backup. This one belongs
/// to its own descriptor: it is an open file description (OFD) lock, or on Windows a lock of SQLite's own bytes.
class FileLock {
public:
    /// The SQLite VFS that takes no locks of its own.
    static const char* const lockless_vfs;

    /// Locks a file without waiting. A writer has it alone, and creates it if it is not there. Readers share it, unless
    /// there is a journal, whose unfinished transaction only one of them may roll back.
    static Result<FileLock> take(const std::filesystem::path& path, bool writes);

    /// Fails if the file has been moved, deleted or replaced, so that whatever is written to it would be lost.
    Status check_not_moved() const;

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    // These three differ by platform. `mode` is that of fopen, and no child process inherits the file.

    bool open(const std::string& mode);
    /// On failure, `errno` says why.
    bool lock(bool is_exclusive) const;
    bool is_at_its_path() const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace shoal::detail::hex
