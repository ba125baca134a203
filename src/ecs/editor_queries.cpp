// Changes to a whole query. Where only rows are concerned they go chunk by chunk, and otherwise entity by entity.

#include <shoal/ecs/detail/editor.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/hooks.hpp"
#include "ecs/running_systems.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {
namespace {

/// Gives each archetype to `whole` if all of them `suit` it, and otherwise each entity to `single`.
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

std::size_t Editor::destroy(const QueryView& query) {
    storage_.require_unfrozen("destroy a query's entities");
    return change_all(
        storage_, query, [](const Archetype& archetype) { return archetype.simple(); },
        [&](Archetype& archetype) { storage_.erase_all(archetype); }, [&](Entity entity) { destroy(entity); });
}

std::size_t Editor::add(const QueryView& query, const TypeInfo& type, const void* value) {
    storage_.require_unfrozen("add ", &type);
    storage_.collect_garbage_if_due();
    const bool shared = type.kind == ComponentKind::shared;
    const bool suits = !hooks_->watches(type) && (shared || !type.operations.copy);
    const auto fill = [&](const Run& run) {
        if (shared || type.size == 0) return;
        const Column& column = run.chunk.archetype->column(type);
        fill_plain(run.chunk.value(column, run.first), value, type.size, column.stride > 0 ? run.count : 1);
        storage_.touch(run.chunk, column.site);
    };
    const auto add_to_all = [&](Archetype& archetype) {
        const Route* route = route_to_hold(archetype, type, value);
        route ? storage_.move_all(*route, archetype, fill) : storage_.each_run(archetype, fill);
    };
    const auto add_to_one = [&](Entity entity) {
        if (storage_.alive(entity)) add(entity, type, ValueCopy(type, value).get());
    };
    return change_all(storage_, query, [&](const Archetype&) { return suits; }, add_to_all, add_to_one);
}

std::size_t Editor::remove(const QueryView& query, const TypeInfo& type) {
    storage_.require_unfrozen("remove ", &type);
    const bool suits = !hooks_->watches(type);
    const auto remove_from_all = [&](Archetype& archetype) {
        if (!archetype.has(type)) return;
        storage_.move_all(storage_.archetypes().without(archetype, type), archetype, [](const Run&) {});
    };
    return change_all(
        storage_, query, [&](const Archetype&) { return suits; }, remove_from_all,
        [&](Entity entity) { remove(entity, type); });
}

}  // namespace shoal::detail
