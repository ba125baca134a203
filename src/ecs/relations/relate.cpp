// The structural changes of relations: relating and unrelating by the rules, and what befalls the pairs of a group that
// is destroyed or copied.

#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/relations/pair_index.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/entity_references.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {

void StructuralChanges::relate(Entity source, const TypeInfo& relation, void* value, Entity target) {
    storage_.require_unfrozen("relate by ", &relation);
    storage_.require_alive(source, "relate a source by", &relation);
    storage_.require_alive(target, "relate to a target by", &relation);
    SparseColumn& column = storage_.ensure_sparse_column(relation);
    if (void* const present = find_pair(storage_, source, relation, target, relation.size > 0)) {
        hooks_->call(HookEvent::removing, column, source, target);
        destroy_value(relation, present);
        move_value(relation, present, value);
    } else {
        const auto first_in = [&](const SparseColumn* side, Entity owner) {
            const PairList* const list = pairs_in(side, storage_.locate(owner));
            return list ? list->slots().others[0] : Entity{};
        };
        if (relation.rules.one_target) unrelate_with_hooks(column, source, first_in(&column, source));
        if (relation.rules.one_source) unrelate_with_hooks(column, first_in(column.opposite, target), target);
        link_pair(storage_, column, source, target, value);
    }
    hooks_->call(HookEvent::added, column, source, target);
    hooks_->flush_commands();
}

bool StructuralChanges::unrelate(Entity source, const TypeInfo& relation, Entity target) {
    storage_.require_unfrozen("unrelate by ", &relation);
    SparseColumn* const column = storage_.sparse_column(relation);
    const bool ended = column && unrelate_with_hooks(*column, source, target);
    hooks_->flush_commands();
    return ended;
}

bool StructuralChanges::unrelate_with_hooks(SparseColumn& column, Entity source, Entity target) {
    hooks_->call(HookEvent::removing, column, source, target);
    return unlink_pair(storage_, column, source, target);
}

void StructuralChanges::call_unrelate_hooks(Entity member) {
    if (const Archetype& archetype = storage_.archetype_of(member); !archetype.has_pairs || !archetype.has_hooks)
        return;
    each_pair_list(storage_, member, [&](const SparseColumn& side, const PairList& list) {
        if (!side.has_hooks) return;
        for (const Entity other : std::span(list.slots().others, list.slots().count)) {
            // A pair within the group is heard of once, when its source has its turn.
            if (!other ||
                (group_->contains(other) && (side.is_inverse() || is_mirrored(side.component(), member, other))))
                continue;
            side.is_inverse() ? hooks_->call(HookEvent::removing, *side.opposite, other, member)
                              : hooks_->call(HookEvent::removing, side, member, other);
        }
    });
}

std::vector<PairCopy> StructuralChanges::copy_pairs(const Storage& from, const EntityGroup& group,
                                                    bool with_outsiders) {
    std::vector<PairCopy> pairs;
    for (const Entity member : group.members()) {
        if (!from.archetype_of(member).has_pairs) continue;
        each_pair_list(from, member, [&](const SparseColumn& side, const PairList& /*list*/) {
            if (side.is_inverse()) return;
            each_pair(from, side, member, [&](const PairRecord& pair) {
                // A copy must not take an exclusive target from the original.
                const bool is_wanted = group.contains(pair.target) ? !is_mirrored(*pair.relation, member, pair.target)
                                                                   : with_outsiders && !pair.relation->rules.one_source;
                if (is_wanted) pairs.push_back({member, pair.target, pair.serial, {*pair.relation, pair.value, 1}});
            });
        });
    }
    return pairs;
}

void StructuralChanges::link_copies(std::span<PairCopy> pairs, FunctionRef<Entity(Entity)> counterpart) {
    // Relating in the order of the originals gives every list of the copies the order of the original's.
    std::vector<PairCopy*> by_serial;
    for (PairCopy& pair : pairs) by_serial.push_back(&pair);
    std::ranges::sort(by_serial, {}, &PairCopy::serial);
    for (PairCopy* pair : by_serial) {
        const TypeInfo& relation = pair->value.type();
        pair->source = counterpart(pair->source);
        pair->target = counterpart(pair->target);
        if (may_refer(relation)) remap(relation, pair->value.at(0), counterpart);
        link_pair(storage_, storage_.ensure_sparse_column(relation), pair->source, pair->target, pair->value.at(0));
    }
}

void StructuralChanges::call_relate_hooks(std::span<const PairCopy> pairs) {
    for (const PairCopy& pair : pairs)
        hooks_->call(HookEvent::added, *storage_.sparse_column(pair.value.type()), pair.source, pair.target);
}

}  // namespace shoal::detail
