#pragma once

#include <shoal/core/schema.hpp>
#include <shoal/scene/save.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// Maps the numbers that a file has for an enum to this program's numbers, by matching the names of the enumerators.
class EnumRemap {
public:
    /// `from` and `to` must both have enumerators, and the file's bytes must outlive the map. Throws a Refusal if
    /// `LoadOptions::renamed` gives a new name that `to` lacks.
    EnumRemap(const StoredSchema& from, const Schema& to, const LoadOptions& options);

    /// This program's number for a stored one, or nothing if `LoadOptions::renamed` drops the enumerator. Throws a
    /// Refusal for a number that has no counterpart; `path` names the field in that error.
    std::optional<std::int64_t> translate(std::int64_t stored, std::string_view path) const;

private:
    /// What one stored enumerator maps to.
    struct Mapping {
        /// The enumerator's name in the file.
        std::string_view name;
        /// The enumerator's number in this program. Empty if the program lacks it.
        std::optional<std::int64_t> value;
        /// Whether `LoadOptions::renamed` drops the enumerator by mapping it to "".
        bool is_left_out = false;
    };

    /// Translates a number that has no name as a set of bit flags. Empty unless each set bit is a named flag.
    std::optional<std::int64_t> translate_flags(std::int64_t stored) const;

    std::string_view enum_name_;
    /// The mapping of each stored enumerator, by its number in the file.
    std::map<std::int64_t, Mapping> mappings_;
    /// Whether every stored enumerator has kept its number. Numbers without names then pass unchanged too.
    bool is_identity_ = true;
};

}  // namespace shoal::detail
