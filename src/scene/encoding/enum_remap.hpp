#pragma once

#include <shoal/scene/save.hpp>

#include "scene/encoding/stored_types.hpp"

namespace shoal::detail {

/// Turns the numbers that a file has for an enum into this program's, by way of their names. A fault is thrown as a
/// Refusal.
class EnumMap {
public:
    /// Both have enumerators, and outlive it.
    EnumMap(const StoredShape& from, const Schema& to, const LoadOptions& options);

    /// Empty for an enumerator that the options say to leave out. `path` names the field in an error.
    std::optional<std::int64_t> translate(std::int64_t stored, std::string_view path) const;

private:
    /// What has become of one stored enumerator.
    struct Fate {
        std::string_view name;
        /// Empty if this program lacks it.
        std::optional<std::int64_t> value;
        bool is_left_out = false;
    };

    std::optional<std::int64_t> translate_flags(std::int64_t stored) const;

    std::string_view enum_name_;
    /// By the stored number.
    std::map<std::int64_t, Fate> fates_;
    bool is_numbered_alike_ = true;
};

}  // namespace shoal::detail
