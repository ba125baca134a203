#include "scene/authoring/name_matching.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>

namespace shoal::detail {

std::size_t match_name(SourceLocation location, std::string_view kind, std::string_view typed,
                       std::span<const std::string_view> names, std::string_view owner) {
    auto found = std::ranges::find(names, typed);
    if (found == names.end()) found = std::ranges::find(names, normalize_type_name(typed), normalize_type_name);
    if (found != names.end()) return found - names.begin();
    const std::string where = owner.empty() ? "" : concat({owner, names.empty() ? " has no fields: " : ": "});
    refuse_at(location, {where, unknown_name(kind, typed, names).message});
}

void DuplicateKeyCheck::check(std::string_view name, const TomlNode& member) {
    const auto [entry, is_new] = seen_.emplace(name, member.key_location);
    if (is_new) return;
    if (member.key_location.place) refuse_at(member.key_location, {name, " is set twice"});
    const bool is_later = member.key_location.line >= entry->second.line;
    refuse_at(is_later ? member.key_location : entry->second,
              {name, " is also set in line ", (is_later ? entry->second : member.key_location).line});
}

}  // namespace shoal::detail
