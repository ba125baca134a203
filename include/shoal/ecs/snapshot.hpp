#pragma once

#include <shoal/ecs/world.hpp>

#include <optional>

namespace shoal {

namespace detail {
struct Image;
}
namespace serialization {
class WorldBuilder;
}

/// A world at one moment, in memory. Restored, the world goes on exactly as it did from that moment.
///
/// It holds the entities with their ids and order, the ids that come next, every component, enable bit and shared
/// value, and every singleton that is not transient. Of the systems outside the initialization and presentation groups
/// it holds the switches, the unread events, and what their change filters have yet to see. It cannot hold the data
/// members of a system object.
///
/// Capturing and restoring both need the world to themselves, as a structural change does. Both first call
/// `create` on the systems that are new, so that what those make is not lost, or made twice.
class Snapshot {
public:
    Snapshot();
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    /// Replaces what it held, and reuses that memory. The error names a type that cannot be copied, or a system whose
    /// commands are still waiting; it then holds what it did before.
    Status capture(World& world);

    /// Makes a world, which may be another one, what the captured one was. No hooks are called, singletons keep their
    /// addresses, and commands that were waiting in its schedules are dropped. It fails a check if it is `empty`.
    void restore(World& world) const;

    bool empty() const { return !image_; }

    /// Its size. Of the heap memory that values own, it can count only that of reflected fields.
    std::size_t bytes() const;

private:
    friend class serialization::WorldBuilder;

    std::unique_ptr<detail::Image> image_;
};

/// How far a History reaches. It forgets its oldest snapshots to stay within both limits, but never its newest.
struct HistoryOptions {
    std::size_t max_snapshots = 600;
    std::size_t max_bytes = std::size_t{512} << 20;
};

/// A ring of snapshots of one world, by tick. Each shares with the one before it the arrays that have not changed.
class History {
public:
    /// `world` must outlive it.
    explicit History(World& world, const HistoryOptions& options = {});
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    /// Captures the world, in place of any snapshots of this tick or later ones.
    Status record(std::uint64_t tick);

    /// Restores the latest snapshot that is not after `tick`, and returns its tick. The later ones stay.
    std::optional<std::uint64_t> restore(std::uint64_t tick);

    /// The tick of the snapshot that `restore` would take.
    std::optional<std::uint64_t> latest_until(std::uint64_t tick) const;

    void forget_before(std::uint64_t tick);
    void forget_after(std::uint64_t tick);
    void clear();

    /// The ticks that it has, in order.
    std::span<const std::uint64_t> ticks() const { return ticks_; }

    /// The size of all its snapshots, counting shared arrays once.
    std::size_t bytes() const;

private:
    World& world_;
    HistoryOptions options_;
    std::vector<std::uint64_t> ticks_;
    std::vector<std::unique_ptr<detail::Image>> images_;
    /// The last that was forgotten, whose memory the next will use.
    std::unique_ptr<detail::Image> spare_;
};

/// What `copy_entities` takes along.
struct CopyOptions {
    bool cleanup_components = false;
};

/// Copies living entities and their groups into a world, which may be their own, and returns the copies of `entities`.
/// References among them lead to the copies, and those to any other entity become default handles. The values of
/// chunk components are left behind. The error names a component that cannot be copied, and then
/// nothing has changed.
Result<std::vector<Entity>> copy_entities(const World& from, std::span<const Entity> entities, World& to,
                                          const CopyOptions& options = {});

}  // namespace shoal
