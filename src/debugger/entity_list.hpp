#pragma once

#include <shoal/ecs/untyped.hpp>

namespace shoal::detail {

/// The entities that pass a filter, in storage order, for as long as the world does not change. Making one takes time
/// for each archetype and each name, and for each entity only if the filter names a sparse component or a relation.
class EntityList {
public:
    /// Filters a world's entities. Each word of `components` is a substring of the name of a component that an entity
    /// must have, or with a leading '-', must lack. `name` is a substring of an entity's name, or its index, or its
    /// index and generation.
    EntityList(const World& world, std::string_view components, std::string_view name);

    std::size_t size() const { return size_; }
    Entity operator[](std::size_t index) const;

private:
    /// The rows of the list from `first` on are the entities of this archetype.
    struct ArchetypeRange {
        std::size_t first;
        untyped::ArchetypeView archetype;
    };

    std::vector<ArchetypeRange> ranges_;
    /// The whole list, if it is filtered entity by entity. `ranges_` is then empty.
    std::vector<Entity> listed_;
    std::size_t size_ = 0;
};

/// The short names of an archetype's components, in alphabetical order.
std::string components_of(const untyped::ArchetypeView& archetype);
/// Likewise for an entity, with its sparse components and relations.
std::string components_of(const World& world, Entity entity);

}  // namespace shoal::detail
