#include "ecs/storage/archetype_graph.hpp"

#include <algorithm>

#include "ecs/queries/query_cache.hpp"
#include "ecs/storage/shared_values.hpp"

namespace shoal::detail {
namespace {

template <class Keep>
std::vector<ComponentKey> keys_of(const Archetype& archetype, const Keep& keep) {
    std::vector<ComponentKey> keys;
    for (const ComponentKey& key : archetype.columns) {
        if (keep(*key.type)) keys.push_back(key);
    }
    return keys;
}

std::vector<ComponentKey> keys_without(const Archetype& archetype, const TypeInfo& unwanted) {
    return keys_of(archetype, [&](const TypeInfo& type) { return type != unwanted; });
}

std::vector<ComponentKey> keys_with(const Archetype& archetype, const ComponentKey& key) {
    std::vector<ComponentKey> keys = keys_without(archetype, *key.type);
    keys.push_back(key);
    return keys;
}

ArchetypeEdge make_edge(const Archetype& from, Archetype& to, const TypeInfo* added = nullptr) {
    ArchetypeEdge made{.target = &to, .added = added ? &to.column(*added) : nullptr};
    for (const Column& column : from.arrays) made.target_columns.push_back(to.column_or_null(*column.type));
    return made;
}

/// The hash of an archetype's signature. It is a sum, so the order of the components does not matter.
template <class Keys>
std::uint64_t hash_of_keys(const Keys& keys) {
    std::uint64_t hash = 0;
    for (const ComponentKey& key : keys)
        hash += key.type->hash + mix_bits(reinterpret_cast<std::uintptr_t>(key.shared.get()));
    return hash;
}

}  // namespace

Archetype& ArchetypeGraph::of(std::span<const ComponentKey> keys) {
    const std::uint64_t hash = hash_of_keys(keys);
    for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
        Archetype& candidate = *entry->second;
        const auto has = [&](const ComponentKey& key) {
            return candidate.has(*key.type) && candidate.column(*key.type).shared == key.shared;
        };
        if (candidate.columns.size() == keys.size() && std::ranges::all_of(keys, has)) return candidate;
    }

    Node& made = *by_hash_.emplace(hash, std::make_unique<Node>(keys))->second;
    made.id = next_id_++;
    made.has_hooks = has_hooked_type(made);
    const auto enlist = [&](Roster& roster) {
        made.places.emplace_back(&roster, roster.empty.insert(roster.empty.end(), &made));
    };
    enlist(everything_);
    for (const Column& column : made.columns) {
        if (!column.shared) continue;
        Roster& roster = shared_value_users_[column.shared.get()];
        roster.value = column.shared.get();
        enlist(roster);
        mark_garbage_candidate(roster);
    }
    made_since_collection_ += made.has_shared ? 1 : 0;
    empty_count_ += made.has_shared ? 1 : 0;
    queries_.consider(made);
    return made;
}

SharedValue ArchetypeGraph::adopt(const TypeInfo& type, const SharedValue& value) const {
    return shared_value_users_.contains(value.get()) ? value : values_.intern(type, value.get());
}

void ArchetypeGraph::fill_spawn_layout(SpawnLayout& layout, TypeList types) {
    layout.archetype = nullptr;
    keys_.clear();
    for (const TypeInfo* type : types) {
        if (type->kind != ComponentKind::shared && type->kind != ComponentKind::sparse) keys_.push_back({type});
    }
    Archetype& archetype = of(keys_);
    layout.columns.clear();
    for (const TypeInfo* type : types) layout.columns.push_back(archetype.column_or_null(*type));
    layout.list = types.data();
    layout.archetype = &archetype;
}

const ArchetypeEdge& ArchetypeGraph::find_with(Archetype& from, const TypeInfo& type) {
    return from.with.insert(type, make_edge(from, of(keys_with(from, {&type})), &type));
}

const ArchetypeEdge& ArchetypeGraph::find_without(Archetype& from, const TypeInfo& type) {
    return from.without.insert(type, make_edge(from, of(keys_without(from, type))));
}

const ArchetypeEdge& ArchetypeGraph::rare_edge(const Archetype& from, const void* purpose,
                                               FunctionRef<Archetype&()> target) {
    const EdgeKey key(&from, purpose);
    if (const auto known = rare_edges_.find(key); known != rare_edges_.end()) return known->second;
    Archetype& to = target();
    edges_into_.emplace(&to, key);
    return rare_edges_.emplace(key, make_edge(from, to)).first->second;
}

const ArchetypeEdge& ArchetypeGraph::with_shared(Archetype& from, const ComponentKey& key) {
    return rare_edge(from, key.shared.get(), [&]() -> Archetype& { return of(keys_with(from, key)); });
}

const ArchetypeEdge& ArchetypeGraph::find_instances(Archetype& from) {
    const auto copied = [](const TypeInfo& type) {
        return type.kind != ComponentKind::cleanup && type != type_info<Prefab>;
    };
    return from.to_instances = make_edge(from, of(keys_of(from, copied)));
}

const ArchetypeEdge& ArchetypeGraph::to_remains(Archetype& from) {
    return rare_edge(from, &type_info<Destroyed>, [&]() -> Archetype& {
        std::vector<ComponentKey> keys =
            keys_of(from, [](const TypeInfo& type) { return type.kind == ComponentKind::cleanup; });
        keys.push_back({&type_info<Destroyed>});
        return of(keys);
    });
}

const ArchetypeEdge& ArchetypeGraph::between(const Archetype& from, Archetype& to) {
    return rare_edge(from, &to, [&]() -> Archetype& { return to; });
}

void ArchetypeGraph::note_occupied(Archetype& archetype) {
    archetype.occupied_since = ++occupations_;
    for (const QueryMatchRef& entry : archetype.query_matches) entry.query->link(entry.match);
    for (const auto& [roster, place] : static_cast<Node&>(archetype).places)
        roster->occupied.splice(roster->occupied.end(), roster->empty, place);
    empty_count_ -= archetype.has_shared ? 1 : 0;
}

void ArchetypeGraph::note_empty(Archetype& archetype) {
    for (const QueryMatchRef& entry : archetype.query_matches) entry.query->unlink(entry.match);
    for (const auto& [roster, place] : static_cast<Node&>(archetype).places) {
        roster->empty.splice(roster->empty.end(), roster->occupied, place);
        if (roster->value && roster->occupied.empty()) mark_garbage_candidate(*roster);
    }
    empty_count_ += archetype.has_shared ? 1 : 0;
}

void ArchetypeGraph::mark_garbage_candidate(Roster& roster) {
    if (!std::exchange(roster.is_garbage_candidate, true)) garbage_candidates_.push_back(roster.value);
}

void ArchetypeGraph::free_unused(FunctionRef<void(Archetype&)> release) {
    made_since_collection_ = 0;
    // The edges that an archetype caches itself never lead to a shared value that it lacks. So freeing all archetypes
    // of one value leaves no such edge dangling.
    for (const void* value : garbage_candidates_) {
        for (auto found = shared_value_users_.find(value); found != shared_value_users_.end();
             found = shared_value_users_.find(value)) {
            found->second.is_garbage_candidate = false;
            if (!found->second.occupied.empty()) break;
            Archetype& unused = *found->second.empty.front();
            release(unused);
            free(unused);
        }
    }
    garbage_candidates_.clear();

    if (empty_count_ <= std::max(spare_archetypes, occupied().size())) return;
    std::vector<Archetype*> empty;
    each([&](Archetype& archetype) {
        if (!archetype.has_shared) return;
        archetype.with = archetype.without = {};
        archetype.to_instances = {};
        archetype.revival = {};
        if (archetype.size() == 0) empty.push_back(&archetype);
    });
    for (Archetype* archetype : empty) {
        release(*archetype);
        free(*archetype);
    }
}

void ArchetypeGraph::free(Archetype& archetype) {
    for (const QueryMatchRef& entry : archetype.query_matches) entry.query->forget(entry.match);
    for (auto out = rare_edges_.lower_bound({&archetype, nullptr});
         out != rare_edges_.end() && out->first.first == &archetype; out = rare_edges_.erase(out)) {
        edges_into_.erase({out->second.target, out->first});
    }
    for (auto in = edges_into_.lower_bound({&archetype, {}}); in != edges_into_.end() && in->first == &archetype;
         in = edges_into_.erase(in)) {
        rare_edges_.erase(in->second);
    }
    for (const auto& [roster, place] : static_cast<Node&>(archetype).places) {
        roster->empty.erase(place);
        if (const void* const value = roster->value; value && roster->empty.empty() && roster->occupied.empty())
            shared_value_users_.erase(value);
    }
    --empty_count_;

    auto entry = by_hash_.equal_range(hash_of_keys(archetype.columns)).first;
    while (entry->second.get() != &archetype) ++entry;
    by_hash_.erase(entry);
}

std::size_t ArchetypeGraph::occupied_with(const void* value) const {
    const auto found = shared_value_users_.find(value);
    return found == shared_value_users_.end() ? 0 : found->second.occupied.size();
}

Archetype* ArchetypeGraph::next_with(const void* value, const Archetype* previous) const {
    if (!previous) return occupied_with(value) == 0 ? nullptr : shared_value_users_.at(value).occupied.front();
    for (const auto& [roster, place] : static_cast<const Node*>(previous)->places) {
        if (roster->value == value && std::next(place) != roster->occupied.end()) return *std::next(place);
    }
    return nullptr;
}

void ArchetypeGraph::each(FunctionRef<void(Archetype&)> visit) const {
    for (const auto& [hash, archetype] : by_hash_) visit(*archetype);
}

void ArchetypeGraph::set_hooked_types(std::vector<const TypeInfo*> types) {
    hooked_types_ = std::move(types);
    each([&](Archetype& archetype) { archetype.has_hooks = has_hooked_type(archetype); });
}

bool ArchetypeGraph::is_hooked(const TypeInfo& type) const {
    return std::ranges::any_of(hooked_types_, [&](const TypeInfo* hooked) { return *hooked == type; });
}

bool ArchetypeGraph::has_hooked_type(const Archetype& archetype) const {
    return std::ranges::any_of(hooked_types_, [&](const TypeInfo* type) { return archetype.has(*type); }) ||
           std::ranges::any_of(archetype.sparse_columns,
                               [&](const SparseColumn* column) { return is_hooked(column->component()); });
}

}  // namespace shoal::detail
