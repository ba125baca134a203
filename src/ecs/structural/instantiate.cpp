// Instantiating prefabs and copying entities between worlds, with their groups and with entity references remapped.

#include <shoal/core/detail/scope_guard.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/ecs/detail/structural_changes.hpp>

#include "ecs/relations/pair_index.hpp"
#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_group.hpp"
#include "ecs/structural/entity_references.hpp"
#include "ecs/structural/hooks.hpp"

namespace shoal::detail {
namespace {

/// Copy-constructs one source row into each row of `range`. If a copy throws, all that were made are destroyed.
void copy_row_into(Storage& storage, const RowRange& range, const Storage& source_storage, EntityLocation location) {
    const ChunkHeader& from = source_storage.chunk(location.chunk());
    const std::uint32_t from_row = location.row();
    const std::span<const Column> columns = range.chunk.archetype->arrays;
    bool sparse_done = false;
    std::size_t whole_columns = 0;
    std::size_t made = 0;
    const ScopeGuard undo([&] {
        if (sparse_done && whole_columns == columns.size()) return;
        for (SparseColumn* column : range.chunk.archetype->sparse_columns) column->clear(range.chunk.id(), range.first);
        if (!sparse_done) return;
        for (std::size_t i = 0; i <= whole_columns; ++i) {
            destroy_values(columns[i], range.chunk.value(columns[i], range.first),
                           i < whole_columns ? range.count : made);
        }
    });
    source_storage.each_sparse_component(location, [&](const TypeInfo& type, const void* value) {
        SparseColumn& column = storage.ensure_sparse_column(type);
        for (std::uint32_t i = 0; i < range.count; ++i) {
            storage.emplace_sparse(column, {range.chunk.id(), range.first + i}, type.size,
                                   [&](void* memory) { copy_value(type, memory, value); });
        }
    });
    sparse_done = true;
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

/// The first component at a location that a copy would take along and that cannot be copied, or null.
const TypeInfo* find_uncopyable(const Storage& storage, EntityLocation location, bool with_cleanup) {
    const TypeInfo* found = nullptr;
    const auto consider = [&](const TypeInfo& type, const void* /*value*/) {
        const bool is_taken = with_cleanup || type.kind != ComponentKind::cleanup;
        if (!found && is_taken && type.operations.destroy && !type.operations.copyable) found = &type;
    };
    for (const Column& column : storage.archetype_at(location).arrays) consider(*column.type, nullptr);
    storage.each_sparse_component(location, consider);
    return found;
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
    if (archetype.has_links || has_pairs(storage_, location)) return true;
    bool refers_to_itself = false;
    const auto consider = [&](const TypeInfo& type, const void* value) {
        refers_to_itself |= refers_to(type, value, [&](const EntityReference& each) { return each.entity == entity; });
    };
    for (const Column& column : instance_archetype(entity).columns) {
        if (column.holds_entities) consider(*column.type, storage_.find(location, *column.type));
    }
    storage_.each_sparse_component(location, consider);
    return refers_to_itself;
}

void StructuralChanges::require_copyable(Entity entity) const {
    const TypeInfo* const type = find_uncopyable(storage_, storage_.locate(entity), false);
    SHOAL_REQUIRE(!type, caller_name(), " cannot instantiate entity ", entity.index, ":", entity.generation,
                  ": its component ", type->name, " cannot be copied");
}

void StructuralChanges::copy_rows(Entity source, std::size_t count, FunctionRef<void(const RowRange&)> done) {
    const EntityLocation location = storage_.locate(source);
    storage_.append(
        instance_archetype(source), count,
        [&](const RowRange& range) { copy_row_into(storage_, range, storage_, location); }, done);
}

void StructuralChanges::instantiate_group(Entity prefab, std::size_t count, Entity* out) {
    group_->collect(storage_, prefab);
    const std::span<const Entity> members = group_->members();
    for (const Entity member : members) require_copyable(member);
    check_remappable(storage_, *group_, false);
    SHOAL_REQUIRE(count <= Entity::max_count / members.size(), "cannot make ", count, " groups of ", members.size(),
                  " entities: a world holds ", Entity::max_count, " at most");

    for (std::size_t instance = 0; instance < count; ++instance) {
        std::vector<PairCopy> pairs = copy_pairs(storage_, *group_, true);
        copies_.clear();
        const ScopeGuard undo([&] {  // Half a group would still point into the original.
            if (copies_.size() == members.size()) return;
            for (const Entity copy : copies_) storage_.erase(copy, storage_.locate(copy));
        });
        for (const Entity member : members) {
            copy_rows(member, 1, [&](const RowRange& range) { copies_.push_back(range.entities().front()); });
        }
        if (out) *out++ = copies_.front();
        finish_copies(pairs);
    }
}

void StructuralChanges::check_remappable(const Storage& source, const EntityGroup& group, bool with_cleanup) {
    const auto check = [&](const TypeInfo& type, const void* value) {
        each_reference(type, value, [&](const EntityReference& reference) {
            if (reference.kind == EntityReference::Kind::field) return;
            if (reference.kind == EntityReference::Kind::on_opaque_heap || group.contains(reference.entity))
                report_unmapped(type, reference);
        });
    };
    for (const Entity member : group.members()) {
        const EntityLocation location = source.locate(member);
        for (const Column& column : source.archetype_at(location).columns) {
            if (column.holds_entities && (column.type->kind != ComponentKind::cleanup || with_cleanup))
                check(*column.type, source.find(location, *column.type));
        }
        source.each_sparse_component(location, check);
        for (const SparseColumn* column : source.archetype_at(location).sparse_columns) {
            if (column->is_relation() && !column->is_inverse() && may_refer(column->component()))
                each_pair(source, *column, member, [&](const PairRecord& pair) { check(*pair.relation, pair.value); });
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
    storage_.each_sparse_component(storage_.locate(entity),
                                   [&](const TypeInfo& type, void* value) { remap(type, value, map); });
}

void StructuralChanges::finish_copies(std::span<PairCopy> pairs) {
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
    link_copies(pairs, counterpart);
    for (const Entity copy : copies_) hooks_->call(HookEvent::added, copy, Hooks::Scope::all_but_cleanup);
    call_relate_hooks(pairs);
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
        if (const TypeInfo* type = find_uncopyable(source, source.locate(member), with_cleanup))
            return Error{concat({"the component ", type->name, " cannot be copied"})};
        Archetype*& target = targets[&source.archetype_of(member)];
        if (!target) target = &equivalent_archetype(source.archetype_of(member), with_cleanup);
    }

    std::vector<PairCopy> pairs = copy_pairs(source, group, false);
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
            [&](const RowRange& range) { copy_row_into(storage_, range, source, location); },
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
    link_copies(pairs, counterpart);
    std::vector<Entity> wanted;
    std::ranges::transform(entities, std::back_inserter(wanted), counterpart);
    hooks_->defer_commands([&] {
        for (const Entity copy : copies) hooks_->call(HookEvent::added, copy, Hooks::Scope::every_component);
        call_relate_hooks(pairs);
    });
    return wanted;
}

}  // namespace shoal::detail
