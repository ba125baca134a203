#include "scene/encoding/enum_remap.hpp"

#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <bit>

namespace shoal::detail {

EnumMap::EnumMap(const StoredShape& from, const Schema& to, const LoadOptions& options) : enum_name_(from.name) {
    for (const Enumerator& stored : from.enumerators) {
        auto renamed = options.renamed.find(concat({from.name, ".", stored.name}));
        if (renamed == options.renamed.end()) renamed = options.renamed.find(concat({to.enum_name, ".", stored.name}));
        const bool is_renamed = renamed != options.renamed.end();
        const std::string_view name = is_renamed ? renamed->second : stored.name;
        const auto found = std::ranges::find(to.enumerators, name, &Enumerator::name);
        if (found == to.enumerators.end() && is_renamed && !name.empty()) {
            std::vector<std::string_view> names;
            for (const Enumerator& each : to.enumerators) names.push_back(each.name);
            refuse({"LoadOptions::renamed has ", renamed->first, ": ", unknown_name("value", name, names).message});
        }
        // Of several names for one number, the first that this program knows counts.
        Fate& fate = fates_.try_emplace(stored.value, Fate{stored.name}).first->second;
        if (!fate.value && found != to.enumerators.end()) fate.value = found->value;
        fate.is_left_out = fate.is_left_out || (is_renamed && name.empty());
    }
    is_numbered_alike_ = std::ranges::all_of(fates_, [](const auto& each) { return each.second.value == each.first; });
}

std::optional<std::int64_t> EnumMap::translate(std::int64_t stored, std::string_view path) const {
    if (is_numbered_alike_) return stored;
    if (const auto found = fates_.find(stored); found != fates_.end()) {
        const Fate& fate = found->second;
        if (fate.value || fate.is_left_out) return fate.value;
        refuse({path, " is ", enum_name_, ".", fate.name, " in the file, which this program lacks. If that has been ",
                "renamed or removed, say so in LoadOptions::renamed"});
    }
    if (const std::optional<std::int64_t> flags = translate_flags(stored)) return flags;
    refuse({path, " is ", stored, " in the file, which has no name in ", enum_name_,
            ", and that enum's numbers have changed since"});
}

/// A number with no name of its own may be a set of flags that have names.
std::optional<std::int64_t> EnumMap::translate_flags(std::int64_t stored) const {
    std::uint64_t flags = 0;
    for (auto rest = static_cast<std::uint64_t>(stored); rest != 0; rest &= rest - 1) {
        const auto found = fates_.find(static_cast<std::int64_t>(std::uint64_t{1} << std::countr_zero(rest)));
        if (found == fates_.end()) return std::nullopt;
        const Fate& fate = found->second;
        const auto flag = static_cast<std::uint64_t>(fate.value.value_or(0));
        if (fate.value ? !std::has_single_bit(flag) : !fate.is_left_out) return std::nullopt;
        flags |= flag;
    }
    return static_cast<std::int64_t>(flags);
}

}  // namespace shoal::detail
