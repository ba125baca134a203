#pragma once

#include <shoal/core/type_registration.hpp>
#include <shoal/core/value_array.hpp>
#include <shoal/ecs/snapshot.hpp>
#include <shoal/ecs/untyped/views.hpp>

#include <algorithm>
#include <string>
#include <unordered_map>

/// What a file format needs beside the untyped API, to store a world so that it goes on exactly as it would have: the
/// ids that come next, how far each system has got, and a way to rebuild the tables row for row.
namespace shoal::serialization {

/// The part of the simulation's state that a world's schedules keep. Everything is found by name, so that it suits
/// another process, whose other systems may differ.
///
/// A Checkpoint means nothing in another world, and only the order of checkpoints matters. So those of the change
/// filters are numbered 0, 1, 2, and the time of a write is stored as its *rank*: how many of them it is later than.
struct ScheduleProgress {
    /// A change version, as the number of the change filters' checkpoints that it is later than.
    using Rank = std::uint32_t;

    /// The stored state of a system or a group.
    struct System {
        std::string name;
        bool switched_on = true;
        /// For each of the system's queries that has a change filter, the rank at which it last ran.
        std::vector<Rank> checkpoints;
    };

    /// The stored position of one EventReader.
    struct Reader {
        std::string name;
        /// How many of the newest events the reader has yet to see.
        std::uint64_t unread = 0;
        /// How many events were dropped before the reader saw them.
        std::uint64_t missed = 0;
    };

    /// The events of one type that some reader has not seen.
    struct UnreadEvents {
        ValueArray events;
        std::vector<Reader> readers;
    };

    /// The systems and groups of the simulation.
    std::vector<System> systems;
    /// One entry for each type of event that has a reader with unread or missed events.
    std::vector<UnreadEvents> unread_events;
    /// The rank of a write that is later than every checkpoint.
    Rank top_rank = 0;
};

/// A change to one chunk of a table, with its time as a rank.
struct RankedChange {
    /// The chunk's index in its table.
    std::uint32_t chunk = 0;
    ScheduleProgress::Rank rank = 0;
    /// The component that has changed, or null if an entity has entered or left the chunk.
    const TypeInfo* type = nullptr;
    /// For a sparse component or a relation: whether a value or a pair came or went, rather than was written.
    bool rearranged = false;
};

/// Turns the times of a world's writes into the ranks of a ScheduleProgress.
class VersionRanks {
public:
    VersionRanks() = default;
    /// Ranks versions among these checkpoints, which may come in any order.
    explicit VersionRanks(std::vector<Checkpoint> checkpoints);

    /// The number of distinct checkpoints that `written` is later than.
    ScheduleProgress::Rank operator()(Checkpoint written) const {
        return static_cast<ScheduleProgress::Rank>(std::ranges::lower_bound(checkpoints_, written) -
                                                   checkpoints_.begin());
    }

    /// The lowest rank that a write can have: 1 if some change filter has never run, and otherwise 0.
    ScheduleProgress::Rank settled_rank() const { return (*this)(Checkpoint{1}); }
    /// The latest version that has that rank. Every filter that has ever run has seen the writes until then.
    Checkpoint settled_until() const {
        return settled_rank() < checkpoints_.size() ? checkpoints_[settled_rank()] : Checkpoint{UINT64_MAX};
    }

private:
    std::vector<Checkpoint> checkpoints_;
};

// Writing a world to a file.

/// Call this before storing or replacing a world. It fails a check unless the caller has the world to itself, and calls
/// `create` on the systems that are new. `action` completes "cannot ...".
void prepare(World& world, const char* action);

/// Captures the progress of a world's schedules, and sets `ranks` to rank the world's change versions to match. The
/// error names a system whose commands are waiting, or an event that cannot be copied.
Result<ScheduleProgress> capture_progress(const World& world, VersionRanks& ranks);

/// The ids that no entity has. First come the free ones with their next generations, of which the last is used first.
/// Then come the indices that have run out of generations, with generation 0.
std::vector<Entity> unused_ids(const World& world);

/// The state outside the world that belongs in its saves. `RunHooks::add_state` adds to it.
std::vector<detail::ExternalStateEntry>& external_state(World& world);

// Reading a world from a file.

/// Rebuilds a stored world in a scratch World, where the caller can check it before the real one changes.
class WorldBuilder {
public:
    /// One component of a table.
    struct Component {
        /// The component's type, which must have a default value.
        const TypeRegistration* type;
        /// The value of a shared component. Null for every other kind.
        const void* shared = nullptr;
    };

    /// Starts with an empty world. `jobs` must outlive the builder.
    explicit WorldBuilder(JobSystem& jobs) : world_(jobs) {}

    /// The scratch world, for setting singletons and for checking what has been built.
    World& world() { return world_; }

    /// Sets the entity ids, before any row is added. `ids` has each index of the world once: the `unused_ids`, and then
    /// the id of every row that will be added, from the last to the first.
    void set_ids(std::span<const Entity> ids);

    /// The table (archetype) for these components, which must be distinct, not sparse, and fit in a chunk. The table
    /// has rows if `add_rows` has added some.
    untyped::ArchetypeView table(std::span<const Component> components);

    /// The memory that `rows` rows of a table would take, for holding a file to a limit.
    static std::uint64_t bytes_needed(const untyped::ArchetypeView& table, std::size_t rows);

    /// Adds rows with default values to the `table` of these components. No hook is called.
    void add_rows(std::span<const Component> components, std::size_t rows);

    /// A column of the scratch world to fill. Unlike `ChunkView::column_to_write`, this also gives the components that
    /// the world manages, so the caller must validate those.
    static untyped::ColumnView column_to_fill(const untyped::ChunkView& chunk, std::size_t column);

    /// Says when a chunk of a table changed, for change filters. Of several ranks for one thing, the highest counts.
    void mark(const untyped::ArchetypeView& table, const RankedChange& change) {
        changes_[table.id()].push_back(change);
    }
    /// Makes change filters see every chunk, whatever has been marked. Call it if entities have changed their tables.
    void mark_everything() { marks_everything_ = true; }

    /// Destroys the remains of entities that have no cleanup component left, which would otherwise wait for ever.
    void destroy_empty_remains();

    /// The built world, ready to be restored into the real one. The error names a type that cannot be copied.
    Result<Snapshot> finish(ScheduleProgress progress);

private:
    detail::Archetype& archetype_for(std::span<const Component> components);

    World world_;
    /// By the id of the archetype.
    std::unordered_map<std::uint64_t, std::vector<RankedChange>> changes_;
    bool marks_everything_ = false;
};

/// What restoring `progress` into a world would lose: one sentence for each disabled system, and each reader with
/// unread events, that the world does not have.
std::vector<std::string> what_would_be_lost(const ScheduleProgress& progress, const World& world);

/// For the owner of a world: `is_needed` tells which singletons it cannot do without, so that no load removes them.
void require_singletons(World& world, Function<bool(const TypeInfo& type, const void* value)> is_needed);

/// Whether the world's owner, or a system that is switched on, would fail without this singleton.
bool is_required(World& world, const TypeInfo& singleton);

/// Marks all events as read for the systems outside the simulation. Call this after resimulating, so that presentation
/// does not get the same events twice.
void skip_presentation_events(World& world);

}  // namespace shoal::serialization
