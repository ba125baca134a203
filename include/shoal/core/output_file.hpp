#pragma once

#include <shoal/core/result.hpp>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace shoal {

/// Writes a file whole or not at all. The bytes go to a new file beside it, which takes its place on `commit`; without
/// that, whatever was there before stays. A device, a pipe, and the file behind standard output or error are written
/// directly.
class OutputFile {
public:
    /// `path` is UTF-8.
    static Result<OutputFile> create(std::string_view path);

    /// A failure is reported by `commit`.
    void write(std::string_view bytes);

    Status commit() &&;

private:
    /// Closes the file, and removes it if it is still a draft.
    struct Discard {
        std::string draft;
        void operator()(std::FILE* file) const;
    };

    OutputFile() = default;

    std::string path_;
    /// Where `path_` leads, if it is a link.
    std::string destination_;
    std::unique_ptr<std::FILE, Discard> file_;
    int error_ = 0;
};

}  // namespace shoal
