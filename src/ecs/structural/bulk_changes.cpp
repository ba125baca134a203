// Structural changes to all entities of a query. They go chunk by chunk where only rows are concerned, and otherwise
// entity by entity.

#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {
namespace {

/// Calls `whole` for each archetype of the query if `suits` holds for all of them, and otherwise `single` for each
/// entity. Returns the number of entities.
template <class Suits, class Whole, class Single>
std::size_t change_all(const Storage& storage, const QueryView& query, const Suits& suits, const Whole& whole,
                       const Single& single) {
    SHOAL_REQUIRE(&query.state->storage() == &storage, caller_name(),
                  " cannot change a world through a query of another");
    bool by_archetype = query.takes_whole_archetypes();
    query.each_archetype(
        [&](const Archetype& archetype) { by_archetype = by_archetype && !archetype.dead && suits(archetype); });
    if (by_archetype) {
        const std::size_t count = query.row_count();
        query.each_archetype(whole);
        return count;
    }
    const std::vector<Entity> entities = query.entities();
    for (const Entity entity : entities) single(entity);
    return entities.size();
}

}  // namespace

std::size_t StructuralChanges::destroy(const QueryView& query) {
    storage_.require_unfrozen("destroy a query's entities");
    return change_all(
        storage_, query, [](const Archetype& archetype) { return archetype.simple(); },
        [&](Archetype& archetype) { storage_.erase_all(archetype); }, [&](Entity entity) { destroy(entity); });
}

std::size_t StructuralChanges::add(const QueryView& query, const TypeInfo& type, const void* value) {
    storage_.require_unfrozen("add ", &type);
    storage_.collect_garbage_if_due();
    const bool shared = type.kind == ComponentKind::shared;
    const bool suits =
        !hooks_->has_hook_for(type) && type.kind != ComponentKind::sparse && (shared || !type.operations.copy);
    const auto fill = [&](const RowRange& range) {
        if (shared || type.size == 0) return;
        const Column& column = range.chunk.archetype->column(type);
        fill_trivial(range.chunk.value(column, range.first), value, type.size, column.stride > 0 ? range.count : 1);
        storage_.touch(range.chunk, column.layout);
    };
    const auto add_to_all = [&](Archetype& archetype) {
        const ArchetypeEdge* edge = edge_to_add(archetype, type, value);
        edge ? storage_.move_all(*edge, archetype, fill) : storage_.each_chunk(archetype, fill);
    };
    const auto add_to_one = [&](Entity entity) {
        if (storage_.alive(entity)) add(entity, type, ValueCopy(type, value).get());
    };
    return change_all(storage_, query, [&](const Archetype&) { return suits; }, add_to_all, add_to_one);
}

std::size_t StructuralChanges::remove(const QueryView& query, const TypeInfo& type) {
    storage_.require_unfrozen("remove ", &type);
    const bool suits = !hooks_->has_hook_for(type) && type.kind != ComponentKind::sparse;
    const auto remove_from_all = [&](Archetype& archetype) {
        if (!archetype.has(type)) return;
        storage_.move_all(storage_.archetypes().without(archetype, type), archetype, [](const RowRange&) {});
    };
    return change_all(
        storage_, query, [&](const Archetype&) { return suits; }, remove_from_all,
        [&](Entity entity) { remove(entity, type); });
}

}  // namespace shoal::detail
