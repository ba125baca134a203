#pragma once

#include <shoal/core/result.hpp>
#include <shoal/scene/save.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shoal {

/// One named value in the description of a file, such as its label or its number of entities.
struct FileFact {
    /// The list that the fact belongs to, such as "components". Empty for a fact about the whole file.
    std::string section;
    std::string name;
    std::variant<std::uint64_t, double, std::string> value;
};

/// Checks a save or a replay and says what it holds, as `shoal inspect` does. It needs none of the types of the program
/// that wrote the file. For a baked model it gives only the kind, the version and the sizes.
Result<std::vector<FileFact>> describe_file(std::string_view path, std::uint64_t max_bytes = default_max_file_bytes);

}  // namespace shoal
