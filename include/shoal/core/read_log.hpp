#pragma once

#include <set>
#include <string>
#include <string_view>

namespace shoal {

/// While one exists, the process lists the files that any of its threads reads, so that a run can refuse to replace
/// them.
class ReadLog {
public:
    ReadLog();
    ReadLog(const ReadLog&) = delete;
    ReadLog& operator=(const ReadLog&) = delete;
    ~ReadLog();

    /// `read_file` calls this. So must whatever has a library open a file.
    static void note(std::string_view path);

    /// The files read so far, as absolute paths in UTF-8.
    static std::set<std::string> paths();
};

}  // namespace shoal
