#pragma once

#include "net/contract.hpp"
#include "net/limits.hpp"

// The body of a snapshot's packet: one record for each entity that it has news of, in the order of their slots.
//
// A record holds the difference between a row and a forecast. The forecast goes on in a straight line from a
// *baseline*: a row that the client has acknowledged, together with how that had changed since its own baseline. A
// packet can be parsed without any baseline, so one that has been overtaken does no harm.
namespace shoal::detail::net {

/// A row at one tick, as both sides know it.
struct Sample {
    Tick tick = never;
    /// The ticks over which its trend was taken, or 0.
    std::uint32_t span = 0;
    /// On a client: the parts that are not valid, and so not to be shown. The row is a baseline all the same.
    Word refused = 0;
    /// The row, and then its trend.
    Row words;

    Word usable_parts() const { return words[0] & ~refused; }
    bool moving() const { return (words[0] & Layout::moving) != 0; }
};

/// Fills the words of a Sample from a row, and the baseline against which that was sent, if any. Returns its span.
std::uint32_t take_sample(const Layout& layout, const Word* row, const Sample* baseline, Tick tick, Word* words);

/// `layout.size()` words. With no baseline they are 0.
void forecast(const Layout& layout, const Sample* baseline, Tick tick, Word* row);

/// Loops over samples ask the cache for each this many turns early.
inline constexpr std::size_t look_ahead = 8;

/// The most that a baseline may be older than its record.
inline constexpr Tick max_baseline_age = 1 << 30;

struct RecordHead {
    std::uint32_t slot = 0;
    /// Whether the client is to let go of the slot's entity. Nothing below then counts.
    bool removal = false;
    LayoutId layout = 0;
    /// Of the baseline, in ticks. With 0 there is none, and the record says the generation instead.
    std::uint32_t age = 0;
    std::uint32_t generation = 0;
};

/// What a writer and a reader learn alike from the records of one packet, to make the next ones shorter.
class RecordContext {
public:
    explicit RecordContext(const Contract& contract);

    /// For a new packet.
    void reset();

    /// Adds what the records have taken since the last call.
    void report(std::vector<NetStats::Share>& shares);

protected:
    /// How long the numbers of a group have lately been.
    class Level {
    public:
        unsigned order() const { return sixteenths_ > 12 ? (sixteenths_ - 12U) / 16 : 0; }
        void note(std::uint32_t code) {
            sixteenths_ = static_cast<std::uint16_t>((3U * sixteenths_ + 16U * std::bit_width(code)) / 4);
        }

    private:
        std::uint16_t sixteenths_ = 48;
    };

    /// For each group. Records with no baseline have their own.
    Level* levels_for(const RecordHead& head) { return &levels_[(2 * head.layout + (head.age == 0)) * stride_]; }
    /// What the last record took: for each group that has changed, and in all.
    void count(const std::size_t* by_group, std::size_t bits);

    const Contract& contract_;
    /// Of the last record.
    RecordHead last_;
    std::uint32_t next_slot_ = 0;
    std::uint64_t last_changes_ = 0;

private:
    struct Usage {
        std::uint64_t bits = 0;
        std::uint64_t updates = 0;
    };

    std::size_t stride_ = 0;
    std::vector<Level> levels_;
    /// For each layout and group.
    std::vector<Usage> usage_;
};

class RecordWriter : public RecordContext {
public:
    using RecordContext::RecordContext;

    /// `row` and `expected` may be null for a removal. If the packet has no room, this writes nothing and returns
    /// false, and the packet must then be finished. An empty one has room for any.
    bool write(BitWriter& packet, const RecordHead& head, const Word* row, const Word* expected);
    static void finish(BitWriter& out) { out.number(0, 1); }
};

class RecordReader : public RecordContext {
public:
    using RecordContext::RecordContext;

    /// Fills up to `Layout::max_lanes` words, which the forecast is to be added to. False after the last record, and
    /// if the reader has failed.
    bool read(BitReader& in, RecordHead& head, Word* differences);
};

}  // namespace shoal::detail::net
