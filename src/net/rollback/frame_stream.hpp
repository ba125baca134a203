#pragma once

#include <deque>
#include <map>

#include "net/packets/limits.hpp"
#include "net/rollback/input_frame.hpp"

// The confirmed frames go to each client as one stream of bytes over datagrams. A reliable packet that is lost would
// hold up all later ones for a round trip, so each byte is sent in several datagrams instead (forward redundancy), and
// only the rare loss of all those is mended by resending. A frame is encoded once, however many clients there are.
namespace shoal::detail::net {

/// A position in the stream, in bytes since the session began.
using StreamOffset = std::int64_t;

/// In how many consecutive datagrams something should be sent, for it to be lost about once in a thousand times. Two
/// are the least, since jitter reorders datagrams on any link.
inline int redundancy_for(double loss) { return loss < 0.03 ? 2 : loss < 0.15 ? 3 : 4; }

/// The server's confirmed frames of the recent past, both decoded and as the stream.
class FrameLog {
public:
    /// `blank` stands for the frame before `first`. The log keeps `capacity` ticks.
    FrameLog(const CompiledProtocol& protocol, InputFrame blank, Tick first, Tick capacity);

    void append(InputFrame frame);

    /// The tick of the next frame to be appended.
    Tick end_tick() const { return first_tick_ + std::ssize(entries_); }
    /// Whether a client could start at this tick: the log has all from the frame before it on.
    bool reaches(Tick tick) const { return tick > first_tick_ && tick <= end_tick(); }
    const InputFrame& frame(Tick tick) const { return entries_[static_cast<std::size_t>(tick - first_tick_)].frame; }
    /// Where the frame of a tick that the log `reaches` starts.
    StreamOffset offset_of(Tick tick) const { return entries_[static_cast<std::size_t>(tick - 1 - first_tick_)].end; }

    StreamOffset begin_offset() const { return entries_.front().end; }
    StreamOffset end_offset() const { return entries_.back().end; }
    std::string_view bytes(StreamOffset from, StreamOffset to) const {
        return std::string_view(bytes_).substr(static_cast<std::size_t>(from - bytes_offset_),
                                               static_cast<std::size_t>(to - from));
    }

private:
    struct Entry {
        InputFrame frame;
        StreamOffset end;
    };

    const CompiledProtocol& protocol_;
    Tick capacity_;
    std::deque<Entry> entries_;
    Tick first_tick_;
    std::string bytes_;
    StreamOffset bytes_offset_ = 0;
    BitWriter scratch_;
};

/// Decides which part of the stream one client is sent next.
class StreamSender {
public:
    /// The most bytes in one send.
    static constexpr StreamOffset max_burst = 16 * 1024;

    struct Range {
        StreamOffset from;
        StreamOffset to;
    };

    explicit StreamSender(StreamOffset start) : acknowledged_(start), sent_(start) {}

    /// The client has all of the stream before this offset.
    StreamOffset acknowledged() const { return acknowledged_; }
    void acknowledge(StreamOffset offset);

    /// The bytes to send now: what is new before `end`, with what was new in the last `redundancy - 1` sends. If a byte
    /// has gone unacknowledged for `timeout` seconds, all from there on counts as new again (go-back-N).
    Range next(StreamOffset end, int redundancy, double timeout, double now);

private:
    struct InFlight {
        StreamOffset end;
        double sent_at;
    };

    StreamOffset acknowledged_;
    StreamOffset sent_;
    std::deque<InFlight> in_flight_;
    /// Where the new bytes of the latest sends started.
    std::deque<StreamOffset> recent_starts_;
};

/// Puts the segments of the stream in order on a client, and decodes its frames.
class StreamReceiver {
public:
    /// Starts at the offset of some tick's frame. `previous` is the frame before that.
    StreamReceiver(const CompiledProtocol& protocol, StreamOffset start, InputFrame previous)
        : protocol_(protocol), end_(start), latest_(std::move(previous)) {}

    /// The offset before which all has arrived.
    StreamOffset end() const { return end_; }

    /// Takes in a segment, and appends the frames that it completes. Returns false if one is malformed.
    bool add(StreamOffset offset, std::string_view segment, std::deque<InputFrame>& frames);

private:
    /// The most segments that wait behind a gap. Any more are dropped, and will come again.
    static constexpr std::size_t max_early_segments = 256;

    const CompiledProtocol& protocol_;
    StreamOffset end_;
    InputFrame latest_;
    /// The start of a frame whose rest has yet to come.
    std::string unread_;
    std::map<StreamOffset, std::string> early_;
};

}  // namespace shoal::detail::net
