#include "scene/encoding/enum_remap.hpp"

#include <shoal/container/detail/refusal.hpp>
#include <shoal/core/suggest.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace shoal::detail {

EnumRemap::EnumRemap(const StoredSchema& from, const Schema& to, const LoadOptions& options) : enum_name_(from.name) {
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
        // If several stored names share a number, the first name that this program has decides its mapping.
        Mapping& mapping = mappings_.try_emplace(stored.value, Mapping{stored.name}).first->second;
        if (!mapping.value && found != to.enumerators.end()) mapping.value = found->value;
        mapping.is_left_out = mapping.is_left_out || (is_renamed && name.empty());
    }
    is_identity_ = std::ranges::all_of(mappings_, [](const auto& each) { return each.second.value == each.first; });
}

std::optional<std::int64_t> EnumRemap::translate(std::int64_t stored, std::string_view path) const {
    if (is_identity_) return stored;
    if (const auto found = mappings_.find(stored); found != mappings_.end()) {
        const Mapping& mapping = found->second;
        if (mapping.value || mapping.is_left_out) return mapping.value;
        refuse({path, " is ", enum_name_, ".", mapping.name,
                " in the file, which this program lacks. If that has been ",
                "renamed or removed, say so in LoadOptions::renamed"});
    }
    if (const std::optional<std::int64_t> flags = translate_flags(stored)) return flags;
    refuse({path, " is ", stored, " in the file, which has no name in ", enum_name_,
            ", and that enum's numbers have changed since"});
}

std::optional<std::int64_t> EnumRemap::translate_flags(std::int64_t stored) const {
    std::uint64_t flags = 0;
    for (auto rest = static_cast<std::uint64_t>(stored); rest != 0; rest &= rest - 1) {
        const auto found = mappings_.find(static_cast<std::int64_t>(std::uint64_t{1} << std::countr_zero(rest)));
        if (found == mappings_.end()) return std::nullopt;
        const Mapping& mapping = found->second;
        const auto flag = static_cast<std::uint64_t>(mapping.value.value_or(0));
        if (mapping.value ? !std::has_single_bit(flag) : !mapping.is_left_out) return std::nullopt;
        flags |= flag;
    }
    return static_cast<std::int64_t>(flags);
}

}  // namespace shoal::detail
