#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "scene/authoring/source_location.hpp"
#include "scene/authoring/toml_node.hpp"

// A scene matches keys and names loosely: letter case and separators do not matter.
namespace shoal::detail {

/// Returns the index in `names` of the name that equals `typed`, or else of one that differs from it only in letter
/// case and separators. Without a match, it throws a Refusal at `location` that suggests the nearest name. `kind` is
/// the message's word for the name, such as "field", and `owner`, unless empty, says what the names belong to.
std::size_t match_name(SourceLocation location, std::string_view kind, std::string_view typed,
                       std::span<const std::string_view> names, std::string_view owner = {});

/// Finds keys that TOML tells apart but a scene does not, such as "Seed" and "seed".
class DuplicateKeyCheck {
public:
    /// Notes that the key of `member` stands for `name`. If another key does too, it throws a Refusal at whichever of
    /// the two comes later in the file.
    void check(std::string_view name, const TomlNode& member);

private:
    std::map<std::string, SourceLocation, std::less<>> seen_;
};

}  // namespace shoal::detail
