#pragma once

#include <shoal/core/detail/uninitialized_vector.hpp>

#include <deque>

#include "net/packets/snapshot_codec.hpp"
#include "net/security/secure_channel.hpp"
#include "net/server/replication_table.hpp"

namespace shoal::detail::net {

/// Replicates the world to one client: interest management by range, priorities within a bandwidth budget, and delta
/// compression. Each slot has its own acknowledged baseline, so no later packet can hide that an earlier one was lost.
class ClientReplicator {
public:
    /// The parameters of one snapshot.
    struct Request {
        SnapshotHeader header;
        vec3 viewpoint{0};
        /// The entities that the client predicts. They are in every snapshot whatever the budget and their range, since
        /// a client must also learn that they have not moved.
        const PredictedState* predicted = nullptr;
        double budget_bytes = 0;
        /// After this many ticks without an acknowledgement, a record counts as lost, and its entity is due again.
        Tick loss_timeout = 0;
    };

    explicit ClientReplicator(const CompiledProtocol& protocol) : protocol_(protocol), records_(protocol) {}

    /// Appends a snapshot to `out`, as one or more sealed datagrams. Call it at most once for each tick of the table.
    void write(const ReplicationTable& table, const Request& request, SecureChannel& channel, double now,
               std::vector<std::string>& out);
    /// Appends a sealed datagram with a header and no records, as a keep-alive. It may be called at any time.
    void write_empty(const SnapshotHeader& header, SecureChannel& channel, double now, std::vector<std::string>& out);

    /// Makes the rows in the acknowledged packets the new baselines of their slots. `tick` is the server's present one.
    void acknowledge(const AckWindow& acks, Tick tick);
    /// Counts every unacknowledged packet as lost, and frees the memory that tracks it.
    void drop_packets_in_flight();

    void report(std::vector<NetStats::Share>& shares) { records_.report(shares); }

private:
    enum class Phase : std::uint8_t { absent, replicated, removing };

    /// What this client has been sent, and has acknowledged, of one slot of the ReplicationTable.
    struct SlotState {
        NetId id = 0;
        Phase phase = Phase::absent;
        /// Whether the client predicts the entity, and so gets it in its exact layout.
        bool exact = false;
        /// The size of the slot's last record, in bits. Zero while the client cannot have heard of any entity in the
        /// slot.
        std::uint16_t cost = 0;
        /// The tick at which `phase` began. Acknowledgements of records from before that tick are void.
        Tick since = never;
        Tick sent_at = never;
        Tick acked_tick = never;
    };

    /// A snapshot packet that awaits its acknowledgement. `records` holds, for each entity in it: the slot, the
    /// sample's `trend_ticks`, a word count n, and the first n of `Sample::words`.
    struct SentPacket {
        std::int64_t number = 0;
        Tick tick = 0;
        UninitializedVector<Word> records;
    };

    /// Send priority on a log scale: four steps double it. 0 means that the slot need not be sent.
    using Priority = std::uint8_t;
    static constexpr Priority highest_priority = 255;

    /// Updates a slot's phase from its distance to the viewpoint, and returns its priority for this snapshot.
    Priority prioritize(const ReplicationTable::Summary& summary, SlotState& state, bool is_predicted,
                        const Request& request) const;
    /// Fills `selected_` with the slots of highest priority that fit in `budget` bits beside the predicted ones, in the
    /// order of their numbers.
    void select_slots(std::span<const ReplicationTable::Summary> summaries, const Request& request, double budget);
    /// Appends a slot's record to the open packet. Returns false if the packet is full. `predicted` is the slot's
    /// row in the request, if it has one.
    bool write_record(const ReplicationTable& table, std::uint32_t slot, const PredictedRow* predicted,
                      const Request& request);
    void begin_packet(const SnapshotHeader& header, std::optional<std::size_t> predicted_count, SecureChannel& channel,
                      double now);
    void end_packet(SecureChannel& channel, double now, std::vector<std::string>& out);
    void apply_ack(const SentPacket& sent);
    void recycle(SentPacket& sent);

    const CompiledProtocol& protocol_;
    std::vector<SlotState> states_;
    std::vector<Sample> baselines_;
    std::deque<SentPacket> in_flight_;
    /// A moving average of the bits in a record that has no baseline: the estimated cost of a new entity.
    std::uint16_t new_entity_cost_ = 96;

    /// The priority of each slot. This member and those below are scratch space, kept to save allocations.
    std::vector<Priority> priorities_;
    std::vector<std::uint32_t> selected_;
    std::vector<UninitializedVector<Word>> spare_buffers_;
    RecordWriter records_;
    BitWriter packet_;
    SentPacket open_packet_;
};

}  // namespace shoal::detail::net
