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
};

}  // namespace shoal
