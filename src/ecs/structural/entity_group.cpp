#include "ecs/structural/entity_group.hpp"

#include <shoal/ecs/groups.hpp>

#include "ecs/relations/pair_index.hpp"

namespace shoal::detail {

void EntityGroup::extend(const Storage& storage, Entity root, Cascade cascade) {
    if (contains(root)) return;
    add(root);
    if (const Archetype& archetype = storage.archetype_of(root); !archetype.has_links && !archetype.has_pairs) return;

    const bool alive = storage.alive(root);
    const auto consider = [&](Entity entity) {
        const bool belongs = alive ? storage.alive(entity) : storage.archetype_of(entity).has(type_info<Parked>);
        if (belongs && !contains(entity)) add(entity);
    };
    const auto is_prefab = [&](Entity entity) { return storage.archetype_of(entity).has(type_info<Prefab>); };
    for (std::size_t done = members_.size() - 1; done < members_.size();) {
        const Entity member = members_[done++];
        if (const auto* linked = storage.find<const Linked>(member)) {
            for (const Entity other : linked->members) consider(other);
        }
        if (const auto* children = storage.find<const Children>(member)) {
            for (Entity child = children->first; child; child = storage.find<const Parent>(child)->next_sibling) {
                consider(child);
            }
        }
        if (!storage.archetype_of(member).has_pairs) continue;
        each_pair_list(storage, member, [&](const SparseColumn& side, const PairList& list) {
            const RelationRules& rules = side.component().rules;
            if (!(side.is_inverse() ? rules.source_dies_with_target : rules.target_dies_with_source)) return;
            for (const Entity other : std::span(list.slots().others, list.slots().count)) {
                if (cascade == Cascade::across_prefabs || is_prefab(other) == is_prefab(member)) consider(other);
            }
        });
    }
}

void EntityGroup::add(Entity entity) {
    if (entity.index >= positions_.size()) positions_.resize(entity.index + 1);
    positions_[entity.index] = static_cast<std::uint32_t>(members_.size());
    members_.push_back(entity);
}

}  // namespace shoal::detail
