#pragma once

#include <shoal/core/result.hpp>

#include <cstdio>
#include <filesystem>
#include <memory>

namespace shoal::detail::hex {

/// Keeps others out of a file, SQLite's own tools too. SQLite's locks belong to the process, and would end as soon as
/// any part of it had read the file and closed it, as for a backup. This one belongs to its own descriptor.
class FileLock {
public:
    /// A writer has the file alone, and makes it if it is not there. Readers share it, unless there is a journal,
    /// whose half-made transaction only one of them may undo.
    static Result<FileLock> take(const std::filesystem::path& path, bool writes);

    /// Fails if the file has been moved, deleted or replaced, so that whatever is written to it would be lost.
    Status check_place() const;

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    bool set(short type) const;

    std::filesystem::path path_;
    std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace shoal::detail::hex
