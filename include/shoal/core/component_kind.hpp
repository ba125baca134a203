#pragma once

#include <cstdint>

namespace shoal {

/// How a world stores a component type. A type that is not plain says so in one line:
///
///     struct Stunned {
///         static constexpr auto shoal_kind = ComponentKind::enableable;
///         float seconds;
///     };
enum class ComponentKind : std::uint8_t {
    /// One value for each entity.
    plain,
    /// One value for each entity, with an enable bit that hides it from queries. Flipping the bit moves nothing, so
    /// jobs may do it.
    enableable,
    /// One read-only value for all entities that have an equal one, which then lie together. It needs `==`.
    shared,
    /// One value for each chunk, such as the bounds of what is in it.
    chunk,
    /// A value that outlives `destroy` until it is removed, and that `instantiate` does not copy.
    cleanup,
    /// One value for each entity, kept beside the archetype's columns. Adding or removing it does not move the entity.
    sparse,
    /// One value for each *pair* of a source entity and a target entity. See `World::relate`.
    relation,
};

/// Whether values of this kind lie outside the archetypes, in sparse columns.
constexpr bool is_stored_sparsely(ComponentKind kind) {
    return kind == ComponentKind::sparse || kind == ComponentKind::relation;
}

/// The rules of a relation. Without any, it is many to many, and a pair ends when either of its entities does.
///
///     struct Holds {
///         static constexpr auto shoal_kind = ComponentKind::relation;
///         static constexpr RelationRules shoal_rules{.one_source = true, .target_dies_with_source = true};
///     };
struct RelationRules {
    /// Exclusive: a source has one target at most. A new pair ends the source's old one.
    bool one_target = false;
    /// Exclusive the other way: a target has one source at most. A new pair ends the target's old one.
    bool one_source = false;
    /// A pair holds in both directions, with one value. Each of the other rules then applies to both entities.
    bool symmetric = false;
    /// Cascading deletion: the source belongs to the group of each of its targets, as a child does to its parent's.
    bool source_dies_with_target = false;
    /// Cascading deletion the other way: the target belongs to the group of each of its sources.
    bool target_dies_with_source = false;
};

}  // namespace shoal
