// Copying entities and their groups.

#include <shoal/core/detail/on_exit.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/ecs/detail/editor.hpp>

#include "ecs/archetypes.hpp"
#include "ecs/group.hpp"
#include "ecs/hooks.hpp"
#include "ecs/references.hpp"
#include "ecs/running_systems.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {
namespace {

/// Constructs a copy of one row in each row of a run. If a copy throws, none of them remain.
void fill_run(const Run& run, const ChunkSlot& from, std::uint32_t from_row) {
    const std::span<const Column> columns = run.chunk.archetype->arrays;
    std::size_t whole_columns = 0;
    std::size_t made = 0;
    const OnExit undo([&] {
        if (whole_columns == columns.size()) return;
        for (std::size_t i = 0; i <= whole_columns; ++i) {
            destroy_values(columns[i], run.chunk.value(columns[i], run.first), i < whole_columns ? run.count : made);
        }
    });
    for (const Column& column : columns) {
        const std::byte* source =
            from.array(from.archetype->sites.find(*column.type)->values) + std::size_t{from_row} * column.stride;
        std::byte* array = run.chunk.value(column, run.first);
        if (column.plain) {
            fill_plain(array, source, column.stride, run.count);
        } else {
            for (made = 0; made < run.count; ++made) column.type->operations.copy(array + made * column.stride, source);
        }
        ++whole_columns;
    }

    for (const Column& column : run.chunk.archetype->switches) {
        if (Bit(from.bits(*from.archetype->sites.find(*column.type)), from_row).get()) continue;
        for (std::uint32_t i = 0; i < run.count; ++i) Bit(run.chunk.bits(column.site), run.first + i).set(false);
    }
}

}  // namespace

void Editor::instantiate(Entity prefab, std::size_t count, Entity* out) {
    storage_.require_unfrozen("instantiate an entity");
    const Place place = storage_.require_alive(prefab, "instantiate");
    Archetype& from = storage_.archetype_at(place);
    if (count == 1 && from.plain && !from.watched && !(from.refers && copies_need_remapping(prefab))) {
        const Entity instance = storage_.append_copy(storage_.archetypes().to_instances(from), place);
        if (out) *out = instance;
        return;
    }
    if (count == 0) return;
    hooks_->hold([&] {
        if (copies_need_remapping(prefab)) return instantiate_group(prefab, count, out);
        require_copyable(prefab);
        copy_rows(prefab, count, [&](const Run& run) {
            if (out) out = std::ranges::copy(run.entities(), out).out;
            announce(run);
        });
    });
    storage_.collect_garbage_if_due();
}

Archetype& Editor::pattern_of(Entity entity) const {
    return *storage_.archetypes().to_instances(storage_.archetype_of(entity)).target;
}

bool Editor::copies_need_remapping(Entity entity) const {
    const Place place = storage_.place_of(entity);
    const Archetype& archetype = storage_.archetype_at(place);
    if (!archetype.refers || archetype.related) return archetype.related;
    return std::ranges::any_of(pattern_of(entity).columns, [&](const Column& column) {
        return column.refers && refers_to(*column.type, storage_.find(place, *column.type),
                                          [&](const Reference& reference) { return reference.entity == entity; });
    });
}

void Editor::require_copyable(Entity entity) const {
    for (const Column& column : pattern_of(entity).arrays) {
        SHOAL_REQUIRE(column.plain || column.type->operations.copyable, caller_name(), " cannot instantiate entity ",
                      entity.index, ":", entity.generation, ": its component ", column.type->name, " cannot be copied");
    }
}

void Editor::copy_rows(Entity source, std::size_t count, FunctionRef<void(const Run&)> done) {
    const Place place = storage_.place_of(source);
    storage_.append(
        pattern_of(source), count, [&](const Run& run) { fill_run(run, storage_.chunk(place.chunk()), place.row()); },
        done);
}

void Editor::instantiate_group(Entity prefab, std::size_t count, Entity* out) {
    group_->collect(storage_, prefab);
    const std::span<const Entity> members = group_->members();
    for (const Entity member : members) require_copyable(member);
    check_remappable(storage_, *group_, false);
    SHOAL_REQUIRE(count <= Entity::max_count / members.size(), "cannot make ", count, " groups of ", members.size(),
                  " entities: a world holds ", Entity::max_count, " at most");

    for (std::size_t instance = 0; instance < count; ++instance) {
        copies_.clear();
        const OnExit undo([&] {  // Half a group would still point into the original.
            if (copies_.size() == members.size()) return;
            for (const Entity copy : copies_) storage_.erase(copy, storage_.place_of(copy));
        });
        for (const Entity member : members) {
            copy_rows(member, 1, [&](const Run& run) { copies_.push_back(run.entities().front()); });
        }
        if (out) *out++ = copies_.front();
        finish_copies();
    }
}

void Editor::check_remappable(const Storage& source, const Group& group, bool with_cleanup) {
    for (const Entity member : group.members()) {
        const Place place = source.place_of(member);
        for (const Column& column : source.archetype_at(place).columns) {
            const TypeInfo& type = *column.type;
            if (!column.refers || (type.kind == ComponentKind::cleanup && !with_cleanup)) continue;
            each_reference(type, source.find(place, type), [&](const Reference& reference) {
                if (reference.kind == Reference::Kind::field) return;
                if (reference.kind == Reference::Kind::out_of_sight || group.contains(reference.entity))
                    report_unmapped(type, reference);
            });
        }
    }
}

/// Bytes that equal a member's id may be two ordinary numbers, so those are no reason to stop the program.
void Editor::report_unmapped(const TypeInfo& type, const Reference& reference) {
    if (reference.kind == Reference::Kind::key) fail_changed_key(type);
    if (warned_of_.find(type)) return;
    warned_of_.insert(type, true);
    const Entity entity = reference.entity;
    warn(concat(
        {"the component ", type.name,
         entity ? concat({" seems to hold entity ", entity.index, ":", entity.generation}) : " may hold an entity",
         " where Shoal cannot see it, so a copy of its group would still lead to the original. Name the field in "
         "SHOAL_REFLECT, or keep it in a plain struct with no constructor and no base"}));
}

void Editor::remap_components(Entity entity, const Archetype& pattern, FunctionRef<Entity(Entity)> map) {
    const auto changes = [&](const Reference& old) { return old.is_certain() && map(old.entity) != old.entity; };
    for (const Column& column : pattern.columns) {
        const TypeInfo& type = *column.type;
        if (!column.refers || type.kind == ComponentKind::chunk) continue;
        if (!column.shared) {
            remap(type, storage_.find(storage_.place_of(entity), type), map);
        } else if (refers_to(type, column.shared.get(), changes)) {
            ValueCopy value(type, column.shared.get());
            remap(type, value.get(), map);
            store(entity, type, value.get());
        }
    }
}

void Editor::finish_copies() {
    const auto is_member = [&](Entity entity) { return group_->contains(entity); };
    const auto counterpart = [&](Entity entity) { return group_->counterpart(entity, copies_); };
    for (std::size_t i = 0; i < copies_.size(); ++i) {
        const Entity copy = copies_[i];
        const Entity original = group_->members()[i];
        remap_components(copy, pattern_of(original), counterpart);

        // A copy joins its original's family, unless that would change a prefab.
        if (const auto* parent = storage_.find<const Parent>(original); parent && !is_member(parent->entity)) {
            const bool joins = parent->entity && !storage_.archetype_of(parent->entity).has(type_info<Prefab>);
            joins ? link(copy, parent->entity) : drop(copy, type_info<Parent>);
        }
    }
    for (const Entity copy : copies_) hooks_->call(Moment::added, copy, Hooks::Scope::all_but_cleanup);
}

Archetype& Editor::counterpart_of(const Archetype& foreign, bool with_cleanup) const {
    std::vector<Part> parts;
    for (const Part& part : foreign.columns) {
        if (part.type->kind == ComponentKind::cleanup && !with_cleanup) continue;
        parts.push_back({part.type, part.shared ? storage_.archetypes().adopt(*part.type, part.shared) : nullptr});
    }
    return storage_.archetypes().of(parts);
}

Result<std::vector<Entity>> Editor::copy_from(const Storage& source, std::span<const Entity> entities,
                                              bool with_cleanup) {
    storage_.require_unfrozen("copy entities into the world");
    Group group;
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
        target = &counterpart_of(source.archetype_of(member), with_cleanup);
        for (const Column& column : target->arrays) {
            if (column.plain || column.type->operations.copyable) continue;
            return Error{concat({"the component ", column.type->name, " cannot be copied"})};
        }
    }

    std::vector<Entity> copies;
    copies.reserve(members.size());
    const OnExit undo([&] {  // A copy threw, and the others still point into the source.
        if (copies.size() == members.size()) return;
        for (const Entity copy : copies) storage_.erase(copy, storage_.place_of(copy));
    });
    for (const Entity member : members) {
        const Place place = source.place_of(member);
        storage_.append(
            *targets[&source.archetype_at(place)], 1,
            [&](const Run& run) { fill_run(run, source.chunk(place.chunk()), place.row()); },
            [&](const Run& run) { copies.push_back(run.entities().front()); });
    }

    const auto counterpart = [&](Entity old) {
        return group.contains(old) ? group.counterpart(old, copies) : Entity{};
    };
    for (const Entity copy : copies) {
        remap_components(copy, storage_.archetype_of(copy), counterpart);
        if (const auto* parent = storage_.find<const Parent>(copy); parent && !parent->entity)
            drop(copy, type_info<Parent>);
    }
    std::vector<Entity> wanted;
    std::ranges::transform(entities, std::back_inserter(wanted), counterpart);
    hooks_->hold([&] {
        for (const Entity copy : copies) hooks_->call(Moment::added, copy, Hooks::Scope::every_component);
    });
    return wanted;
}

}  // namespace shoal::detail
