#pragma once

#include <shoal/core/value_array.hpp>
#include <shoal/ecs/detail/pair_list.hpp>

// The pairs of a world, below hooks and rules. Each pair is in two lists: its source's in the relation's main column,
// which has the value, and its target's in the opposite column.
//
// A symmetric relation has only the main column, and the value is in the list of
// the entity with the lower index, which is called the pair's source wherever a pair must be named once.
namespace shoal::detail {

/// One pair of some relation.
struct PairRecord {
    const TypeInfo* relation;
    Entity source;
    Entity target;
    std::uint64_t serial;
    void* value;
};

/// A copy of a pair, for a copy of its source's group.
struct PairCopy {
    Entity source;
    Entity target;
    std::uint64_t serial;
    ValueArray value;
};

/// Whether a pair in `owner`'s list of a main column is named the other way round, with `other` as its source.
inline bool is_mirrored(const TypeInfo& relation, Entity owner, Entity other) {
    return relation.rules.symmetric && other.index < owner.index;
}

/// Adds a pair that does not exist yet, between living entities. `value` is moved from.
void link_pair(Storage& storage, SparseColumn& column, Entity source, Entity target, void* value);
/// Ends a pair. Returns false if there is none.
bool unlink_pair(Storage& storage, SparseColumn& column, Entity source, Entity target);
/// Ends every pair that an entity is in, on either side.
void unlink_all_pairs(Storage& storage, Entity entity);

/// Whether the entity at a location is in any pair, on either side.
bool has_pairs(const Storage& storage, EntityLocation location);

/// Visits the lists that an entity has, on both sides of every relation, in an order that is the same in every run.
void each_pair_list(const Storage& storage, Entity entity,
                    FunctionRef<void(const SparseColumn&, const PairList&)> visit);

/// Visits the pairs in `owner`'s list of a main column, in order, each with `owner` as its source.
void each_pair(const Storage& storage, const SparseColumn& column, Entity owner,
               FunctionRef<void(const PairRecord&)> visit);

}  // namespace shoal::detail
