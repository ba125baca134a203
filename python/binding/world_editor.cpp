#include "world_editor.hpp"

#include <shoal/core/detail/catch_failure.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped.hpp>

namespace shoal::python {
namespace {

const void* no_base(std::size_t /*index*/) { return nullptr; }

void require_writable(const TypeInfo& type) {
    if (untyped::is_engine_owned(type)) refuse({"only the engine may change ", short_name(type)});
}

}  // namespace

void require_component(const TypeInfo& type) {
    insist(untyped::check_component(type));
    if (type.kind == ComponentKind::relation) refuse({short_name(type), " is a relation; see World.pairs"});
}

const void* WorldEditor::component(Entity entity, const Selection& selection) const {
    if (const void* const value = untyped::get(world_, entity, selection.type())) return value;
    require_alive({&entity, 1});
    refuse({"entity ", to_id(entity), " has no ", short_name(selection.type())});
}

const void* WorldEditor::singleton(const Selection& selection) const {
    const void* const value = untyped::singleton(world_, selection.type());
    if (!value) refuse({"the world has no singleton ", short_name(selection.type())});
    return value;
}

void WorldEditor::require_alive(std::span<const Entity> entities) const {
    for (const Entity entity : entities) {
        if (!world_.alive(entity)) refuse({"entity ", to_id(entity), " is not alive"});
    }
}

void WorldEditor::require_room(std::size_t more) const {
    const std::size_t most = SceneOptions().max_entities;
    if (more > most || world_.entity_count() + more > most) refuse({"a world may have ", most, " entities at most"});
}

ValueArray WorldEditor::make_values(const Values& values, std::size_t count,
                                    FunctionRef<const void*(std::size_t)> base) const {
    const Selection& selection = values.selection;
    const TypeRegistration& entry = selection.registration();
    require_writable(entry.type);
    Given<std::uint8_t, 2> packed;
    const bool is_packed = nb::try_cast(values.given, packed, false) && packed.is_valid();
    if (is_packed && (packed.shape(0) != count || packed.shape(1) != selection.packed_size()))
        refuse({selection.name(), " takes ", count, " rows of ", selection.packed_size(), " bytes"});

    ValueArray made;
    made.reset(entry.type, count);
    for (std::size_t i = 0; i < count; ++i) {
        const void* const old = base(i);
        old ? made.append(old, 1) : void(made.emplace(entry.construct));
        if (is_packed) {
            selection.unpack(packed.data() + i * selection.packed_size(), made.at(i));
        } else if (!values.given.is_none()) {
            selection.from_object(values.given, made.at(i));
        }
        if (entry.validate && !entry.validates_alone) continue;
        if (const Status valid = untyped::validate(entry, made.at(i), world_, {}); !valid)
            refuse({short_name(entry.type), ": ", valid.error().message});
    }
    return made;
}

std::vector<const TypeRegistration*> WorldEditor::context_rules(Entity entity) const {
    std::vector<const TypeRegistration*> rules;
    const auto consider = [&](const TypeInfo& type) {
        const TypeRegistration* const entry = types_.find(type);
        if (entry && entry->validate && !entry->validates_alone) rules.push_back(entry);
    };
    for (const TypeInfo* type : untyped::archetype_of(world_, entity).types()) consider(*type);
    for (const TypeInfo* type : untyped::sparse_types(world_)) {
        if (type->kind == ComponentKind::sparse) consider(*type);
    }
    return rules;
}

void WorldEditor::validate_in_context(std::span<const Entity> entities) const {
    std::optional<std::uint64_t> archetype;
    std::vector<const TypeRegistration*> rules;
    for (const Entity entity : entities) {
        const std::uint64_t own = untyped::archetype_of(world_, entity).id();
        if (std::exchange(archetype, own) != own) rules = context_rules(entity);
        for (const TypeRegistration* entry : rules) {
            const void* const value = untyped::get(world_, entity, entry->type);
            if (const Status valid = value ? untyped::validate(*entry, value, world_, entity) : Status(); !valid)
                refuse({short_name(entry->type), " of entity ", to_id(entity), ": ", valid.error().message});
        }
    }
}

void WorldEditor::transact(FunctionRef<std::span<const Entity>()> change) {
    Snapshot before;
    insist(before.capture(world_));
    const std::exception_ptr failure = detail::catch_failure([&] { validate_in_context(change()); });
    if (failure) before.restore(world_);
    app_.note_edit();
    if (failure) std::rethrow_exception(failure);
}

void WorldEditor::add_each(std::span<const Entity> entities, const ValueArray& values) {
    for (std::size_t i = 0; i < entities.size(); ++i) untyped::add(world_, entities[i], values.type(), values.at(i));
}

void WorldEditor::write(std::span<const Entity> entities, const Values& values) {
    const TypeInfo& type = values.selection.type();
    const auto present = [&](std::size_t i) { return component(entities[i], values.selection); };
    const ValueArray made = make_values(values, entities.size(), present);
    if (type.kind == ComponentKind::shared) return transact([&] { return add_each(entities, made), entities; });
    if (type.size == 0) return;

    ValueArray before;
    before.reset(type, entities.size());
    for (std::size_t i = 0; i < entities.size(); ++i) before.append(present(i), 1);
    const auto put = [&](const ValueArray& from) {
        for (std::size_t i = 0; i < entities.size(); ++i)
            untyped::replace(type, untyped::get_to_write(world_, entities[i], type), from.at(i));
    };
    put(made);
    if (const std::exception_ptr failure = detail::catch_failure([&] { validate_in_context(entities); })) {
        put(before);
        std::rethrow_exception(failure);
    }
    app_.note_edit();
}

void WorldEditor::write_singleton(const Values& values) {
    const TypeRegistration& entry = values.selection.registration();
    const void* const present = singleton(values.selection);
    if (entry.type == type_info<Time>) refuse({"only the engine may change Time"});
    if (std::ranges::count(app_.inputs(), &entry.type) > 0)
        refuse({short_name(entry.type), " is the game's input, which each tick replaces. Play through an environment"});
    const ValueArray made = make_values(values, 1, [&](std::size_t /*index*/) { return present; });
    if (const Status valid = untyped::validate(entry, made.at(0), world_, {}); !valid)
        refuse({short_name(entry.type), ": ", valid.error().message});
    insist(app_.settings().set(app_.settings().changes_in(entry.type, present, made.at(0))));
    untyped::set_singleton(world_, entry.type, made.at(0));
    app_.note_edit();
}

std::vector<Entity> WorldEditor::spawn(std::size_t count, std::span<const Values> components) {
    require_room(count);
    std::vector<ValueArray> columns;
    for (const Values& values : components) {
        const TypeInfo& type = values.selection.type();
        const auto earlier = std::ranges::find_if(columns, [&](const ValueArray& each) { return each.type() == type; });
        if (earlier == columns.end()) {
            columns.push_back(make_values(values, count, no_base));
        } else {
            *earlier = make_values(values, count, [&](std::size_t i) -> const void* { return earlier->at(i); });
        }
    }
    std::vector<Entity> entities(count);
    transact([&] {
        for (std::size_t i = 0; i < count; ++i) {
            entities[i] = world_.spawn();
            world_.defer_hook_commands([&] {
                for (const ValueArray& column : columns) untyped::add(world_, entities[i], column.type(), column.at(i));
            });
        }
        return std::span(entities);
    });
    return entities;
}

std::vector<Entity> WorldEditor::instantiate(Entity prefab, std::size_t count) {
    require_alive({&prefab, 1});
    require_room(count);
    require_room(count * world_.group_of(prefab).size());
    std::vector<Entity> entities(count);
    transact([&] { return world_.instantiate(prefab, entities), std::span(entities); });
    return entities;
}

void WorldEditor::add(std::span<const Entity> entities, const Values& values) {
    require_alive(entities);
    const ValueArray made = make_values(values, entities.size(), no_base);
    transact([&] { return add_each(entities, made), entities; });
}

void WorldEditor::remove(std::span<const Entity> entities, const Selection& selection) {
    require_writable(selection.type());
    transact([&] {
        for (const Entity entity : entities) untyped::remove(world_, entity, selection.type());
        return entities;
    });
}

std::size_t WorldEditor::destroy(std::span<const Entity> entities) {
    std::size_t destroyed = 0;
    for (const Entity entity : entities) destroyed += world_.destroy(entity) ? 1 : 0;
    app_.note_edit();
    return destroyed;
}

}  // namespace shoal::python
