#pragma once

#include "net/packets/input_codec.hpp"
#include "net/packets/limits.hpp"
#include "net/packets/predicted_state.hpp"
#include "net/protocol/compiled_protocol.hpp"

// Encodes and decodes the datagrams of a snapshot. After SecureChannel's acknowledgements, each has a SnapshotHeader
// and then one *record* for each entity that it updates, in two runs that are each in the order of their slots. The
// *predicted run* has the entities that the client predicts, in exact layouts. They fill a snapshot's first datagrams,
// each of which tells how many there are in all. The second run has all other records.
//
// Records use delta compression: each holds the difference between the entity's row and a linear extrapolation of its
// *baseline*, which is a row that the client has acknowledged. A packet can be parsed without any baseline, so one that
// arrives out of order does no harm.
namespace shoal::detail::net {

/// The start of every snapshot packet: the tick whose state it carries, and how the client's inputs are arriving.
struct SnapshotHeader {
    Tick tick = 0;
    InputAck inputs = {};
};

void write_snapshot_header(BitWriter& out, const SnapshotHeader& header);
/// Decodes a header whose tick is close to `near`. Fails the reader if the header is malformed.
SnapshotHeader read_snapshot_header(BitReader& in, Tick near);

/// An entity's row at one tick, with its trend: how the row had changed since its own baseline. Server and client
/// compute the same samples, so that either can extrapolate from one.
struct Sample {
    Tick tick = never;
    /// The number of ticks over which the trend was measured, or 0 if there is no trend.
    std::uint32_t trend_ticks = 0;
    /// On a client: the `present` bits of the parts that fail validation, and so are not shown. The sample still serves
    /// as a baseline.
    Word invalid_parts = 0;
    /// The words of the row, followed by as many words of trend.
    Row words;

    Word usable_parts() const { return words[0] & ~invalid_parts; }
    bool moving() const { return (words[0] & RowLayout::moving) != 0; }
};

/// Fills `Sample::words` from a row and the baseline that it was sent against, if any. Returns `Sample::trend_ticks`.
std::uint32_t make_sample(const RowLayout& layout, const Word* row, const Sample* baseline, Tick tick, Word* words);

/// Fills `row` with the `layout.size()` words that `baseline` predicts for `tick`, or with zeros if it is null.
void extrapolate_row(const RowLayout& layout, const Sample* baseline, Tick tick, Word* row);

/// How many iterations ahead a loop over samples prefetches them.
inline constexpr std::size_t prefetch_distance = 8;

/// The most ticks by which a baseline may be older than the record that uses it.
inline constexpr Tick max_baseline_age = 1 << 30;

/// The start of a record: which entity it updates, and against which baseline.
struct RecordHeader {
    std::uint32_t slot = 0;
    /// Whether the client is to remove the slot's entity. A removal has no layout, age or generation.
    bool removal = false;
    LayoutId layout = 0;
    /// The age of the baseline in ticks. With 0 there is no baseline, and the record carries `generation` instead.
    std::uint32_t age = 0;
    std::uint32_t generation = 0;
    /// In the predicted run: whether the entity is the client's avatar.
    bool is_avatar = false;
    /// In the predicted run, without a baseline: for a predicted spawn, at how many ticks the entity has existed, up to
    /// `history_ticks`, and its key. For any other entity the count is 0.
    std::uint32_t spawn_ticks = 0;
    std::uint32_t spawn_key = 0;
};

/// The adaptive coding state that a RecordWriter and a RecordReader both build up from the records of one packet, to
/// shorten the later ones. It also counts the bits of each component for NetStats.
class RecordContext {
public:
    explicit RecordContext(const CompiledProtocol& protocol);

    /// Adds to `shares` the bits and updates of the records since the last call.
    void report(std::vector<NetStats::Share>& shares);

protected:
    /// Chooses the order of a field group's exponential Golomb codes, from a moving average of their bit lengths.
    class GolombModel {
    public:
        unsigned order() const { return sixteenths_ > 12 ? (sixteenths_ - 12U) / 16 : 0; }
        void update(std::uint32_t code) {
            sixteenths_ = static_cast<std::uint16_t>((3U * sixteenths_ + 16U * std::bit_width(code)) / 4);
        }

    private:
        std::uint16_t sixteenths_ = 48;
    };

    /// Resets the coding state for a new packet.
    void reset(bool has_predicted_run);
    void begin_second_run() {
        in_predicted_run_ = false;
        next_slot_ = 0;
    }

    /// Returns the model of each field group of a record. Records without a baseline have models of their own.
    GolombModel* models_for(const RecordHeader& header) {
        return &models_[(2 * header.layout + (header.age == 0)) * stride_];
    }
    /// Adds the last record to the statistics: `by_group` has the bits of each changed group, and `bits` the total.
    void count_bits(const std::size_t* by_group, std::size_t bits);

    const CompiledProtocol& protocol_;
    /// The header of the packet's last record that was no removal.
    RecordHeader last_;
    std::uint32_t next_slot_ = 0;
    bool in_predicted_run_ = false;
    /// A bit for each field group that the last record changed.
    std::uint64_t last_changes_ = 0;

private:
    struct Usage {
        std::uint64_t bits = 0;
        std::uint64_t updates = 0;
    };

    /// The most field groups in any layout, which is the stride of `models_` and `usage_`.
    std::size_t stride_ = 0;
    std::vector<GolombModel> models_;
    /// The bits and updates not yet reported, for each layout and field group.
    std::vector<Usage> usage_;
};

/// Encodes the records of a snapshot packet.
class RecordWriter : public RecordContext {
public:
    using RecordContext::RecordContext;

    /// Starts a packet's records. With the snapshot's number of predicted entities, it starts the predicted run.
    void begin(BitWriter& packet, std::optional<std::size_t> predicted_count);
    /// Ends the predicted run, if it is open.
    void end_predicted_run(BitWriter& packet);
    /// Appends a record of `row` as a delta from `expected`; both may be null for a removal. If the packet is full,
    /// this writes nothing and returns false, and the caller must finish the packet. Any record fits in an empty
    /// packet.
    bool write(BitWriter& packet, const RecordHeader& header, const Word* row, const Word* expected);
    /// Appends the mark that ends a packet's records.
    void finish(BitWriter& packet);
};

/// Decodes the records of a snapshot packet.
class RecordReader : public RecordContext {
public:
    using RecordContext::RecordContext;

    /// Starts a packet's records. If it has a predicted run, returns the snapshot's number of predicted entities.
    std::optional<std::size_t> begin(BitReader& in);
    /// Decodes the next record into `header` and up to `RowLayout::max_columns` deltas, which the caller adds to the
    /// result of `extrapolate_row`. Returns false after the last record, or if the packet is malformed.
    bool read(BitReader& in, RecordHeader& header, Word* deltas);
};

}  // namespace shoal::detail::net
