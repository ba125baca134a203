#include "ecs/archetypes.hpp"

#include <algorithm>

#include "ecs/query_cache.hpp"
#include "ecs/shared_values.hpp"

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

/// A sum, so that the order in which the components were written does not matter.
template <class Parts>
std::uint64_t hash_of_parts(const Parts& parts) {
    std::uint64_t hash = 0;
    for (const Part& part : parts)
        hash += part.type->hash + mix_bits(reinterpret_cast<std::uintptr_t>(part.shared.get()));
    return hash;
}

template <class F>
void each_shared_value(const Archetype& archetype, const F& visit) {
    if (!archetype.shares) return;
    for (const Column& column : archetype.columns) {
        if (column.shared) visit(column.shared.get());
    }
}

}  // namespace

Archetype& Archetypes::of(std::span<const Part> parts) {
    const std::uint64_t hash = hash_of_parts(parts);
    for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
        Archetype& candidate = *entry->second;
        const auto has = [&](const Part& part) {
            return candidate.has(*part.type) && candidate.column(*part.type).shared == part.shared;
        };
        if (candidate.columns.size() == parts.size() && std::ranges::all_of(parts, has)) return candidate;
    }

    Archetype& made = *by_hash_.emplace(hash, std::make_unique<Archetype>(parts))->second;
    made.id = next_id_++;
    made.watched = is_watched(made);
    each_shared_value(made, [&](const void* value) {
        holders_[value].all.insert(&made);
        suspect(value);
    });
    made_since_collection_ += made.shares ? 1 : 0;
    empty_count_ += made.shares ? 1 : 0;
    queries_.consider(made);
    return made;
}

SharedValue Archetypes::adopt(const TypeInfo& type, const SharedValue& value) const {
    return holders_.contains(value.get()) ? value : values_.intern(type, value.get());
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

const Route& Archetypes::other_route(const Archetype& from, const void* purpose, FunctionRef<Archetype&()> target) {
    const RouteKey key(&from, purpose);
    if (const auto known = other_routes_.find(key); known != other_routes_.end()) return known->second;
    Archetype& to = target();
    routes_into_.emplace(&to, key);
    return other_routes_.emplace(key, route(from, to)).first->second;
}

const Route& Archetypes::with_shared(Archetype& from, const Part& part) {
    return other_route(from, part.shared.get(), [&]() -> Archetype& { return of(parts_with(from, part)); });
}

const Route& Archetypes::find_instances(Archetype& from) {
    const auto copied = [](const TypeInfo& type) {
        return type.kind != ComponentKind::cleanup && type != type_info<Prefab>;
    };
    return from.to_instances = route(from, of(parts_of(from, copied)));
}

const Route& Archetypes::to_remains(Archetype& from) {
    return other_route(from, &type_info<Destroyed>, [&]() -> Archetype& {
        std::vector<Part> parts =
            parts_of(from, [](const TypeInfo& type) { return type.kind == ComponentKind::cleanup; });
        parts.push_back({&type_info<Destroyed>});
        return of(parts);
    });
}

const Route& Archetypes::between(const Archetype& from, Archetype& to) {
    return other_route(from, &to, [&]() -> Archetype& { return to; });
}

void Archetypes::note_occupied(Archetype& archetype) {
    archetype.occupied_since = ++occupations_;
    for (const Listing& listing : archetype.listings) listing.query->link(listing.match);
    each_shared_value(archetype, [&](const void* value) { ++holders_.at(value).occupied; });
    ++occupied_count_;
    empty_count_ -= archetype.shares ? 1 : 0;
}

void Archetypes::note_empty(const Archetype& archetype) {
    for (const Listing& listing : archetype.listings) listing.query->unlink(listing.match);
    each_shared_value(archetype, [&](const void* value) {
        if (--holders_.at(value).occupied == 0) suspect(value);
    });
    --occupied_count_;
    empty_count_ += archetype.shares ? 1 : 0;
}

void Archetypes::suspect(const void* value) {
    if (!std::exchange(holders_.at(value).is_suspect, true)) suspects_.push_back(value);
}

void Archetypes::free_unused(FunctionRef<void(Archetype&)> release) {
    made_since_collection_ = 0;
    // The routes that an archetype keeps itself lead to ones with no other shared values than its own. So all those
    // that lead to a value go with it.
    for (const void* value : suspects_) {
        for (auto found = holders_.find(value); found != holders_.end(); found = holders_.find(value)) {
            found->second.is_suspect = false;
            if (found->second.occupied > 0) break;
            Archetype& unused = **found->second.all.begin();
            release(unused);
            free(unused);
        }
    }
    suspects_.clear();

    if (empty_count_ <= std::max(spare_archetypes, occupied_count_)) return;
    std::vector<Archetype*> empty;
    each([&](Archetype& archetype) {
        if (!archetype.shares) return;
        archetype.with = archetype.without = {};
        archetype.to_instances = {};
        if (archetype.size() == 0) empty.push_back(&archetype);
    });
    for (Archetype* archetype : empty) {
        release(*archetype);
        free(*archetype);
    }
}

void Archetypes::free(Archetype& archetype) {
    for (const Listing& listing : archetype.listings) listing.query->forget(listing.match);
    for (auto out = other_routes_.lower_bound({&archetype, nullptr});
         out != other_routes_.end() && out->first.first == &archetype; out = other_routes_.erase(out)) {
        routes_into_.erase({out->second.target, out->first});
    }
    for (auto in = routes_into_.lower_bound({&archetype, {}}); in != routes_into_.end() && in->first == &archetype;
         in = routes_into_.erase(in)) {
        other_routes_.erase(in->second);
    }
    each_shared_value(archetype, [&](const void* value) {
        std::unordered_set<Archetype*>& holders = holders_.at(value).all;
        holders.erase(&archetype);
        if (holders.empty()) holders_.erase(value);
    });
    --empty_count_;

    auto entry = by_hash_.equal_range(hash_of_parts(archetype.columns)).first;
    while (entry->second.get() != &archetype) ++entry;
    by_hash_.erase(entry);
}

std::vector<Archetype*> Archetypes::in_order() const {
    std::vector<Archetype*> sorted;
    each([&](Archetype& archetype) {
        if (archetype.size() > 0) sorted.push_back(&archetype);
    });
    std::ranges::sort(sorted, {}, &Archetype::occupied_since);
    return sorted;
}

void Archetypes::each(FunctionRef<void(Archetype&)> visit) const {
    for (const auto& [hash, archetype] : by_hash_) visit(*archetype);
}

void Archetypes::watch(std::vector<const TypeInfo*> types) {
    watched_ = std::move(types);
    each([&](Archetype& archetype) { archetype.watched = is_watched(archetype); });
}

bool Archetypes::is_watched(const Archetype& archetype) const {
    return std::ranges::any_of(watched_, [&](const TypeInfo* type) { return archetype.has(*type); });
}

}  // namespace shoal::detail
