#pragma once

#include <shoal/ecs/buffer.hpp>
#include <shoal/ecs/entity.hpp>

// An entity's *group* is itself, its Linked members, its children, and all of their groups. Instantiating, disabling
// and destroying act on the whole group.
namespace shoal {

/// Entities that belong with this one. Those that have died are passed over.
struct Linked {
    Buffer<Entity, 4> members;
};
SHOAL_DETAIL_DESCRIBE(Linked, members);

/// On each entity that has a parent. It is read-only: `World::set_parent` keeps it.
struct Parent {
    Entity entity;
    /// The neighbours among that parent's children, or default handles at the ends.
    Entity previous_sibling;
    Entity next_sibling;
};
SHOAL_DETAIL_DESCRIBE(Parent, entity, previous_sibling, next_sibling);

/// On each entity that has children, which are listed in the order of their joining. It is read-only.
struct Children {
    Entity first;
    Entity last;
    std::uint32_t count = 0;
};
SHOAL_DETAIL_DESCRIBE(Children, first, last, count);

}  // namespace shoal
