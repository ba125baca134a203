#pragma once

#include <shoal/core/result.hpp>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace shoal {

/// Writes a file atomically: whole or not at all. The bytes go to a temporary file beside it, which is renamed into
/// place on `commit`. Without a commit, whatever was there before stays. A device, a pipe, and the file behind standard
/// output or error are written directly.
class OutputFile {
public:
    /// Starts writing the file at `path`, which is UTF-8.
    static Result<OutputFile> create(std::string_view path);

    /// Appends bytes to the file. A failure is reported later, by `commit`.
    void write(std::string_view bytes);

    /// Flushes the file to disk and puts it in place. The error names the path and the cause.
    Status commit() &&;

private:
    /// Closes the file, and removes it if it is a temporary that was never committed.
    struct Closer {
        std::string temporary;
        void operator()(std::FILE* file) const;
    };

    OutputFile() = default;

    std::string path_;
    /// The file that `commit` replaces: `path_` with symbolic links resolved.
    std::string destination_;
    std::unique_ptr<std::FILE, Closer> file_;
    int error_ = 0;
};

}  // namespace shoal
