#include "ecs/playback.hpp"

#include "ecs/archetypes.hpp"
#include "ecs/placeholder.hpp"
#include "ecs/references.hpp"
#include "ecs/running_systems.hpp"
#include "ecs/values.hpp"

namespace shoal::detail {
namespace {

using Action = Command::Action;

Command& command_at(void* record) { return *static_cast<Command*>(record); }

/// How many records from the start are `alike`.
template <class F>
std::size_t count_leading(std::span<void* const> records, const F& alike) {
    return std::ranges::find_if_not(records, [&](void* record) { return alike(command_at(record)); }) - records.begin();
}

}  // namespace

void CommandPlayer::cancel_unsealed(Commands& buffer) {
    buffer.journal_.read_unsealed([](Records records) {
        for (void* record : records) command_at(record).action = Action::cancelled;
    });
}

SkippedCommands CommandPlayer::run() {
    buffer_.journal_.read([&](Records records) {
        while (!records.empty()) records = records.subspan(step(records));
    });
    return std::move(skipped_);
}

std::size_t CommandPlayer::step(Records records) {
    Command& command = command_at(records.front());
    switch (command.action) {
        case Action::spawn: return spawn(records);
        case Action::instantiate: return instantiate(records);
        case Action::destroy: editor_.destroy(resolve(command.target)); break;
        case Action::remove: editor_.remove(resolve(command.target), *command.extra.type); break;
        case Action::cancelled: break;
        default: change(command);
    }
    return 1;
}

std::size_t CommandPlayer::spawn(Records records) {
    Command& first = command_at(records.front());
    const Payload& payload = *first.payload;
    const auto alike = [&](const Command& command) {
        return command.action == Action::spawn && command.payload == &payload;
    };
    const Archetypes::Recipe& recipe = storage_.archetypes().of_constant(payload.types);
    Archetype& archetype = *recipe.archetype;
    const bool refers = payload.has_shared || archetype.refers;
    if (refers || archetype.watched || records.size() == 1 || !alike(command_at(records[1]))) {
        if (refers || checks_enabled) resolve_fields(first, payload.types.size());
        spawn_one(first);
        return 1;
    }

    const std::size_t count = count_leading(records, [&](Command& command) {
        if (!alike(command)) return false;
        if constexpr (checks_enabled) resolve_fields(command, payload.types.size());
        return true;
    });
    const auto construct = [&](const Run& run) {
        for (std::size_t i = 0; i < payload.types.size(); ++i) {
            const Column& column = *recipe.columns[i];
            std::byte* to = run.chunk.value(column, run.first);
            for (void* record : records.first(run.count)) {
                move_value(*column.type, to, command_at(record).value(i));
                to += column.stride;
            }
        }
    };
    storage_.append(archetype, count, construct, [&](const Run& run) {
        for (std::uint32_t row = 0; row < run.count; ++row) command_at(records[row]).target = run.entities()[row];
        records = records.subspan(run.count);
    });
    return count;
}

void CommandPlayer::spawn_one(Command& command) {
    const TypeList types = command.payload->types;
    const Editor::Spawned spawned = command.payload->has_shared
                                        ? editor_.begin_spawn(types, [&](std::size_t i) { return command.value(i); })
                                        : editor_.begin_spawn(types);
    for (std::size_t i = 0; i < types.size(); ++i) {
        if (types[i]->kind != ComponentKind::shared) move_value(*types[i], spawned.memory(i), command.value(i));
    }
    command.target = spawned.entity;
    editor_.finish_spawn(spawned);
}

std::size_t CommandPlayer::instantiate(Records records) {
    Command& first = command_at(records.front());
    const Entity prefab = resolve(first.other);
    if (!check_alive(prefab, "instantiate")) return 1;
    if (first.extra.count != 1) {
        editor_.instantiate(prefab, first.extra.count, nullptr);
        return 1;
    }

    // Between two instances, a hook could have changed anything.
    const Archetype& pattern = storage_.archetype_of(prefab);
    Entity made[256];
    const std::size_t most = pattern.watched || pattern.related ? 1 : std::min(records.size(), std::size(made));
    const std::size_t count = count_leading(records.first(most), [&](const Command& command) {
        return command.action == Action::instantiate && command.other == first.other && command.extra.count == 1;
    });
    editor_.instantiate(prefab, count, made);
    for (std::size_t i = 0; i < count; ++i) command_at(records[i]).target = made[i];
    return count;
}

/// The commands that need a living target.
void CommandPlayer::change(Command& command) {
    const Entity target = resolve(command.target);
    const auto check_has = [&](std::string_view action, const TypeInfo& type) {
        if (!check_alive(target, action, &type)) return false;
        if (storage_.archetype_of(target).has(type)) return true;
        skip({action, " ", type.name, ": entity ", target.index, ":", target.generation, " has none"});
        return false;
    };

    switch (command.action) {
        case Action::add:
        case Action::set: {
            const TypeInfo& type = *command.payload->types.front();
            if (!(command.action == Action::add ? check_alive(target, "add", &type) : check_has("set", type))) break;
            resolve_fields(command, 1);
            editor_.add(target, type, command.value(0));
            break;
        }
        case Action::toggle:
            if (check_has("switch", *command.extra.type))
                storage_.bit_to_write(target, *command.extra.type).set(command.on);
            break;
        case Action::enable:
            if (check_alive(target, command.on ? "enable" : "disable")) editor_.set_enabled(target, command.on);
            break;
        case Action::parent: {
            const Entity parent = resolve(command.other);
            if (!check_alive(target, "set_parent") || (command.other && !check_alive(parent, "set_parent"))) break;
            if (const Status status = editor_.set_parent(target, parent); !status) {
                skip({"set_parent: ", status.error().message});
            }
            break;
        }
        default:
            const Entity given = resolve(command.other);
            if (command.on && !check_alive(given, "call")) break;
            resolve_fields(command, command.payload->types.size() - 1);  // The last is a function or a query.
            command.extra.call(command, buffer_.world_, given);
    }
}

bool CommandPlayer::is_own_placeholder(Entity entity) const {
    return placeholder::is(entity) && placeholder::tag_of(entity) == buffer_.tag_ &&
           buffer_.journal_.at(placeholder::address_of(entity));
}

/// A placeholder whose entity was never made becomes a default handle.
Entity CommandPlayer::resolve(Entity entity) const {
    if (!placeholder::is(entity)) return entity;
    SHOAL_REQUIRE(is_own_placeholder(entity), caller_name(),
                  " recorded a placeholder from other Commands, or from these before they were last applied. To keep "
                  "an entity, record a set() of a reflected component that holds its placeholder");
    return command_at(buffer_.journal_.at(placeholder::address_of(entity))).target;
}

/// Resolves the Entity fields of the command's first `count` values.
void CommandPlayer::resolve_fields(Command& command, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) {
        const TypeInfo& type = *command.payload->types[i];
        if (type.schema) remap(type.schema(), command.value(i), [&](Entity entity) { return resolve(entity); });
        if (checks_enabled && !type.operations.destroy && type.alignment <= sizeof(Entity)) {
            // Other types can have long stretches of unused bytes, with anything in them.
            for (std::size_t offset = 0; offset + sizeof(Entity) <= type.size; offset += alignof(Entity)) {
                Entity bytes;
                std::memcpy(&bytes, static_cast<const std::byte*>(command.value(i)) + offset, sizeof bytes);
                SHOAL_REQUIRE(!is_own_placeholder(bytes), caller_name(), " recorded a placeholder inside ", type.name,
                              ", where it cannot be replaced. Name that field in SHOAL_REFLECT");
            }
        }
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
