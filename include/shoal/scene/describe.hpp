#pragma once

#include <shoal/scene/save.hpp>

#include <variant>

namespace shoal {

/// One thing that is known of a file.
struct FileFact {
    /// Empty, or the list that it is in, such as "components".
    std::string section;
    std::string name;
    std::variant<std::uint64_t, double, std::string> value;
};

/// Checks a save or a replay, and says what it holds. It needs none of the types of the program that wrote it. Of a
/// baked model it gives only the kind, the version and the sizes.
Result<std::vector<FileFact>> describe_file(std::string_view path, std::uint64_t max_bytes = default_max_file_bytes);

}  // namespace shoal
