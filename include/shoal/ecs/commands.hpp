#pragma once

#include <shoal/ecs/detail/command.hpp>
#include <shoal/ecs/detail/parallel_log.hpp>
#include <shoal/ecs/world.hpp>

namespace shoal {

namespace detail {
class CommandPlayer;
}

/// Counts the commands that could not be applied, mostly because their entity had died first.
struct SkippedCommands {
    std::uint64_t count = 0;
    /// Why the first command was skipped, such as "add Burning: entity 7:1 is dead".
    std::string first;
};

/// A command buffer: structural changes that are recorded now and applied later. A member with the name of one of
/// World's makes the same change.
///
/// Any number of jobs may record at once, with no lock. The changes are made in the order in which one thread alone
/// would have recorded them, so ids and results are the same on any thread count. A system gets a buffer by taking
/// `Commands&`, and its schedule applies it.
///
/// `spawn` and `instantiate` return a *placeholder* (a deferred entity). It may be the target of later commands in this
/// buffer, and may stand in the values that they carry and in an Entity that their functions capture. It means nothing
/// anywhere else.
///
/// A command whose entity has died by its turn is skipped and counted. Destroying or removing again is just harmless.
class Commands {
public:
    /// `world` must outlive the buffer.
    explicit Commands(World& world);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    /// Drops the commands that have not been applied.
    ~Commands();

    template <class... Components>
    Entity spawn(Components... components) {
        detail::spawn_list<Components...>();
        return record({.action = Action::spawn}, components...);
    }

    Entity instantiate(Entity prefab) {
        return record({.action = Action::instantiate, .other = prefab, .extra = {.count = 1}});
    }
    void instantiate(Entity prefab, std::size_t count) {
        record({.action = Action::instantiate, .other = prefab, .extra = {.count = count}});
    }

    void destroy(Entity entity) { record({.action = Action::destroy, .target = entity}); }

    template <class T>
    void add(Entity entity, T component = {}) {
        detail::editable_info<T>();
        record({.action = Action::add, .target = entity}, component);
    }

    /// Replaces the entity's T. Unlike `add`, the command is skipped if the entity has no T by then.
    template <class T>
    void set(Entity entity, T component) {
        detail::editable_info<T>();
        record({.action = Action::set, .target = entity}, component);
    }

    template <class T>
    void remove(Entity entity) {
        record({.action = Action::remove, .target = entity, .extra = {.type = &detail::editable_info<T>()}});
    }

    void set_enabled(Entity entity, bool enabled) {
        record({.action = Action::enable, .on = enabled, .target = entity});
    }

    /// Switches an enableable component. The command is skipped if the entity has no T by then.
    template <class T>
    void set_enabled(Entity entity, bool enabled) {
        record({.action = Action::toggle,
                .on = enabled,
                .target = entity,
                .extra = {.type = &detail::enableable_info<T>()}});
    }

    /// Like `World::set_parent`. The command is skipped if it would make a cycle.
    void set_parent(Entity child, Entity parent) {
        record({.action = Action::parent, .target = child, .other = parent});
    }

    /// Like `World::relate`. The command is skipped if either entity is dead by then.
    template <class R>
    void relate(Entity source, R value, Entity target) {
        detail::relation_info<R>();
        record({.action = Action::relate, .target = source, .other = target}, value);
    }
    template <class R>
    void relate(Entity source, Entity target) {
        relate(source, R{}, target);
    }

    template <class R>
    void unrelate(Entity source, Entity target) {
        record({.action = Action::unrelate,
                .target = source,
                .other = target,
                .extra = {.type = &detail::relation_info<R>()}});
    }

    /// The overloads that take a query act on the entities that it matches when the command is applied.
    template <class... Terms>
    void destroy(const Query<Terms...>& query) {
        call([query](World& world) { world.destroy(query); });
    }
    template <class T, class... Terms>
    void add(const Query<Terms...>& query, T component = {}) {
        detail::editable_info<T>();
        const auto add_to_all = [](detail::Command& command, World& world, Entity /*target*/) {
            world.add(*static_cast<Query<Terms...>*>(command.value(1)), *static_cast<T*>(command.value(0)));
        };
        Query<Terms...> copy = query;
        record({.action = Action::call, .extra = {.call = add_to_all}}, component, copy);
    }
    template <class T, class... Terms>
    void remove(const Query<Terms...>& query) {
        call([query](World& world) { world.remove<T>(query); });
    }

    /// Calls `function(World&)` when the command is applied, with the world to itself. If the function returns an
    /// Entity, `call` returns a placeholder for that entity.
    template <class F>
    auto call(F function) {
        static_assert(std::is_invocable_v<F&, World&>, "The function of call() must take a World&");
        if constexpr (std::is_invocable_v<F&, World&>) {
            return record_call(
                {}, false, [function = std::move(function)](World& world, Entity) mutable { return function(world); });
        }
    }

    /// Calls `function(World&, Entity)` when the command is applied, with the real entity behind `target`. The command
    /// is skipped if that entity is dead.
    template <class F>
    auto call(Entity target, F function) {
        static_assert(std::is_invocable_v<F&, World&, Entity>,
                      "The function of call(entity) must take (World&, Entity)");
        if constexpr (std::is_invocable_v<F&, World&, Entity>) return record_call(target, true, std::move(function));
    }

    // The members below are for one thread at a time, while no thread records.

    bool empty() const { return log_.empty(); }

    /// Applies (plays back) the commands, and empties the buffer. If one fails a check or throws, the rest are dropped.
    SkippedCommands apply();

    /// Drops the commands without applying them.
    void clear();

private:
    friend class detail::CommandPlayer;
    using Action = detail::Command::Action;

    struct Recorded {
        detail::Command& command;
        Entity placeholder;
    };

    Recorded begin_record(const detail::CommandPayload& payload);
    void drop_records();

    template <class... Values>
    Entity record(const detail::Command& command, Values&... values) {
        const Recorded recorded = begin_record(detail::payload_of<Values...>);
        recorded.command = command;
        recorded.command.payload = &detail::payload_of<Values...>;
        [[maybe_unused]] auto* const bytes = reinterpret_cast<std::byte*>(&recorded.command);
        [[maybe_unused]] std::size_t index = 0;
        (detail::move_into(bytes + detail::offsets_of<Values...>[index++], values), ...);
        return recorded.placeholder;
    }

    template <class F>
    auto record_call(Entity target, bool needs_target, F function) {
        static_assert(alignof(F) <= detail::cache_line, "What a command captures may be aligned to 64 bytes at most");
        constexpr bool makes = std::is_same_v<std::invoke_result_t<F&, World&, Entity>, Entity>;
        const auto invoke = [](detail::Command& command, World& world, Entity entity) {
            F& recorded = *static_cast<F*>(command.value(0));
            if constexpr (makes) {
                command.target = recorded(world, entity);
            } else {
                recorded(world, entity);
            }
        };
        [[maybe_unused]] const Entity placeholder =
            record({.action = Action::call, .on = needs_target, .other = target, .extra = {.call = invoke}}, function);
        if constexpr (makes) return placeholder;
    }

    World& world_;
    detail::ParallelLog log_;
    /// Stored in each placeholder, to tell it from those of other buffers and from those that this buffer gave out
    /// before it was last cleared.
    std::uint32_t tag_ = 0;
    std::atomic<bool> needs_destroying_{false};
    bool applying_ = false;
};

}  // namespace shoal
