#pragma once

#include <shoal/core/result.hpp>
#include <shoal/ecs/detail/system.hpp>

#include <chrono>
#include <string>
#include <string_view>

namespace shoal {

namespace detail {
struct ScheduleNode;
class ScheduleState;
}  // namespace detail

/// The groups that every schedule starts with. An App runs them in this order each frame.
namespace groups {
/// The group that runs once a frame, before anything else.
inline constexpr std::string_view initialization = "initialization";
/// The group that runs once for each fixed tick (the fixed update). Systems and groups go here unless told otherwise.
inline constexpr std::string_view simulation = "simulation";
/// The group that runs once a frame, after the ticks.
inline constexpr std::string_view presentation = "presentation";
}  // namespace groups

/// Says where and when a system or group runs. The names that it mentions may be added later.
class Placement {
public:
    /// Puts the system or group inside `group`.
    Placement in(std::string_view group);
    /// Takes a group out of all others, so that it runs only when `Schedule::run` names it.
    Placement standalone();
    /// Makes the system or group finish before `other` starts, or start after `other` has finished.
    Placement before(std::string_view other);
    Placement after(std::string_view other);
    /// Puts the system or group ahead of, or behind, all members of its group that do not ask the same.
    Placement first();
    Placement last();
    /// A run condition: skips the system unless each of its queries has an entity, each singleton reference a value,
    /// and each event reader an event.
    Placement only_if_matched();
    /// Promises that the system does nothing while none of its queries has an entity, whatever their change filters
    /// say. The schedule may then spare itself the call, which changes nothing else.
    Placement idles_when_empty();
    /// Chooses the sync point at which the system's `Commands` are applied. The default is the end of its own group. A
    /// group's `last()` members come after its end, so that they see the changes; what they record follows them.
    Placement apply_at_start_of(std::string_view group);
    Placement apply_at_end_of(std::string_view group);
    /// Keeps the system on the thread that calls `Schedule::run`, as windows and OpenGL need.
    Placement on_main_thread();

private:
    friend class Schedule;

    Placement(detail::ScheduleState& state, detail::ScheduleNode& node) : state_(&state), node_(&node) {}
    detail::ScheduleNode& edit();
    Placement apply_at(std::string_view group, bool start);

    detail::ScheduleState* state_;
    detail::ScheduleNode* node_;
};

/// What a system is called and what it has cost.
struct SystemReport {
    std::string name;
    std::string group;
    /// False if the system, or a group around it, is disabled.
    bool enabled = true;
    std::uint64_t runs = 0;
    std::chrono::nanoseconds total_time{};
    /// The commands of this system that were skipped when they were applied.
    SkippedCommands skipped_commands;
    /// How many entities the system's queries match now, added up, before change filters and enable bits.
    std::size_t entities = 0;
    /// False for systems in the initialization and presentation groups. Only for the others is `enabled` part of the
    /// simulation's state.
    bool is_simulation = true;
    /// Whether the system takes `World&`, and so may do anything.
    bool is_exclusive = false;
    /// Whether the system takes `Commands&`, or has asked to write a component or singleton that is not transient.
    bool writes_state = false;
};

/// Runs systems on one world. The result is always that of running them one by one in their order; systems that
/// neither conflict in what they read and write, nor are ordered by hand, may overlap in time.
///
/// A system is a function, a lambda, or an object with `update(...)` and, if it likes, `create(World&)` and
/// `destroy(World&)`. Its parameters declare its access:
///
///     Query<...>, Lookup<T>      those components
///     const T&, T&               singleton T; a pointer, if it may be absent
///     Commands&                  nothing; structural changes for later
///     EventReader<T>&, EventWriter<T>&   the events of type T
///     Scratch&, JobSystem&       nothing; the scratch memory lasts until `run` returns
///     const World&               reads everything
///     World&                     anything, structural changes too; runs alone, on the main thread
class Schedule {
public:
    /// `world` must outlive the schedule.
    explicit Schedule(World& world);
    Schedule(const Schedule&) = delete;
    Schedule& operator=(const Schedule&) = delete;
    /// Calls `destroy` on the systems that were created, in the reverse order.
    ~Schedule();

    /// Adds a system under a name that no other system or group has. Systems run in the order of adding, except where
    /// a Placement says otherwise.
    template <class S>
    Placement add(std::string_view name, S system) {
        return emplace<S>(name, std::move(system));
    }

    /// Like `add`, but builds the system in place from `args`.
    template <class S, class... Args>
    Placement emplace(std::string_view name, Args&&... args) {
        static_assert(
            detail::IsSystem<S>,
            "A system is a function, a lambda, or an object with one public update(). Its parameters cannot be auto");
        std::unique_ptr<detail::System> system;
        if constexpr (detail::IsSystem<S>) {
            system = std::make_unique<detail::TypedSystem<S>>(world_, std::forward<Args>(args)...);
        }
        return add_node(name, std::move(system));
    }

    Placement add_group(std::string_view name) { return add_node(name, nullptr); }

    /// A disabled system, or every system in a disabled group, is skipped. A system that takes `World&` may call this.
    void set_enabled(std::string_view name, bool enabled);

    /// Sorts the systems. The error names an unknown system or group, or every step of a cycle. `run` validates by
    /// itself, and fails a check on an error.
    Status validate();

    /// Runs a group once, and returns when all of it has finished. New systems are created first, in their order.
    void run(std::string_view group = groups::simulation);

    /// Has `probe` called between the systems from the next `run` on, or with null no longer. A schedule has one at
    /// most.
    void set_probe(ScheduleProbe* probe);

    /// A report on every system, in the order in which they run.
    std::vector<SystemReport> report();

private:
    Placement add_node(std::string_view name, std::unique_ptr<detail::System> system);

    World& world_;
    std::unique_ptr<detail::ScheduleState> state_;
};

}  // namespace shoal
