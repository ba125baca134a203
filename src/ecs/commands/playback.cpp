#include "ecs/commands/playback.hpp"

#include "ecs/commands/placeholder.hpp"
#include "ecs/scheduling/running_systems.hpp"
#include "ecs/storage/archetype_graph.hpp"
#include "ecs/storage/value_operations.hpp"
#include "ecs/structural/entity_references.hpp"

namespace shoal::detail {
namespace {

using Action = Command::Action;

Command& command_at(void* record) { return *static_cast<Command*>(record); }

/// The number of records at the start of `records` for which `alike` holds.
template <class F>
std::size_t count_leading(std::span<void* const> records, const F& alike) {
    return std::ranges::find_if_not(records, [&](void* record) { return alike(command_at(record)); }) - records.begin();
}

}  // namespace

void CommandPlayer::cancel_unsealed(Commands& buffer) {
    buffer.log_.read_unsealed([](Records records) {
        for (void* record : records) command_at(record).action = Action::cancelled;
    });
}

SkippedCommands CommandPlayer::run() {
    buffer_.log_.read([&](Records records) {
        while (!records.empty()) records = records.subspan(step(records));
    });
    return std::move(skipped_);
}

std::size_t CommandPlayer::step(Records records) {
    Command& command = command_at(records.front());
    switch (command.action) {
        case Action::spawn: return spawn(records);
        case Action::instantiate: return instantiate(records);
        case Action::destroy: structural_.destroy(resolve(command.target)); break;
        case Action::remove: structural_.remove(resolve(command.target), *command.extra.type); break;
        case Action::unrelate:
            structural_.unrelate(resolve(command.target), *command.extra.type, resolve(command.other));
            break;
        case Action::cancelled: break;
        default: change(command);
    }
    return 1;
}

std::size_t CommandPlayer::spawn(Records records) {
    Command& first = command_at(records.front());
    const CommandPayload& payload = *first.payload;
    const auto alike = [&](const Command& command) {
        return command.action == Action::spawn && command.payload == &payload;
    };
    const ArchetypeGraph::SpawnLayout& layout = storage_.archetypes().spawn_layout(payload.types);
    Archetype& archetype = *layout.archetype;
    const bool is_plain = !payload.has_shared && !payload.has_sparse;
    if (!is_plain || archetype.holds_entities) resolve_fields(first);
    const auto joins_batch = [&](Command& command) {  // A placeholder may stand for an earlier entity of the batch.
        return alike(command) && !(archetype.holds_entities && holds_placeholder(command));
    };
    if (!is_plain || archetype.has_hooks || records.size() == 1 || !joins_batch(command_at(records[1]))) {
        spawn_one(first);
        return 1;
    }

    const std::size_t count = count_leading(records, joins_batch);
    const auto construct = [&](const RowRange& range) {
        for (std::size_t i = 0; i < payload.types.size(); ++i) {
            const Column& column = *layout.columns[i];
            std::byte* to = range.chunk.value(column, range.first);
            for (void* record : records.first(range.count)) {
                move_value(*column.type, to, command_at(record).value(i));
                to += column.stride;
            }
        }
    };
    storage_.append(archetype, count, construct, [&](const RowRange& range) {
        for (std::uint32_t row = 0; row < range.count; ++row) command_at(records[row]).target = range.entities()[row];
        records = records.subspan(range.count);
    });
    return count;
}

void CommandPlayer::spawn_one(Command& command) {
    const TypeList types = command.payload->types;
    StructuralChanges::Spawned spawned =
        command.payload->has_shared ? structural_.begin_spawn(types, [&](std::size_t i) { return command.value(i); })
                                    : structural_.begin_spawn(types);
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (types[i]->kind == ComponentKind::sparse) {
            structural_.add_sparse(spawned, *types[i], command.value(i));
        } else if (types[i]->kind != ComponentKind::shared) {
            move_value(*types[i], spawned.memory(i), command.value(i));
        }
    }
    command.target = spawned.entity;
    structural_.finish_spawn(spawned);
}

std::size_t CommandPlayer::instantiate(Records records) {
    Command& first = command_at(records.front());
    const Entity prefab = resolve(first.other);
    if (!check_alive(prefab, "instantiate")) return 1;
    if (first.extra.count != 1) {
        structural_.instantiate(prefab, first.extra.count, nullptr);
        return 1;
    }

    // Instances with hooks or groups are made one at a time, since a hook could change anything between two of them.
    const Archetype& pattern = storage_.archetype_of(prefab);
    Entity made[256];
    const std::size_t most =
        pattern.has_hooks || pattern.has_links || pattern.has_pairs ? 1 : std::min(records.size(), std::size(made));
    const std::size_t count = count_leading(records.first(most), [&](const Command& command) {
        return command.action == Action::instantiate && command.other == first.other && command.extra.count == 1;
    });
    structural_.instantiate(prefab, count, made);
    for (std::size_t i = 0; i < count; ++i) command_at(records[i]).target = made[i];
    return count;
}

/// Applies one command that needs a living entity, or counts it as skipped.
void CommandPlayer::change(Command& command) {
    const Entity target = resolve(command.target);
    const auto check_has = [&](std::string_view action, const TypeInfo& type) {
        if (!check_alive(target, action, &type)) return false;
        if (storage_.has(storage_.locate(target), type)) return true;
        skip({action, " ", type.name, ": entity ", target.index, ":", target.generation, " has none"});
        return false;
    };

    switch (command.action) {
        case Action::add:
        case Action::set: {
            const TypeInfo& type = *command.payload->types.front();
            if (!(command.action == Action::add ? check_alive(target, "add", &type) : check_has("set", type))) break;
            resolve_fields(command);
            structural_.add(target, type, command.value(0));
            break;
        }
        case Action::toggle:
            if (check_has("switch", *command.extra.type))
                storage_.bit_to_write(target, *command.extra.type).set(command.on);
            break;
        case Action::enable:
            if (check_alive(target, command.on ? "enable" : "disable")) structural_.set_enabled(target, command.on);
            break;
        case Action::relate: {
            const TypeInfo& type = *command.payload->types.front();
            const Entity other = resolve(command.other);
            if (!check_alive(target, "relate by", &type) || !check_alive(other, "relate by", &type)) break;
            resolve_fields(command);
            structural_.relate(target, type, command.value(0), other);
            break;
        }
        case Action::parent: {
            const Entity parent = resolve(command.other);
            if (!check_alive(target, "set_parent") || (command.other && !check_alive(parent, "set_parent"))) break;
            if (const Status status = structural_.set_parent(target, parent); !status) {
                skip({"set_parent: ", status.error().message});
            }
            break;
        }
        default:
            const Entity given = resolve(command.other);
            if (command.on && !check_alive(given, "call")) break;
            resolve_fields(command);
            command.extra.call(command, buffer_.world_, given);
    }
}

bool CommandPlayer::is_own_placeholder(Entity entity) const {
    return entity.is_placeholder() && placeholder::tag_of(entity) == buffer_.tag_ &&
           buffer_.log_.at(placeholder::address_of(entity));
}

/// The real entity behind a placeholder, or a default handle if that entity was never made. Any other entity is
/// returned as it is.
Entity CommandPlayer::resolve(Entity entity) const {
    if (!entity.is_placeholder()) return entity;
    SHOAL_REQUIRE(is_own_placeholder(entity), caller_name(),
                  " recorded a placeholder from other Commands, or from these before they were last applied. To keep "
                  "an entity, record a set() of a component that holds its placeholder");
    return command_at(buffer_.log_.at(placeholder::address_of(entity))).target;
}

/// Whether a reference holds a placeholder. Bytes of an opaque type count only if they spell a placeholder of this very
/// buffer, which the tag keeps from happening by accident.
bool CommandPlayer::is_placeholder(const EntityReference& reference) const {
    return reference.is_certain() ? reference.entity.is_placeholder() : is_own_placeholder(reference.entity);
}

bool CommandPlayer::holds_placeholder(Command& command) const {
    for (std::size_t i = 0; i < command.payload->types.size(); ++i) {
        if (refers_to(*command.payload->types[i], command.value(i),
                      [&](const EntityReference& reference) { return is_placeholder(reference); })) {
            return true;
        }
    }
    return false;
}

/// Replaces the placeholders in the command's values, which include what the function of a call has captured.
void CommandPlayer::resolve_fields(Command& command) const {
    for (std::size_t i = 0; i < command.payload->types.size(); ++i) {
        const TypeInfo& type = *command.payload->types[i];
        each_reference(type, command.value(i), [&](const EntityReference& reference) {
            if (!is_placeholder(reference)) return;
            if (reference.kind == EntityReference::Kind::key) fail_changed_key(type);
            reference.set(resolve(reference.entity));
        });
    }
}

bool CommandPlayer::check_alive(Entity entity, std::string_view action, const TypeInfo* type) {
    if (storage_.alive(entity)) return true;
    skip({action, type ? " " : "", type ? type->name : "", ": entity ", entity.index, ":", entity.generation,
          " is dead"});
    return false;
}

void CommandPlayer::skip(std::initializer_list<Text> reason) {
    if (skipped_.count++ == 0) skipped_.first = concat(reason);
}

}  // namespace shoal::detail
