// Spawning and destroying, and adding and removing one component.

#include <shoal/ecs/detail/editor.hpp>

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/core/float_mode.hpp>

#include <ranges>

#include "ecs/archetypes.hpp"
#include "ecs/group.hpp"
#include "ecs/hooks.hpp"
#include "ecs/placeholder.hpp"
#include "ecs/shared_values.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {

Editor::Editor(World& world, Storage& storage)
    : storage_(storage), hooks_(std::make_unique<Hooks>(world, storage)), group_(std::make_unique<Group>()) {}

Editor::~Editor() = default;

Editor::Spawned Editor::begin_spawn(TypeList types) {
    storage_.require_unfrozen("spawn an entity");
    const Archetypes::Recipe& recipe = storage_.archetypes().of_constant(types);
    Archetype& archetype = *recipe.archetype;
    return {storage_.append(archetype), archetype.last_rows - 1, archetype.watched, recipe.columns.data()};
}

Editor::Spawned Editor::begin_spawn(TypeList types, FunctionRef<const void*(std::size_t)> value) {
    storage_.require_unfrozen("spawn an entity");
    storage_.collect_garbage_if_due();
    Archetype* archetype = storage_.archetypes().of_constant(types).archetype;
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (types[i]->kind == ComponentKind::shared) archetype = route_to_hold(*archetype, *types[i], value(i))->target;
    }
    spawn_columns_.clear();
    for (const TypeInfo* type : types) spawn_columns_.push_back(&archetype->column(*type));
    return {storage_.append(*archetype), archetype->last_rows - 1, archetype->watched, spawn_columns_.data()};
}

void Editor::announce(Entity entity) {
    hooks_->call(Moment::added, entity, Hooks::Scope::every_component);
    hooks_->settle();
}

void Editor::announce(const Run& run) {
    if (!run.chunk.archetype->watched) return;
    for (const Entity entity : run.entities()) hooks_->call(Moment::added, entity, Hooks::Scope::every_component);
}

void Editor::spawn_many(TypeList types, std::size_t count, FunctionRef<void(const Run&)> construct,
                        FunctionRef<void(const Run&)> prepare) {
    storage_.require_unfrozen("spawn entities");
    if (count == 0) return;
    const DefaultFloatMode float_mode;
    hooks_->hold([&] {
        const Storage::Freeze freeze(storage_);
        storage_.append(*storage_.archetypes().of_constant(types).archetype, count, construct, [&](const Run& run) {
            std::span<const Entity> unready = run.entities();
            const OnExit undo([&] {
                for (const Entity entity : std::views::reverse(unready))
                    storage_.erase(entity, storage_.place_of(entity));
            });
            prepare(run);
            unready = {};
            announce(run);
        });
    });
}

bool Editor::destroy(Entity entity) {
    storage_.require_unfrozen("destroy an entity");
    const Place place = storage_.place_of(entity);
    const Archetype& archetype = storage_.archetype_at(place);
    if (!place && entity.is_placeholder()) storage_.require_alive(entity, "destroy an entity");
    if (!place || archetype.dead) return false;
    if (archetype.simple()) {
        storage_.erase(entity, place);
    } else {
        destroy_group(entity);
        hooks_->settle();
    }
    return true;
}

void Editor::destroy_group(Entity entity) {
    group_->collect(storage_, entity);
    take_leave();
    for (const Entity member : group_->members()) {
        const Place place = storage_.place_of(member);
        Archetype& archetype = storage_.archetype_at(place);
        if (archetype.has_cleanup) {
            storage_.move(storage_.archetypes().to_remains(archetype), member, place);
        } else {
            storage_.erase(member, place);
        }
    }
    for (const Entity member : group_->members()) hooks_->call(Moment::added, member, type_info<Destroyed>);
}

void Editor::add(Entity entity, const TypeInfo& type, void* value) {
    storage_.require_unfrozen("add ", &type);
    const Place place = storage_.require_alive(entity, "add", &type);
    if (const Route* known = storage_.archetype_at(place).with.find(type); known && !known->target->watched) {
        const Column& gained = *known->gained;
        return move_value(type, gained.in_tail(storage_.move(*known, entity, place).row()), value);
    }
    put(entity, type, value);
    hooks_->settle();
    storage_.collect_garbage_if_due();
}

bool Editor::remove(Entity entity, const TypeInfo& type) {
    storage_.require_unfrozen("remove ", &type);
    const Place place = storage_.place_of(entity);
    const Archetype& archetype = storage_.archetype_at(place);
    if (const Route* known = archetype.without.find(type); known && !archetype.watched && !archetype.dead) {
        storage_.move(*known, entity, place);
        return true;
    }
    const bool removed = take_away(entity, type);
    hooks_->settle();
    return removed;
}

void Editor::put(Entity entity, const TypeInfo& type, void* value) {
    hooks_->call(Moment::removing, entity, type);
    store(entity, type, value);
    hooks_->call(Moment::added, entity, type);
}

bool Editor::take_away(Entity entity, const TypeInfo& type) {
    const Archetype& archetype = storage_.archetype_of(entity);
    if (!archetype.has(type) || (archetype.dead && !archetype.has(type_info<Destroyed>))) return false;
    if (archetype.dead && archetype.column_count == 2) {  // The last cleanup component, and Destroyed.
        hooks_->call(Moment::removing, entity, Hooks::Scope::every_component);
        storage_.erase(entity, storage_.place_of(entity));
    } else {
        hooks_->call(Moment::removing, entity, type);
        drop(entity, type);
    }
    return true;
}

const Route* Editor::route_to_hold(Archetype& from, const TypeInfo& type, const void* value) {
    if (type.kind != ComponentKind::shared) return from.has(type) ? nullptr : &storage_.archetypes().with(from, type);
    const Route& route = storage_.archetypes().with_shared(from, {&type, storage_.shared_values().intern(type, value)});
    return route.target == &from ? nullptr : &route;
}

void Editor::store(Entity entity, const TypeInfo& type, void* value) {
    Place place = storage_.place_of(entity);
    const Route* route = route_to_hold(storage_.archetype_at(place), type, value);
    if (route) place = storage_.move(*route, entity, place);
    if (type.size == 0 || type.kind == ComponentKind::shared) return;
    void* const memory = storage_.find(place, type, !route);
    if (!route) destroy_value(type, memory);
    move_value(type, memory, value);
}

void Editor::drop(Entity entity, const TypeInfo& type) {
    const Place place = storage_.place_of(entity);
    storage_.move(storage_.archetypes().without(storage_.archetype_at(place), type), entity, place);
}

void Editor::as_one_change(FunctionRef<void()> changes) { hooks_->hold(changes); }

void Editor::without_hooks(FunctionRef<void()> changes) { hooks_->mute(changes); }

void Editor::with_other_hooks(TypeList types, FunctionRef<void(Entity, const TypeInfo&, void*)> removing,
                              FunctionRef<void()> changes) {
    hooks_->replace(types, removing, changes);
}

std::span<const Entity> Editor::group_of(Entity entity) {
    group_->collect(storage_, entity);
    return group_->members();
}

HookId Editor::add_hook(const TypeInfo& type, Moment moment, Hook hook) {
    storage_.require_unfrozen("add a hook to ", &type);
    return hooks_->add(type, moment, std::move(hook));
}

bool Editor::remove_hook(HookId id) {
    storage_.require_unfrozen("remove a hook");
    return hooks_->remove(id);
}

}  // namespace shoal::detail
