#pragma once

#include <shoal/ecs/buffer.hpp>
#include <shoal/ecs/entity.hpp>

// An entity's *group* is itself, its Linked members, its children, those that a relation makes die with it, and all
// of their groups. Instantiating, disabling and destroying act on the whole group.
namespace shoal {

/// Lists the entities that belong to this one's group (a linked entity group). Members that have died are skipped.
struct Linked {
    Buffer<Entity, 4> members;
};
SHOAL_DETAIL_DESCRIBE(Linked, members);

/// The component of each entity that has a parent. It is read-only: `World::set_parent` maintains it.
struct Parent {
    Entity entity;
    /// The entity's neighbours in its parent's list of children, or default handles at the ends of the list.
    Entity previous_sibling;
    Entity next_sibling;
};
SHOAL_DETAIL_DESCRIBE(Parent, entity, previous_sibling, next_sibling);

/// The component of each entity that has children, which are listed in the order in which they joined. It is read-only.
struct Children {
    Entity first;
    Entity last;
    std::uint32_t count = 0;
};
SHOAL_DETAIL_DESCRIBE(Children, first, last, count);

}  // namespace shoal
