#include "ecs/archetypes.hpp"

#include <algorithm>

#include "ecs/query_cache.hpp"

namespace shoal::detail {

Archetype& Archetypes::of(TypeList types) {
    std::uint64_t hash = 0;  // A sum, so that the order in which the components were written does not matter.
    for (const TypeInfo* type : types) hash += type->hash;

    for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
        Archetype& candidate = *entry->second;
        if (candidate.types.size() == types.size() &&
            std::ranges::all_of(types, [&](const TypeInfo* type) { return candidate.has(*type); })) {
            return candidate;
        }
    }

    Archetype& made = *all_.emplace_back(std::make_unique<Archetype>(types));
    by_hash_.emplace(hash, &made);
    queries_.consider(made);
    return made;
}

Archetype& Archetypes::find_toggled(Archetype& from, const TypeInfo& type) {
    std::vector<const TypeInfo*> types = from.types;
    if (std::erase_if(types, [&](const TypeInfo* each) { return *each == type; }) == 0) types.push_back(&type);
    return *from.toggled.insert(type, &of(types));
}

}  // namespace shoal::detail
