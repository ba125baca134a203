#pragma once

#include <shoal/ecs/commands.hpp>
#include <shoal/ecs/events.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/jobs/scratch.hpp>

namespace shoal {
class ScheduleProbe;
}

namespace shoal::detail {

/// Everything that a system's parameters have declared: its access, and the state that the schedule must reach.
struct SystemRequirements {
    struct ReaderSlot {
        EventChannelBase* channel;
        std::size_t index;
    };

    Access access;
    /// The system's command buffer. Null unless it takes `Commands&`.
    std::unique_ptr<Commands> commands;
    /// The system's queries, the checkpoints of its change filters and the slots of its event readers, for reports and
    /// snapshots.
    std::vector<const QueryView*> queries;
    std::vector<Version*> checkpoints;
    std::vector<ReaderSlot> reader_slots;
    /// The singletons that the system takes by reference, and so cannot run without.
    std::vector<const TypeInfo*> singletons;

    void add_query(QueryView& query);
    void require(const DataAccess& singleton);
};

/// What the constructor of a system's Parameter gets: the world, and the place to declare its access.
struct ParameterContext {
    World& world;
    SystemRequirements& needs;

    /// Declares all that a query reads and writes, for a parameter that keeps a query of its own.
    template <class... Terms>
    void declare(const Query<Terms...>& query) const {
        for (const DataAccess& use : WorldInternals::view(query).state->uses()) needs.access.uses.push_back(use);
    }
};

/// What `Parameter::argument` gets on each run of a system.
struct RunContext {
    World& world;
    Scratch& scratch;
    ScheduleProbe* probe = nullptr;
};

/// The default `matched` and `finish` of a system's Parameter.
struct ParameterDefaults {
    /// Whether the parameter has something to work on, for `Placement::only_if_matched`.
    static bool matched(const World& /*world*/) { return true; }
    /// Called after each run of the system. `completed` is false if the system threw.
    static void finish(World& /*world*/, bool /*completed*/) {}
};

/// Injects one parameter of type P into a system. The constructor declares what the parameter needs, and `argument`
/// makes its value for a run.
template <class P>
struct Parameter : ParameterDefaults {
    explicit Parameter(ParameterContext /*binding*/) {
        static_assert(
            std::is_void_v<P>,
            "A system's parameter must be a Query, a Lookup, a RelationLookup, a reference or pointer to a singleton, "
            "Commands&, EventReader<T>&, EventWriter<T>&, Scratch&, JobSystem&, const World& or World&");
    }
    static P argument(const RunContext& sources);
};

/// Whether P is a Query or a look-up, which a system may take by value or by reference with the same meaning.
template <class P>
inline constexpr bool is_handle = false;
template <class... Terms>
inline constexpr bool is_handle<Query<Terms...>> = true;
template <class T>
inline constexpr bool is_handle<Lookup<T>> = true;
template <class R>
inline constexpr bool is_handle<RelationLookup<R>> = true;

struct SingletonParameter : ParameterDefaults {
    /// The access of a singleton parameter. Refuses a type that has a Parameter of its own under another spelling, such
    /// as `const Commands&`, which would otherwise pass for a singleton.
    template <class Written, class T = std::remove_const_t<Written>>
    static constexpr DataAccess use() {
        static_assert(std::is_base_of_v<SingletonParameter, Parameter<T&>> &&
                          std::is_base_of_v<SingletonParameter, Parameter<const T&>> && !is_handle<T>,
                      "This type is no singleton, and a system must take it in its own form: const Space&, Commands&, "
                      "EventReader<T>&, EventWriter<T>&, Scratch&, JobSystem&, const World& or World&");
        return singleton_use<Written>();
    }
};

template <class T>
struct Parameter<T&> : SingletonParameter {
    explicit Parameter(ParameterContext binding) { binding.needs.require(use<T>()); }
    static bool matched(const World& world) { return world.has_singleton<T>(); }
    static T& argument(const RunContext& sources) { return sources.world.singleton<T>(); }
};

template <class T>
struct Parameter<T*> : SingletonParameter {
    explicit Parameter(ParameterContext binding) { binding.needs.access.uses.push_back(use<T>()); }
    static T* argument(const RunContext& sources) { return sources.world.try_singleton<T>(); }
};

template <class... Terms>
struct Parameter<Query<Terms...>> {
    explicit Parameter(ParameterContext binding) : query(binding.world.query<Terms...>()) {
        binding.needs.add_query(WorldInternals::view(query));
    }
    bool matched(const World& /*world*/) const { return !query.empty(); }
    Query<Terms...>& argument(const RunContext& /*sources*/) { return query; }

    /// Advances the query's change filter. The checkpoint is taken after the run, so a system does not see its own
    /// writes as changes.
    void finish(World& world, bool completed) {
        if (completed && WorldInternals::view(query).state->watches_changes()) query = query.since(world.checkpoint());
    }

    Query<Terms...> query;
};

template <class T>
struct Parameter<Lookup<T>> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : lookup(WorldInternals::lookup<T>(binding.world)) {
        binding.needs.access.uses.push_back({&accessed_info<T>(), !std::is_const_v<T>});
    }
    Lookup<T>& argument(const RunContext& /*sources*/) { return lookup; }

    Lookup<T> lookup;
};

template <class R>
struct Parameter<RelationLookup<R>> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : lookup(binding.world.relation<R>()) {
        binding.needs.access.uses.push_back({&relation_info<R>(), !std::is_const_v<R>});
    }
    RelationLookup<R>& argument(const RunContext& /*sources*/) { return lookup; }

    RelationLookup<R> lookup;
};

template <>
struct Parameter<Commands&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : commands(binding.needs.commands) {
        if (!commands) commands = std::make_unique<Commands>(binding.world);
    }
    Commands& argument(const RunContext& /*sources*/) const { return *commands; }

    std::unique_ptr<Commands>& commands;
};

template <class T>
struct Parameter<EventReader<T>&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : reader(binding.world) {
        binding.needs.access.uses.push_back(singleton_use<const EventChannel<T>>());
        using Source = typename UpdatedEvent<T>::Type;
        if constexpr (!std::is_same_v<Source, T>)
            binding.needs.access.uses.push_back(singleton_use<const EventChannel<Source>>());
        binding.needs.reader_slots.push_back({&reader.channel_, reader.slot_});
    }
    bool matched(const World& /*world*/) const { return !reader.empty(); }
    EventReader<T>& argument(const RunContext& /*sources*/) { return reader; }

    EventReader<T> reader;
};

template <class T>
struct Parameter<EventWriter<T>&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) : writer(binding.world) {
        binding.needs.access.uses.push_back(singleton_use<EventChannel<T>>());
    }
    EventWriter<T>& argument(const RunContext& /*sources*/) { return writer; }
    void finish(World& /*world*/, bool completed) { completed ? writer.deliver() : writer.discard(); }

    EventWriter<T> writer;
};

template <>
struct Parameter<World&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) { binding.needs.access.exclusive = true; }
    static World& argument(const RunContext& sources) { return sources.world; }
};

template <>
struct Parameter<const World&> : ParameterDefaults {
    explicit Parameter(ParameterContext binding) { binding.needs.access.reads_all = true; }
    static const World& argument(const RunContext& sources) { return sources.world; }
};

template <>
struct Parameter<JobSystem&> : ParameterDefaults {
    explicit Parameter(ParameterContext /*binding*/) {}
    static JobSystem& argument(const RunContext& sources) { return sources.world.jobs(); }
};

template <>
struct Parameter<Scratch&> : ParameterDefaults {
    explicit Parameter(ParameterContext /*binding*/) {}
    static Scratch& argument(const RunContext& sources) { return sources.scratch; }
};

template <class P>
using ParameterFor = Parameter<std::conditional_t<is_handle<std::remove_cvref_t<P>>, std::remove_cvref_t<P>, P>>;

}  // namespace shoal::detail
