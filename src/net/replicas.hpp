#pragma once

#include "net/records.hpp"

namespace shoal::detail::net {

/// A straight stretch of the way along which a replica is shown. Times are in ticks.
struct Leg {
    /// Of one lane.
    struct Course {
        double goal = 0;
        double slope = 0;
    };

    std::vector<Course> courses = {};
    double end = 0;
    double length = 0;
    /// When the next is due. A new sample makes that now.
    double expires = static_cast<double>(never);
    /// The index of the sample that gives all that does not blend, and its usable parts.
    std::uint32_t sample = 0;
    Word parts = 0;
};

/// What a client knows of one of the server's entities or singletons.
struct Replica {
    NetId id = 0;
    LayoutId layout = 0;
    /// Oldest first. It is never empty.
    std::vector<Sample> history = {};
    /// The tick of the baseline that the server used last. It may use any since.
    Tick pinned = never;
    /// From when the server no longer has it for this client.
    std::optional<Tick> ends = {};

    /// The rest is the Display's. The entity is the default until it is shown, and for a singleton.
    Entity entity = {};
    Leg leg = {};
};

/// Takes in the records of snapshots, in any order.
class Replicas {
public:
    explicit Replicas(const Contract& contract) : contract_(contract), records_(contract) {}

    /// The rest of a packet. Samples from `shown` on are still needed for display.
    Status take(BitReader& in, Tick tick, Tick shown);
    void report(NetStats& stats);

    std::span<Replica> all() { return all_; }
    /// The one that this client controls, if any.
    Replica* own();
    /// The last takes its place.
    void erase(std::size_t index);
    /// For a new connection: each ends at once, and nothing that was said of a slot counts.
    void start_over();

    /// Null unless it is shown, though it may have ended.
    Replica* shown_as(Entity entity);
    Entity entity_of(NetId id) const;
    NetId id_of(Entity entity) const;
    void set_entity(Replica& replica, Entity entity);

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Slot {
        /// Of its last record.
        Tick newest = never;
        std::uint32_t replica = none;
        /// The last that has ended, while it is still shown.
        std::uint32_t former = none;
    };

    std::uint32_t index_of(NetId id) const;
    Status apply(const RecordHead& head, Word* row, Tick tick, Tick shown);
    Replica* replica_for(const RecordHead& head, Slot& slot, Tick tick);

    const Contract& contract_;
    RecordReader records_;
    std::vector<Slot> slots_;
    std::vector<Replica> all_;
    /// The last that came exact, and when.
    NetId own_ = 0;
    Tick own_at_ = never;
    /// By the index of an entity.
    std::vector<NetId> ids_;
    std::string refusal_;
};

}  // namespace shoal::detail::net
