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

std::vector<Part> parts_with(const Archetype& archetype, const Part& part) {
    std::vector<Part> parts = parts_without(archetype, *part.type);
    parts.push_back(part);
    return parts;
}

Route route(const Archetype& from, Archetype& to, const TypeInfo* gained = nullptr) {
    Route made{.target = &to, .gained = gained ? &to.column(*gained) : nullptr};
    for (const Column& column : from.arrays) made.landings.push_back(to.column_or_null(*column.type));
    return made;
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

void Archetypes::write_recipe(Recipe& recipe, TypeList types) {
    recipe.archetype = nullptr;
    parts_.clear();
    for (const TypeInfo* type : types) {
        if (type->kind != ComponentKind::shared) parts_.push_back({type});
    }
    Archetype& archetype = of(parts_);
    recipe.columns.clear();
    for (const TypeInfo* type : types) recipe.columns.push_back(archetype.column_or_null(*type));
    recipe.list = types.data();
    recipe.archetype = &archetype;
}

const Route& Archetypes::find_with(Archetype& from, const TypeInfo& type) {
    return from.with.insert(type, route(from, of(parts_with(from, {&type})), &type));
}

const Route& Archetypes::find_without(Archetype& from, const TypeInfo& type) {
    return from.without.insert(type, route(from, of(parts_without(from, type))));
}

const Route& Archetypes::with_shared(Archetype& from, const Part& part) {
    Route& known = other_routes_[{&from, part.shared}];
    if (!known.target) known = route(from, of(parts_with(from, part)));
    return known;
}

const Route& Archetypes::find_instances(Archetype& from) {
    const auto copied = [](const TypeInfo& type) {
        return type.kind != ComponentKind::cleanup && type != type_info<Prefab>;
    };
    return from.to_instances = route(from, of(parts_of(from, copied)));
}

const Route& Archetypes::to_remains(Archetype& from) {
    Route& known = other_routes_[{&from, &type_info<Destroyed>}];
    if (!known.target) {
        std::vector<Part> parts =
            parts_of(from, [](const TypeInfo& type) { return type.kind == ComponentKind::cleanup; });
        parts.push_back({&type_info<Destroyed>});
        known = route(from, of(parts));
    }
    return known;
}

const Route& Archetypes::between(const Archetype& from, Archetype& to) {
    Route& known = other_routes_[{&from, &to}];
    if (!known.target) known = route(from, to);
    return known;
}

void Archetypes::note_occupied(Archetype& archetype) {
    archetype.occupied_since = ++occupations_;
    for (const Listing& listing : archetype.listings) listing.query->link(listing.match);
}

void Archetypes::note_empty(const Archetype& archetype) {
    for (const Listing& listing : archetype.listings) listing.query->unlink(listing.match);
}

std::vector<Archetype*> Archetypes::in_order() const {
    std::vector<Archetype*> sorted;
    for (const std::unique_ptr<Archetype>& archetype : all_) {
        if (archetype->size() > 0) sorted.push_back(archetype.get());
    }
    std::ranges::sort(sorted, {}, &Archetype::occupied_since);
    return sorted;
}

void Archetypes::watch(std::vector<const TypeInfo*> types) {
    watched_ = std::move(types);
    for (const std::unique_ptr<Archetype>& archetype : all_) archetype->watched = is_watched(*archetype);
}

bool Archetypes::is_watched(const Archetype& archetype) const {
    return std::ranges::any_of(watched_, [&](const TypeInfo* type) { return archetype.has(*type); });
}

}  // namespace shoal::detail
