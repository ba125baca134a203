// The basic structural changes: spawning and destroying entities, and adding and removing one component.

#include <shoal/ecs/detail/structural_changes.hpp>

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/float_mode.hpp>

#include <ranges>

#include "ecs/commands/placeholder.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/shared_values.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {

StructuralChanges::StructuralChanges(World& world, Storage& storage)
    : storage_(storage), hooks_(std::make_unique<Hooks>(world, storage)), group_(std::make_unique<EntityGroup>()) {}

StructuralChanges::~StructuralChanges() = default;

StructuralChanges::Spawned StructuralChanges::begin_spawn(TypeList types) {
    storage_.require_unfrozen("spawn an entity");
    const ArchetypeGraph::SpawnLayout& layout = storage_.archetypes().spawn_layout(types);
    Archetype& archetype = *layout.archetype;
    return {storage_.append(archetype), archetype.last_rows - 1, archetype.has_hooks, layout.columns.data()};
}

StructuralChanges::Spawned StructuralChanges::begin_spawn(TypeList types, FunctionRef<const void*(std::size_t)> value) {
    storage_.require_unfrozen("spawn an entity");
    storage_.collect_garbage_if_due();
    Archetype* archetype = storage_.archetypes().spawn_layout(types).archetype;
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (types[i]->kind == ComponentKind::shared) archetype = edge_to_add(*archetype, *types[i], value(i))->target;
    }
    spawn_columns_.clear();
    for (const TypeInfo* type : types) spawn_columns_.push_back(archetype->column_or_null(*type));
    return {storage_.append(*archetype), archetype->last_rows - 1, archetype->has_hooks, spawn_columns_.data()};
}

void StructuralChanges::call_add_hooks(Entity entity) {
    hooks_->call(HookEvent::added, entity, Hooks::Scope::every_component);
    hooks_->flush_commands();
}

void StructuralChanges::call_add_hooks(const RowRange& range) {
    if (!range.chunk.archetype->has_hooks) return;
    for (const Entity entity : range.entities()) hooks_->call(HookEvent::added, entity, Hooks::Scope::every_component);
}

void StructuralChanges::spawn_many(TypeList types, std::size_t count, FunctionRef<void(const RowRange&)> construct,
                                   FunctionRef<void(const RowRange&)> prepare) {
    storage_.require_unfrozen("spawn entities");
    if (count == 0) return;
    const DefaultFloatMode float_mode;
    const auto construct_with_sparse = [&](const RowRange& range) {
        const auto each_sparse = [&](const auto& visit) {
            for (const TypeInfo* type : types) {
                if (type->kind != ComponentKind::sparse) continue;
                SparseColumn& column = storage_.ensure_sparse_column(*type);
                visit(column, storage_.open_sparse(column, range.chunk.id()));
            }
        };
        each_sparse([](SparseColumn& /*column*/, SparseChunk& /*part*/) {});
        const ScopeGuard also_if_it_throws(
            [&] { each_sparse([](SparseColumn& column, SparseChunk& part) { column.close_if_empty(part); }); });
        construct(range);
        each_sparse([&](SparseColumn& /*column*/, SparseChunk& part) {
            for (std::uint32_t i = 0; i < range.count; ++i) flip_row(part.present, range.first + i);
        });
    };
    hooks_->defer_commands([&] {
        const Storage::Freeze freeze(storage_);
        storage_.append(*storage_.archetypes().spawn_layout(types).archetype, count, construct_with_sparse,
                        [&](const RowRange& range) {
                            std::span<const Entity> unready = range.entities();
                            const ScopeGuard undo([&] {
                                for (const Entity entity : std::views::reverse(unready))
                                    storage_.erase(entity, storage_.locate(entity));
                            });
                            prepare(range);
                            unready = {};
                            call_add_hooks(range);
                        });
    });
}

bool StructuralChanges::destroy(Entity entity) {
    storage_.require_unfrozen("destroy an entity");
    const EntityLocation location = storage_.locate(entity);
    const Archetype& archetype = storage_.archetype_at(location);
    if (!location && entity.is_placeholder()) storage_.require_alive(entity, "destroy an entity");
    if (!location || archetype.dead) return false;
    if (archetype.simple()) {
        storage_.erase(entity, location);
    } else {
        destroy_group(entity);
        hooks_->flush_commands();
    }
    return true;
}

void StructuralChanges::destroy_group(Entity entity) {
    group_->collect(storage_, entity, EntityGroup::Cascade::across_prefabs);
    prepare_group_removal();
    for (const Entity member : group_->members()) {
        const EntityLocation location = storage_.locate(member);
        Archetype& archetype = storage_.archetype_at(location);
        if (archetype.cleanup_count > 0) {
            storage_.move(storage_.archetypes().to_remains(archetype), member, location);
        } else {
            storage_.erase(member, location);
        }
    }
    for (const Entity member : group_->members()) hooks_->call(HookEvent::added, member, type_info<Destroyed>);
}

void StructuralChanges::add(Entity entity, const TypeInfo& type, void* value) {
    storage_.require_unfrozen("add ", &type);
    const EntityLocation location = storage_.require_alive(entity, "add", &type);
    if (const ArchetypeEdge* known = storage_.archetype_at(location).with.find(type);
        known && !known->target->has_hooks) {
        const Column& added = *known->added;
        return move_value(type, added.in_tail(storage_.move(*known, entity, location).row()), value);
    }
    add_with_hooks(entity, type, value);
    hooks_->flush_commands();
    storage_.collect_garbage_if_due();
}

bool StructuralChanges::remove(Entity entity, const TypeInfo& type) {
    storage_.require_unfrozen("remove ", &type);
    const EntityLocation location = storage_.locate(entity);
    const Archetype& archetype = storage_.archetype_at(location);
    if (const ArchetypeEdge* known = archetype.without.find(type); known && !archetype.has_hooks && !archetype.dead) {
        storage_.move(*known, entity, location);
        return true;
    }
    const bool removed = remove_with_hooks(entity, type);
    hooks_->flush_commands();
    return removed;
}

void StructuralChanges::add_with_hooks(Entity entity, const TypeInfo& type, void* value) {
    hooks_->call(HookEvent::removing, entity, type);
    add_without_hooks(entity, type, value);
    hooks_->call(HookEvent::added, entity, type);
}

bool StructuralChanges::remove_with_hooks(Entity entity, const TypeInfo& type) {
    const Archetype& archetype = storage_.archetype_of(entity);
    if (!storage_.has(storage_.locate(entity), type) || (archetype.dead && !archetype.has(type_info<Destroyed>)))
        return false;
    if (archetype.dead && archetype.column_count == 2) {  // The last cleanup component, and Destroyed.
        hooks_->call(HookEvent::removing, entity, Hooks::Scope::every_component);
        storage_.erase(entity, storage_.locate(entity));
    } else {
        hooks_->call(HookEvent::removing, entity, type);
        remove_without_hooks(entity, type);
    }
    return true;
}

const ArchetypeEdge* StructuralChanges::edge_to_add(Archetype& from, const TypeInfo& type, const void* value) {
    if (type.kind != ComponentKind::shared) return from.has(type) ? nullptr : &storage_.archetypes().with(from, type);
    const ArchetypeEdge& edge =
        storage_.archetypes().with_shared(from, {&type, storage_.shared_values().intern(type, value)});
    return edge.target == &from ? nullptr : &edge;
}

void StructuralChanges::add_without_hooks(Entity entity, const TypeInfo& type, void* value) {
    EntityLocation location = storage_.locate(entity);
    const bool is_sparse = type.kind == ComponentKind::sparse;
    if (is_sparse && !storage_.has(location, type)) {
        return storage_.emplace_sparse(storage_.ensure_sparse_column(type), location, type.size,
                                       [&](void* memory) { move_value(type, memory, value); });
    }
    const ArchetypeEdge* edge = is_sparse ? nullptr : edge_to_add(storage_.archetype_at(location), type, value);
    if (edge) location = storage_.move(*edge, entity, location);
    if (type.size == 0 || type.kind == ComponentKind::shared) return;
    void* const memory = storage_.find(location, type, !edge);
    if (!edge) destroy_value(type, memory);
    move_value(type, memory, value);
}

void StructuralChanges::remove_without_hooks(Entity entity, const TypeInfo& type) {
    const EntityLocation location = storage_.locate(entity);
    if (type.kind == ComponentKind::sparse) {
        destroy_value(type, storage_.find(location, type));
        return storage_.vacate_sparse(*storage_.sparse_column(type), location);
    }
    storage_.move(storage_.archetypes().without(storage_.archetype_at(location), type), entity, location);
}

void StructuralChanges::defer_hook_commands(FunctionRef<void()> changes) { hooks_->defer_commands(changes); }

void StructuralChanges::without_hooks(FunctionRef<void()> changes) { hooks_->mute(changes); }

void StructuralChanges::with_other_hooks(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                                         FunctionRef<void()> changes) {
    hooks_->replace(types, removing, changes);
}

std::span<const Entity> StructuralChanges::group_of(Entity entity) {
    // A hook that called this would overwrite the group of the change that is under way.
    storage_.require_unfrozen("list a group");
    storage_.require_alive(entity, "list a group");
    group_->collect(storage_, entity);
    return group_->members();
}

HookId StructuralChanges::add_hook(const TypeInfo& type, HookEvent event, Hook hook) {
    storage_.require_unfrozen("add a hook to ", &type);
    return hooks_->add(type, event, std::move(hook));
}

bool StructuralChanges::remove_hook(HookId id) {
    storage_.require_unfrozen("remove a hook");
    return hooks_->remove(id);
}

}  // namespace shoal::detail
