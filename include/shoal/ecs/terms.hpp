#pragma once

#include <cstdint>

namespace shoal {

/// A query term: the entity has all of these components. They are not read, so they hold up no other system. Here and
/// in the other filters, an entity has a relation if it is the source of any of its pairs.
template <class... Components>
struct With {};

/// A query term: the entity has none of these components. A component that is switched off counts as absent, here and
/// in the other filters.
template <class... Components>
struct Without {};

/// A query term: the entity has at least one of these components. Add an `Optional` to read one.
template <class... Components>
struct AnyOf {};

/// A query term: the entity may lack this component. It arrives as a pointer that may be null, or in a chunk as a span
/// that may be empty (for a sparse one, as `Rows<T*>`). An enableable one arrives whether it is on or off.
template <class Component>
struct Optional {};

/// A query term: entities with these hiding tags (`Prefab`, `Disabled`, `Destroyed`) match too.
template <class... Tags>
struct Including {};

/// A query term for change detection: the entity has at least one of these components, in a chunk where one of them may
/// have been written. In a system that means since its previous run; elsewhere, since the moment given to
/// `Query::since`.
template <class... Components>
struct Changed {};

/// A moment in the life of one world (a change version), from `World::checkpoint`. The default is before the world's
/// beginning.
enum class Checkpoint : std::uint64_t {};

/// Makes a struct a query term. It lists query terms, and the struct is initialised from what they pass, in order:
///
///     struct Body {
///         using ShoalTerms = Aspect<Position, const Velocity, Without<Asleep>>;
///         Position& position;
///         const Velocity& velocity;
///     };
template <class... Terms>
struct Aspect {};

}  // namespace shoal
