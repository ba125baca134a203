#pragma once

#include <shoal/core/result.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>

namespace shoal::detail::hex {

/// An open file description (OFD) lock, which keeps others out of a world file, SQLite's own tools too. SQLite's locks
/// belong to the process, and would end as soon as any part of it had read the file and closed it, as for a backup. An
/// OFD lock belongs to its own descriptor.
class FileLock {
public:
    /// Locks a file without waiting. A writer has it alone, and creates it if it is not there. Readers share it, unless
    /// there is a journal, whose unfinished transaction only one of them may roll back.
    static Result<FileLock> take(const std::filesystem::path& path, bool writes);

    /// Fails if the file has been moved, deleted or replaced, so that whatever is written to it would be lost.
    Status check_not_moved() const;

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    bool set(short type) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace shoal::detail::hex
