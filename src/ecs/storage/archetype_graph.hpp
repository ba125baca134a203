#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/sparse_column.hpp>

#include <array>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

namespace shoal::detail {

class QueryCache;
class SharedValues;

/// The archetypes of one world and the edges between them, each made when it is first needed. Archetypes with shared
/// values are garbage-collected, since a world may pass through any number of values. Freeing one changes no result, as
/// an empty archetype has no place in any order.
class ArchetypeGraph {
public:
    ArchetypeGraph(QueryCache& queries, SharedValues& values) : queries_(queries), values_(values) {}

    /// Finds or makes the archetype with this signature. Shared values in `keys` must be this world's own copies.
    Archetype& of(std::span<const ComponentKey> keys);

    /// This world's interned copy of a shared value, which may come from any world.
    SharedValue adopt(const TypeInfo& type, const SharedValue& value) const;

    /// The archetype and columns that one list of component types is spawned into.
    struct SpawnLayout {
        const TypeInfo* const* list = nullptr;
        /// The archetype of the listed types that are neither shared nor sparse.
        Archetype* archetype = nullptr;
        /// The column for each type in the list, or null for a shared or sparse type.
        std::vector<const Column*> columns;
    };

    /// The cached layout for spawning `types`, which must have static storage since its address is the key. The result
    /// lasts until the next call.
    const SpawnLayout& spawn_layout(TypeList types) {
        SpawnLayout& cached =
            spawn_cache_[reinterpret_cast<std::uintptr_t>(types.data()) / sizeof(void*) % spawn_cache_.size()];
        if (cached.list != types.data() || !cached.archetype) [[unlikely]] {
            fill_spawn_layout(cached, types);
        }
        return cached;
    }

    // An edge that one of the members below returns stays valid until another edge from the same source is asked for.

    /// The edge that adds `type`, which is not shared and which `from` lacks.
    const ArchetypeEdge& with(Archetype& from, const TypeInfo& type) {
        const ArchetypeEdge* known = from.with.find(type);
        return known ? *known : find_with(from, type);
    }

    /// The edge that removes `type`, which `from` has.
    const ArchetypeEdge& without(Archetype& from, const TypeInfo& type) {
        const ArchetypeEdge* known = from.without.find(type);
        return known ? *known : find_without(from, type);
    }

    /// The edge that adds a shared value, in place of any other value of its type.
    const ArchetypeEdge& with_shared(Archetype& from, const ComponentKey& key);

    /// The edge to the archetype for instances of the entities of `from`, which has no Prefab tag and no cleanup
    /// components.
    const ArchetypeEdge& to_instances(Archetype& from) {
        return from.to_instances.target ? from.to_instances : find_instances(from);
    }

    /// The edge that the entities of `from` take when they are destroyed, to an archetype of their cleanup components
    /// and Destroyed.
    const ArchetypeEdge& to_remains(Archetype& from);

    const ArchetypeEdge& between(const Archetype& from, Archetype& to);

    /// Says which component types have hooks, and updates `has_hooks` of every archetype.
    void set_hooked_types(std::vector<const TypeInfo*> types);
    bool is_hooked(const TypeInfo& type) const;

    /// Puts an archetype that has gained its first entity at the end of the order of each query that matches it.
    void note_occupied(Archetype& archetype);
    /// Takes an archetype that has lost its last entity out of the order of each query that matches it.
    void note_empty(Archetype& archetype);

    /// Frees the empty archetypes that have a shared value which no entity has. `release` sees each of them first.
    void free_unused(FunctionRef<void(Archetype&)> release);
    bool is_collection_due() const { return made_since_collection_ >= collection_interval; }

    /// The archetypes that have entities, in the order in which queries visit them.
    const std::list<Archetype*>& occupied() const { return everything_.occupied; }
    /// A copy of `occupied`, which lasts through changes.
    std::vector<Archetype*> in_order() const { return {occupied().begin(), occupied().end()}; }
    /// How many of the `occupied` archetypes have a shared value.
    std::size_t occupied_with(const void* value) const;
    /// The next of the `occupied` archetypes that has a shared value, or null. `previous` is one that has it, or null
    /// to get the first.
    Archetype* next_with(const void* value, const Archetype* previous) const;
    /// Visits all archetypes in hash order, which differs between runs and so must never affect a result.
    void each(FunctionRef<void(Archetype&)> visit) const;
    std::size_t size() const { return by_hash_.size(); }

private:
    /// A garbage collection is due after this many archetypes with shared values have been made.
    static constexpr std::size_t collection_interval = 8;
    /// Shared values that are all in use can meet in very many combinations. The empty archetypes of such combinations
    /// are freed once they outnumber both this constant and the occupied archetypes.
    static constexpr std::size_t spare_archetypes = 1024;

    /// All archetypes, or those that have one shared value. The occupied ones are in the order of iteration.
    struct Roster {
        /// The shared value, or null in the roster of all archetypes.
        const void* value = nullptr;
        std::list<Archetype*> occupied;
        std::list<Archetype*> empty;
        bool is_garbage_candidate = false;
    };

    /// An archetype with its place in each roster that lists it, so that it changes lists without a search.
    struct Node : Archetype {
        using Archetype::Archetype;

        std::vector<std::pair<Roster*, std::list<Archetype*>::iterator>> places;
    };

    /// The key of an edge that no archetype caches itself: its source, and an address that stands for its purpose, such
    /// as that of the shared value which it adds.
    using EdgeKey = std::pair<const Archetype*, const void*>;

    const ArchetypeEdge& rare_edge(const Archetype& from, const void* purpose, FunctionRef<Archetype&()> target);
    void mark_garbage_candidate(Roster& roster);
    void free(Archetype& archetype);
    void fill_spawn_layout(SpawnLayout& layout, TypeList types);
    const ArchetypeEdge& find_with(Archetype& from, const TypeInfo& type);
    const ArchetypeEdge& find_without(Archetype& from, const TypeInfo& type);
    const ArchetypeEdge& find_instances(Archetype& from);
    bool has_hooked_type(const Archetype& archetype) const;

    QueryCache& queries_;
    SharedValues& values_;
    std::unordered_multimap<std::uint64_t, std::unique_ptr<Node>> by_hash_;
    Roster everything_;
    std::map<EdgeKey, ArchetypeEdge> rare_edges_;
    /// The keys of `rare_edges_` by target archetype, so that freeing an archetype can remove the edges into it.
    std::set<std::pair<const Archetype*, EdgeKey>> edges_into_;
    /// The archetypes that have each shared value, keyed by the address of the value.
    std::unordered_map<const void*, Roster> shared_value_users_;
    /// The shared values that have been without an entity at some time since the last garbage collection.
    std::vector<const void*> garbage_candidates_;
    std::size_t made_since_collection_ = 0;
    /// The number of archetypes that have shared values and no entities.
    std::size_t empty_count_ = 0;
    std::uint64_t next_id_ = 1;
    std::vector<const TypeInfo*> hooked_types_;
    std::uint64_t occupations_ = 0;
    /// Scratch memory of `fill_spawn_layout`, kept so that type lists which evict each other from `spawn_cache_`
    /// allocate nothing.
    std::vector<ComponentKey> keys_;
    std::array<SpawnLayout, 128> spawn_cache_;
};

}  // namespace shoal::detail
