// Instantiating prefabs and copying entities between worlds, with their groups and with entity references remapped.

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/entity_references.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {
namespace {

/// Copy-constructs one source row into each row of `range`. If a copy throws, all that were made are destroyed.
void copy_row_into(const RowRange& range, const ChunkHeader& from, std::uint32_t from_row) {
    const std::span<const Column> columns = range.chunk.archetype->arrays;
    std::size_t whole_columns = 0;
    std::size_t made = 0;
    const ScopeGuard undo([&] {
        if (whole_columns == columns.size()) return;
        for (std::size_t i = 0; i <= whole_columns; ++i) {
            destroy_values(columns[i], range.chunk.value(columns[i], range.first),
                           i < whole_columns ? range.count : made);
        }
    });
    for (const Column& column : columns) {
        const std::byte* source =
            from.array(from.archetype->layouts.find(*column.type)->values) + std::size_t{from_row} * column.stride;
        std::byte* array = range.chunk.value(column, range.first);
        if (column.trivial) {
            fill_trivial(array, source, column.stride, range.count);
        } else {
            for (made = 0; made < range.count; ++made)
                column.type->operations.copy(array + made * column.stride, source);
        }
        ++whole_columns;
    }

    for (const Column& column : range.chunk.archetype->enableable_columns) {
        if (Bit(from.bits(*from.archetype->layouts.find(*column.type)), from_row).get()) continue;
        for (std::uint32_t i = 0; i < range.count; ++i)
            Bit(range.chunk.bits(column.layout), range.first + i).set(false);
    }
}

}  // namespace

void StructuralChanges::instantiate(Entity prefab, std::size_t count, Entity* out) {
    storage_.require_unfrozen("instantiate an entity");
    const EntityLocation location = storage_.require_alive(prefab, "instantiate");
    Archetype& from = storage_.archetype_at(location);
    if (count == 1 && from.trivial && !from.has_hooks && !(from.holds_entities && copies_need_remapping(prefab))) {
        const Entity instance = storage_.append_copy(storage_.archetypes().to_instances(from), location);
        if (out) *out = instance;
        return;
    }
    if (count == 0) return;
    hooks_->defer_commands([&] {
        if (copies_need_remapping(prefab)) return instantiate_group(prefab, count, out);
        require_copyable(prefab);
        copy_rows(prefab, count, [&](const RowRange& range) {
            if (out) out = std::ranges::copy(range.entities(), out).out;
            call_add_hooks(range);
        });
    });
    storage_.collect_garbage_if_due();
}

Archetype& StructuralChanges::instance_archetype(Entity entity) const {
    return *storage_.archetypes().to_instances(storage_.archetype_of(entity)).target;
}

bool StructuralChanges::copies_need_remapping(Entity entity) const {
    const EntityLocation location = storage_.locate(entity);
    const Archetype& archetype = storage_.archetype_at(location);
    if (!archetype.holds_entities || archetype.has_relations) return archetype.has_relations;
    return std::ranges::any_of(instance_archetype(entity).columns, [&](const Column& column) {
        return column.holds_entities &&
               refers_to(*column.type, storage_.find(location, *column.type),
                         [&](const EntityReference& reference) { return reference.entity == entity; });
    });
}

void StructuralChanges::require_copyable(Entity entity) const {
    for (const Column& column : instance_archetype(entity).arrays) {
        SHOAL_REQUIRE(column.trivial || column.type->operations.copyable, caller_name(), " cannot instantiate entity ",
                      entity.index, ":", entity.generation, ": its component ", column.type->name, " cannot be copied");
    }
}

void StructuralChanges::copy_rows(Entity source, std::size_t count, FunctionRef<void(const RowRange&)> done) {
    const EntityLocation location = storage_.locate(source);
    storage_.append(
        instance_archetype(source), count,
        [&](const RowRange& range) { copy_row_into(range, storage_.chunk(location.chunk()), location.row()); }, done);
}

void StructuralChanges::instantiate_group(Entity prefab, std::size_t count, Entity* out) {
    group_->collect(storage_, prefab);
    const std::span<const Entity> members = group_->members();
    for (const Entity member : members) require_copyable(member);
    check_remappable(storage_, *group_, false);
    SHOAL_REQUIRE(count <= Entity::max_count / members.size(), "cannot make ", count, " groups of ", members.size(),
                  " entities: a world holds ", Entity::max_count, " at most");

    for (std::size_t instance = 0; instance < count; ++instance) {
        copies_.clear();
        const ScopeGuard undo([&] {  // Half a group would still point into the original.
            if (copies_.size() == members.size()) return;
            for (const Entity copy : copies_) storage_.erase(copy, storage_.locate(copy));
        });
        for (const Entity member : members) {
            copy_rows(member, 1, [&](const RowRange& range) { copies_.push_back(range.entities().front()); });
        }
        if (out) *out++ = copies_.front();
        finish_copies();
    }
}

void StructuralChanges::check_remappable(const Storage& source, const EntityGroup& group, bool with_cleanup) {
    for (const Entity member : group.members()) {
        const EntityLocation location = source.locate(member);
        for (const Column& column : source.archetype_at(location).columns) {
            const TypeInfo& type = *column.type;
            if (!column.holds_entities || (type.kind == ComponentKind::cleanup && !with_cleanup)) continue;
            each_reference(type, source.find(location, type), [&](const EntityReference& reference) {
                if (reference.kind == EntityReference::Kind::field) return;
                if (reference.kind == EntityReference::Kind::on_opaque_heap || group.contains(reference.entity))
                    report_unmapped(type, reference);
            });
        }
    }
}

/// Reports a reference that cannot be remapped. Only a key fails a check; for the rest a warning must do, since bytes
/// that equal a member's id may be two ordinary numbers.
void StructuralChanges::report_unmapped(const TypeInfo& type, const EntityReference& reference) {
    if (reference.kind == EntityReference::Kind::key) fail_changed_key(type);
    if (warned_of_.find(type)) return;
    warned_of_.insert(type, true);
    const Entity entity = reference.entity;
    warn(concat(
        {"the component ", type.name,
         entity ? concat({" seems to hold entity ", entity.index, ":", entity.generation}) : " may hold an entity",
         " where Shoal cannot see it, so a copy of its group would still lead to the original. Name the field in "
         "SHOAL_REFLECT, or keep it in a plain struct with no constructor and no base"}));
}

void StructuralChanges::remap_components(Entity entity, const Archetype& pattern, FunctionRef<Entity(Entity)> map) {
    const auto changes = [&](const EntityReference& old) { return old.is_certain() && map(old.entity) != old.entity; };
    for (const Column& column : pattern.columns) {
        const TypeInfo& type = *column.type;
        if (!column.holds_entities || type.kind == ComponentKind::chunk) continue;
        if (!column.shared) {
            remap(type, storage_.find(storage_.locate(entity), type), map);
        } else if (refers_to(type, column.shared.get(), changes)) {
            ValueCopy value(type, column.shared.get());
            remap(type, value.get(), map);
            add_without_hooks(entity, type, value.get());
        }
    }
}

void StructuralChanges::finish_copies() {
    const auto is_member = [&](Entity entity) { return group_->contains(entity); };
    const auto counterpart = [&](Entity entity) { return group_->counterpart(entity, copies_); };
    for (std::size_t i = 0; i < copies_.size(); ++i) {
        const Entity copy = copies_[i];
        const Entity original = group_->members()[i];
        remap_components(copy, instance_archetype(original), counterpart);

        // A copy of a child joins the original's parent outside the group, unless that parent is a prefab.
        if (const auto* parent = storage_.find<const Parent>(original); parent && !is_member(parent->entity)) {
            const bool joins = parent->entity && !storage_.archetype_of(parent->entity).has(type_info<Prefab>);
            joins ? link_child(copy, parent->entity) : remove_without_hooks(copy, type_info<Parent>);
        }
    }
    for (const Entity copy : copies_) hooks_->call(HookEvent::added, copy, Hooks::Scope::all_but_cleanup);
}

Archetype& StructuralChanges::equivalent_archetype(const Archetype& foreign, bool with_cleanup) const {
    std::vector<ComponentKey> keys;
    for (const ComponentKey& key : foreign.columns) {
        if (key.type->kind == ComponentKind::cleanup && !with_cleanup) continue;
        keys.push_back({key.type, key.shared ? storage_.archetypes().adopt(*key.type, key.shared) : nullptr});
    }
    return storage_.archetypes().of(keys);
}

Result<std::vector<Entity>> StructuralChanges::copy_from(const Storage& source, std::span<const Entity> entities,
                                                         bool with_cleanup) {
    storage_.require_unfrozen("copy entities into the world");
    EntityGroup group;
    for (const Entity entity : entities) {
        source.require_alive(entity, "copy an entity");
        group.extend(source, entity);
    }
    check_remappable(source, group, with_cleanup);
    storage_.collect_garbage_if_due();
    const std::span<const Entity> members = group.members();
    std::unordered_map<const Archetype*, Archetype*> targets;
    for (const Entity member : members) {
        Archetype*& target = targets[&source.archetype_of(member)];
        if (target) continue;
        target = &equivalent_archetype(source.archetype_of(member), with_cleanup);
        for (const Column& column : target->arrays) {
            if (column.trivial || column.type->operations.copyable) continue;
            return Error{concat({"the component ", column.type->name, " cannot be copied"})};
        }
    }

    std::vector<Entity> copies;
    copies.reserve(members.size());
    const ScopeGuard undo([&] {  // A copy threw, and the others still point into the source.
        if (copies.size() == members.size()) return;
        for (const Entity copy : copies) storage_.erase(copy, storage_.locate(copy));
    });
    for (const Entity member : members) {
        const EntityLocation location = source.locate(member);
        storage_.append(
            *targets[&source.archetype_at(location)], 1,
            [&](const RowRange& range) { copy_row_into(range, source.chunk(location.chunk()), location.row()); },
            [&](const RowRange& range) { copies.push_back(range.entities().front()); });
    }

    const auto counterpart = [&](Entity old) {
        return group.contains(old) ? group.counterpart(old, copies) : Entity{};
    };
    for (const Entity copy : copies) {
        remap_components(copy, storage_.archetype_of(copy), counterpart);
        if (const auto* parent = storage_.find<const Parent>(copy); parent && !parent->entity)
            remove_without_hooks(copy, type_info<Parent>);
    }
    std::vector<Entity> wanted;
    std::ranges::transform(entities, std::back_inserter(wanted), counterpart);
    hooks_->defer_commands([&] {
        for (const Entity copy : copies) hooks_->call(HookEvent::added, copy, Hooks::Scope::every_component);
    });
    return wanted;
}

}  // namespace shoal::detail
