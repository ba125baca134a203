#pragma once

#include <shoal/core/reflect.hpp>

#include <compare>
#include <cstdint>

namespace shoal {

/// The handle of one entity of one world (a generational index). An index is reused after a destroy, but under a new
/// generation, so an old handle never reaches the newcomer. The default handle names nothing.
struct Entity {
    /// A world has at most this many entity indices. Indices from here up belong to the placeholders that `Commands`
    /// give out.
    static constexpr std::uint32_t max_count = 1U << 31;

    std::uint32_t index = 0;
    std::uint32_t generation = 0;

    /// Whether this is not the default handle. Ask `World::alive` whether the entity still exists.
    explicit constexpr operator bool() const { return generation != 0; }
    /// Whether this handle stands for an entity that a `Commands` has yet to make.
    constexpr bool is_placeholder() const { return index >= max_count; }
    friend constexpr auto operator<=>(Entity, Entity) = default;
};

/// Marks an entity as a template for `World::instantiate`. Queries skip the entity unless they name this tag.
struct Prefab {};
SHOAL_DETAIL_DESCRIBE(Prefab);

/// Takes an entity out of play and keeps its values. Queries skip it unless they name this tag.
struct Disabled {};
SHOAL_DETAIL_DESCRIBE(Disabled);

/// Marks the remains of a destroyed entity: its cleanup components, until the last of them is removed. Queries skip
/// them unless they name this tag. Only the world adds and removes it.
struct Destroyed {};
SHOAL_DETAIL_DESCRIBE(Destroyed);

namespace detail {

/// Marks an entity that waits in a pool. Such an entity is not alive, and no query sees it.
struct Parked {};
SHOAL_DETAIL_DESCRIBE(Parked);

inline const Schema& shoal_schema(SchemaTag<Entity> /*tag*/) {
    static constexpr Schema schema{.kind = Schema::Kind::entity, .size = sizeof(Entity)};
    return schema;
}

}  // namespace detail
}  // namespace shoal
