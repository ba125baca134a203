#pragma once

#include <shoal/ecs/detail/archetype.hpp>

#include <array>
#include <map>
#include <memory>
#include <unordered_map>

namespace shoal::detail {

class QueryCache;

/// The archetypes of one world, each made when it is first needed.
class Archetypes {
public:
    explicit Archetypes(QueryCache& queries) : queries_(queries) {}

    /// Shared values must be the world's own copies.
    Archetype& of(std::span<const Part> parts);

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
    static void note_empty(const Archetype& archetype);

    /// Those that have entities, as queries visit them.
    std::vector<Archetype*> in_order() const;
    /// In the order of their making, which must never reach a result.
    std::span<const std::unique_ptr<Archetype>> all() const { return all_; }

private:
    void write_recipe(Recipe& recipe, TypeList types);
    const Route& find_with(Archetype& from, const TypeInfo& type);
    const Route& find_without(Archetype& from, const TypeInfo& type);
    const Route& find_instances(Archetype& from);
    bool is_watched(const Archetype& archetype) const;

    QueryCache& queries_;
    std::vector<std::unique_ptr<Archetype>> all_;
    std::unordered_multimap<std::uint64_t, Archetype*> by_hash_;
    /// The rarer routes, by their source and an address that stands for their purpose.
    std::map<std::pair<const Archetype*, const void*>, Route> other_routes_;
    std::vector<const TypeInfo*> watched_;
    std::uint64_t occupations_ = 0;
    /// A member only so that lists that take turns in `recent_` allocate nothing.
    std::vector<Part> parts_;
    std::array<Recipe, 128> recent_;
};

}  // namespace shoal::detail
