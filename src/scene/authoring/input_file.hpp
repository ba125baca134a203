#pragma once

#include <shoal/core/result.hpp>

#include <cstdint>
#include <string>
#include <utility>

namespace shoal::detail {

/// A file's modification time and size. A missing file has a stamp too, so its removal counts as a change.
using FileStamp = std::pair<std::int64_t, std::uintmax_t>;
FileStamp stamp_of(const std::string& path);

/// A file that a prefab file is read from, with what hot reload needs to tell that it has changed.
struct InputFile {
    /// The name of the prefab file.
    std::string prefab;
    std::string path;
    /// The file's stamp and the hash of its bytes at the last `read`. The hash is 0 if that failed.
    FileStamp stamp = {};
    std::uint64_t hash = 0;

    Result<std::string> read();
};

}  // namespace shoal::detail
