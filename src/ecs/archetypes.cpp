#include "ecs/archetypes.hpp"

#include <algorithm>

#include "ecs/query_cache.hpp"

namespace shoal::detail {
namespace {

template <class Keep>
std::vector<Part> parts_of(const Archetype& archetype, const Keep& keep) {
    std::vector<Part> parts;
    for (const Part& part : archetype.columns) {
        if (keep(*part.type)) parts.push_back(part);
    }
    return parts;
}

std::vector<Part> parts_without(const Archetype& archetype, const TypeInfo& unwanted) {
    return parts_of(archetype, [&](const TypeInfo& type) { return type != unwanted; });
}

}  // namespace

Archetype& Archetypes::of(std::span<const Part> parts) {
    std::uint64_t hash = 0;  // A sum, so that the order in which the components were written does not matter.
    for (const Part& part : parts) hash += part.type->hash + mix_bits(reinterpret_cast<std::uintptr_t>(part.shared));

    for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
        Archetype& candidate = *entry->second;
        const auto has = [&](const Part& part) {
            return candidate.has(*part.type) && candidate.column(*part.type).shared == part.shared;
        };
        if (candidate.columns.size() == parts.size() && std::ranges::all_of(parts, has)) return candidate;
    }

    Archetype& made = *all_.emplace_back(std::make_unique<Archetype>(parts));
    made.watched = is_watched(made);
    by_hash_.emplace(hash, &made);
    queries_.consider(made);
    return made;
}

Archetype& Archetypes::find_unshared(TypeList types) {
    std::vector<Part> parts;
    for (const TypeInfo* type : types) {
        if (type->kind != ComponentKind::shared) parts.push_back({type});
    }
    return of(parts);
}

Archetype& Archetypes::find_toggled(Archetype& from, const TypeInfo& type) {
    std::vector<Part> parts = parts_without(from, type);
    if (!from.has(type)) parts.push_back({&type});
    return *from.toggled.insert(type, &of(parts));
}

Archetype& Archetypes::with_shared(Archetype& from, const Part& part) {
    Archetype*& known = shared_edges_[{&from, part.shared}];
    if (!known) {
        std::vector<Part> parts = parts_without(from, *part.type);
        parts.push_back(part);
        known = &of(parts);
    }
    return *known;
}

Archetype& Archetypes::find_instances(Archetype& from) {
    const auto copied = [](const TypeInfo& type) {
        return type.kind != ComponentKind::cleanup && type != type_info<Prefab>;
    };
    return *(from.of_instances = &of(parts_of(from, copied)));
}

Archetype& Archetypes::of_remains(Archetype& from) {
    if (!from.of_remains) {
        std::vector<Part> parts =
            parts_of(from, [](const TypeInfo& type) { return type.kind == ComponentKind::cleanup; });
        parts.push_back({&type_info<Destroyed>});
        from.of_remains = &of(parts);
    }
    return *from.of_remains;
}

void Archetypes::watch(std::vector<const TypeInfo*> types) {
    watched_ = std::move(types);
    for (const std::unique_ptr<Archetype>& archetype : all_) archetype->watched = is_watched(*archetype);
}

bool Archetypes::is_watched(const Archetype& archetype) const {
    return std::ranges::any_of(watched_, [&](const TypeInfo* type) { return archetype.has(*type); });
}

}  // namespace shoal::detail
