#include "scene/authoring/input_file.hpp"

#include <shoal/core/hash.hpp>
#include <shoal/core/input_file.hpp>
#include <shoal/core/path.hpp>
#include <shoal/scene/prefab_file.hpp>

#include <filesystem>
#include <system_error>

namespace shoal::detail {

FileStamp stamp_of(const std::string& path) {
    std::error_code absent;
    return {std::filesystem::last_write_time(native_path(path), absent).time_since_epoch().count(),
            std::filesystem::file_size(native_path(path), absent)};
}

Result<std::string> InputFile::read() {
    stamp = stamp_of(path);
    hash = 0;
    // A pipe or a device could keep the reader waiting for ever.
    if (std::error_code unknown; std::filesystem::is_other(native_path(path), unknown))
        return Error{concat({"'", path, "' is no plain file"})};
    Result<std::string> bytes = read_file(path, PrefabFile::max_bytes);
    // This hash never leaves the process, and the standard library's is several times as fast as a Hasher.
    if (bytes) hash = Hasher().add(std::hash<std::string>()(*bytes)).add(bytes->size()).value();
    return bytes;
}

}  // namespace shoal::detail
