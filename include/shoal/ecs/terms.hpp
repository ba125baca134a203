#pragma once

namespace shoal {

/// A query term: the entity has all of these. They are not read, so they hold up no other system.
template <class... Components>
struct With {};

/// A query term: the entity has none of these.
template <class... Components>
struct Without {};

/// A query term: the entity has at least one of these. Add an `Optional` to read one.
template <class... Components>
struct AnyOf {};

/// A query term: the entity may lack this component. It arrives as a pointer that may be null, or in a chunk as a span
/// that may be empty.
template <class Component>
struct Optional {};

}  // namespace shoal
