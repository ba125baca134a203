#pragma once

#include <shoal/core/detail/plain_vector.hpp>

#include <deque>

#include "net/datagrams.hpp"
#include "net/ledger.hpp"
#include "net/line.hpp"
#include "net/records.hpp"

namespace shoal::detail::net {

/// What one client is owed, and what it has. Each slot has its own acknowledged baseline, so no later packet can hide
/// that an earlier one was lost.
class Feed {
public:
    struct Request {
        SnapshotHead head;
        vec3 viewpoint{0};
        /// It is in every snapshot, whatever the budget, since a client must hear also that it has not moved.
        NetId avatar = 0;
        const Word* exact_avatar = nullptr;
        double budget_bytes = 0;
        /// After so many ticks without an acknowledgement, a record counts as lost.
        Tick patience = 0;
    };

    explicit Feed(const Contract& contract) : contract_(contract), records_(contract) {}

    /// Appends one sealed datagram or more. At most once for each tick of the ledger.
    void write(const Ledger& ledger, const Request& request, Line& line, double now, std::vector<std::string>& out);
    /// One with no records, at any time.
    void write_empty(const SnapshotHead& head, Line& line, double now, std::vector<std::string>& out);

    void acknowledge(const Arrivals& arrivals, Tick tick);
    /// Takes all that is on its way for lost, and frees its memory.
    void give_up_flights();

    void report(std::vector<NetStats::Share>& shares) { records_.report(shares); }

private:
    enum class Phase : std::uint8_t { absent, shown, leaving };

    /// Of one slot.
    struct Standing {
        NetId id = 0;
        Phase phase = Phase::absent;
        bool exact = false;
        /// Of its last record, in bits. Zero until the client may have heard of anything here.
        std::uint16_t cost = 0;
        /// When this phase began. Acknowledgements of what was sent earlier are void.
        Tick since = never;
        Tick sent = never;
        Tick acknowledged = never;
    };

    /// A datagram on its way. Each of its records is a slot, a span, a count, and that many words of a Sample.
    struct Flight {
        std::int64_t number = 0;
        Tick tick = 0;
        PlainVector<Word> records;
    };

    /// A quarter of an octave of priority. 0 is for what need not be sent.
    using Urgency = std::uint8_t;
    static constexpr Urgency highest_urgency = 255;

    Urgency assess(const Ledger::Spot& spot, Standing& standing, const Request& request) const;
    /// Fills `chosen_`.
    void choose(std::span<const Ledger::Spot> spots, const Request& request, double budget);
    /// False if the packet has no room.
    bool write_record(const Ledger& ledger, std::uint32_t slot, const Request& request);
    void begin_packet(const SnapshotHead& head, Line& line, double now);
    void end_packet(Line& line, double now, std::vector<std::string>& out);
    void land(const Flight& flight);
    void retire(Flight& flight);

    const Contract& contract_;
    std::vector<Standing> standings_;
    std::vector<Sample> baselines_;
    std::deque<Flight> flights_;
    /// In bits: what records without a baseline have lately taken.
    std::uint16_t fresh_cost_ = 96;

    /// Members only so that steady use allocates little.
    std::vector<Urgency> urgencies_;
    std::vector<std::uint32_t> chosen_;
    std::vector<PlainVector<Word>> spare_;
    RecordWriter records_;
    BitWriter packet_;
    Flight boarding_;
};

}  // namespace shoal::detail::net
