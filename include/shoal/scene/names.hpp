#pragma once

#include <shoal/core/reflect.hpp>
#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// The singleton that maps entities to names. A scene adds the entities that it names, a child as "ship/turret" and a
/// prefab as "prefab:ship". Names are not components, so they cost instances nothing and split no archetypes.
struct Names {
    /// One entity and its name.
    struct Entry {
        Entity entity;
        /// The name in lower case, with '_' for '-' and ' '.
        std::string name;
    };

    /// The named entities, sorted by handle. An entity that has been destroyed stays listed.
    std::vector<Entry> entries;

    /// Names an entity, replacing any name that it had.
    void set(Entity entity, std::string_view name);

    /// Finds an entity by its name, in any letter case. If several have the name, it gives the first in `entries`. The
    /// error suggests the nearest name.
    Result<Entity> find(std::string_view name) const;

    /// An entity's name, or an empty text if it has none.
    std::string_view of(Entity entity) const;
};
SHOAL_DETAIL_DESCRIBE(Names::Entry, entity, name);
SHOAL_REFLECT(Names, entries);

}  // namespace shoal
