#pragma once

#include <set>
#include <string>
#include <string_view>

namespace shoal {

/// While a ReadLog exists, the process lists the files that any of its threads reads, so that a run can refuse to
/// overwrite them. Logs may nest, and the list is emptied when the last one ends.
class ReadLog {
public:
    ReadLog();
    ReadLog(const ReadLog&) = delete;
    ReadLog& operator=(const ReadLog&) = delete;
    ~ReadLog();

    /// Adds a file to the list, if a ReadLog exists. `read_file` calls this, and so must code that has a library open a
    /// file.
    static void note(std::string_view path);

    /// The files read so far, as absolute paths in UTF-8.
    static std::set<std::string> paths();
};

}  // namespace shoal
