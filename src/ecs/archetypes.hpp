#pragma once

#include <shoal/core/function.hpp>
#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace shoal::detail {

class QueryCache;
class SharedValues;

/// The archetypes of one world, each made when it is first needed. Those with shared values are freed again, since a
/// world may pass through any number of values. An empty archetype has no place in any order, so that changes no
/// result.
class Archetypes {
public:
    Archetypes(QueryCache& queries, SharedValues& values) : queries_(queries), values_(values) {}

    /// Shared values must be the world's own copies.
    Archetype& of(std::span<const Part> parts);

    /// This world's copy of any world's shared value.
    SharedValue adopt(const TypeInfo& type, const SharedValue& value) const;

    /// Where the components of a new entity go.
    struct Recipe {
        const TypeInfo* const* list = nullptr;
        /// It lacks the shared types.
        Archetype* archetype = nullptr;
        /// For each type in the list, but null for the shared ones.
        std::vector<const Column*> columns;
    };

    /// For a list that is a constant, so that its address identifies it. The result lasts until the next call.
    const Recipe& of_constant(TypeList types) {
        Recipe& recent = recent_[reinterpret_cast<std::uintptr_t>(types.data()) / sizeof(void*) % recent_.size()];
        if (recent.list != types.data() || !recent.archetype) [[unlikely]] {
            write_recipe(recent, types);
        }
        return recent;
    }

    // A route lasts until another from its source is asked for.

    /// For a type that is not shared, and that `from` lacks.
    const Route& with(Archetype& from, const TypeInfo& type) {
        const Route* known = from.with.find(type);
        return known ? *known : find_with(from, type);
    }

    /// For a type that `from` has.
    const Route& without(Archetype& from, const TypeInfo& type) {
        const Route* known = from.without.find(type);
        return known ? *known : find_without(from, type);
    }

    /// To this shared value, in place of any other of its type.
    const Route& with_shared(Archetype& from, const Part& part);

    /// To where copies of its entities go, which has no Prefab tag and no cleanup components.
    const Route& to_instances(Archetype& from) {
        return from.to_instances.target ? from.to_instances : find_instances(from);
    }

    /// To where its entities go when they are destroyed, which has the cleanup components and Destroyed.
    const Route& to_remains(Archetype& from);

    const Route& between(const Archetype& from, Archetype& to);

    /// Says which types have hooks.
    void watch(std::vector<const TypeInfo*> types);

    /// For an archetype that has gained its first entity, or lost its last.
    void note_occupied(Archetype& archetype);
    void note_empty(const Archetype& archetype);

    /// Frees the empty archetypes that have a shared value which no entity has. `release` sees each of them first.
    void free_unused(FunctionRef<void(Archetype&)> release);
    bool is_collection_due() const { return made_since_collection_ >= collection_interval; }

    /// Those that have entities, as queries visit them.
    std::vector<Archetype*> in_order() const;
    /// In an order that must never reach a result.
    void each(FunctionRef<void(Archetype&)> visit) const;
    std::size_t size() const { return by_hash_.size(); }

private:
    /// A collection is due after this many archetypes with shared values have been made.
    static constexpr std::size_t collection_interval = 8;
    /// Values that are all in use can meet in very many combinations. This many of those may stay empty, or as many as
    /// have entities.
    static constexpr std::size_t spare_archetypes = 1024;

    /// The archetypes that have one shared value.
    struct Holders {
        std::unordered_set<Archetype*> all;
        std::size_t occupied = 0;
        bool is_suspect = false;
    };

    /// A rarer route is found by its source and by an address that stands for its purpose.
    using RouteKey = std::pair<const Archetype*, const void*>;

    const Route& other_route(const Archetype& from, const void* purpose, FunctionRef<Archetype&()> target);
    void suspect(const void* value);
    void free(Archetype& archetype);
    void write_recipe(Recipe& recipe, TypeList types);
    const Route& find_with(Archetype& from, const TypeInfo& type);
    const Route& find_without(Archetype& from, const TypeInfo& type);
    const Route& find_instances(Archetype& from);
    bool is_watched(const Archetype& archetype) const;

    QueryCache& queries_;
    SharedValues& values_;
    std::unordered_multimap<std::uint64_t, std::unique_ptr<Archetype>> by_hash_;
    std::map<RouteKey, Route> other_routes_;
    /// The same routes by their targets.
    std::set<std::pair<const Archetype*, RouteKey>> routes_into_;
    /// By the address of the value.
    std::unordered_map<const void*, Holders> holders_;
    /// The values that have been without an entity at some time since the last collection.
    std::vector<const void*> suspects_;
    std::size_t made_since_collection_ = 0;
    std::size_t occupied_count_ = 0;
    /// The archetypes that have shared values and no entities.
    std::size_t empty_count_ = 0;
    std::uint64_t next_id_ = 1;
    std::vector<const TypeInfo*> watched_;
    std::uint64_t occupations_ = 0;
    /// A member only so that lists that take turns in `recent_` allocate nothing.
    std::vector<Part> parts_;
    std::array<Recipe, 128> recent_;
};

}  // namespace shoal::detail
