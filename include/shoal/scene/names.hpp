#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/entity.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace shoal {

/// Singleton: what entities are called. A scene enters those that it names, a child as "ship/turret" and a prefab as
/// "prefab:ship". Names are no components, so they cost instances nothing and split no archetypes.
struct Names {
    struct Entry {
        Entity entity;
        /// In lower case, with '_' for '-' and ' '.
        std::string name;
    };

    /// In the order of their entities. One that has died stays listed.
    std::vector<Entry> entries;

    void set(Entity entity, std::string_view name);

    /// In any letter case. Of several with one name, the first. The error names the nearest.
    Result<Entity> find(std::string_view name) const;

    /// Empty if it has no name.
    std::string_view of(Entity entity) const;
};
SHOAL_DETAIL_DESCRIBE(Names::Entry, entity, name);
SHOAL_REFLECT(Names, entries);

}  // namespace shoal
