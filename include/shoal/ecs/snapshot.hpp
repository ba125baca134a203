#pragma once

#include <shoal/ecs/world.hpp>

#include <optional>

namespace shoal {

namespace detail {
struct SnapshotData;
}
namespace serialization {
class WorldBuilder;
}

/// An in-memory copy of a world's state, for rollback. Once it is restored, the world goes on exactly as it did from
/// the moment of the capture.
///
/// A snapshot holds the entities with their ids and order, the ids that come next, every component, pair, enable bit
/// and shared value, and every singleton that is not transient. For the systems outside the initialization and
/// presentation groups, it holds whether they are enabled, their unread events, and what their change filters have yet
/// to see. It cannot hold the data members of a system object.
///
/// Capturing and restoring both need the world to themselves, as a structural change does. Both first call
/// `create` on the systems that are new, so that what those make is not lost, or made twice.
class Snapshot {
public:
    Snapshot();
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    /// Copies the world's state in place of what the snapshot held, and reuses that memory. The error names a type that
    /// cannot be copied, or a system whose commands are still waiting; the snapshot is then unchanged.
    Status capture(World& world);

    /// Gives `world`, which need not be the captured one, the captured state. No hooks are called, singletons keep
    /// their addresses, and commands that were waiting in its schedules are dropped. Fails a check if the snapshot is
    /// `empty`.
    void restore(World& world) const;

    bool empty() const { return !data_; }

    /// The snapshot's size in memory. Of the heap memory that values own, only that of reflected fields is counted.
    std::size_t bytes() const;

private:
    friend class serialization::WorldBuilder;

    std::unique_ptr<detail::SnapshotData> data_;
};

/// How far a History reaches. It forgets its oldest snapshots to stay within both limits, but never its newest.
struct HistoryOptions {
    std::size_t max_snapshots = 600;
    std::size_t max_bytes = std::size_t{512} << 20;
    /// Leaves out all that concerns systems and events. Such a history can record while commands are waiting, as they
    /// are in mid-tick. It serves to look at earlier values through `restore_into`, and cannot `restore`.
    bool values_only = false;
};

/// A ring buffer of snapshots of one world, by tick. Recording and restoring cost what has changed: they look only at
/// the chunks that may have been written, and each snapshot shares the rest with the one before it.
class History {
public:
    /// `world` must outlive the history.
    explicit History(World& world, const HistoryOptions& options = {});
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    /// Captures the world, in place of any snapshots of this tick or later ones.
    Status record(std::uint64_t tick);

    /// Restores the latest snapshot that is not after `tick`, and returns its tick. The later ones stay.
    std::optional<std::uint64_t> restore(std::uint64_t tick);

    /// Like `restore`, into another world. The history's own stays as it is.
    std::optional<std::uint64_t> restore_into(std::uint64_t tick, World& other) const;

    /// The tick of the snapshot that `restore` would take.
    std::optional<std::uint64_t> latest_until(std::uint64_t tick) const;

    void forget_before(std::uint64_t tick);
    void forget_after(std::uint64_t tick);
    void clear();

    /// The ticks that have a snapshot, in ascending order.
    std::span<const std::uint64_t> ticks() const { return ticks_; }

    /// The size of all the snapshots, counting shared arrays once.
    std::size_t bytes() const;

private:
    World& world_;
    HistoryOptions options_;
    std::vector<std::uint64_t> ticks_;
    std::vector<std::unique_ptr<detail::SnapshotData>> snapshots_;
    /// The sum of the snapshots' `own_bytes`.
    std::size_t own_bytes_ = 0;
    /// Forgotten snapshots, whose memory the next captures reuse. A rollback replaces several at once.
    static constexpr std::size_t max_spares = 16;
    std::vector<std::unique_ptr<detail::SnapshotData>> spares_;
};

/// What `copy_entities` takes along.
struct CopyOptions {
    bool cleanup_components = false;
};

/// Copies living entities and their groups into a world, which may be their own, and returns the copies of `entities`.
/// References among them lead to the copies, and those to any other entity become default handles. The values of
/// chunk components are left behind, and so are pairs with any other entity. The error names a component that cannot be
/// copied, and then nothing has changed.
Result<std::vector<Entity>> copy_entities(const World& from, std::span<const Entity> entities, World& to,
                                          const CopyOptions& options = {});

}  // namespace shoal
