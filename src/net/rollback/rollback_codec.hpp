#pragma once

#include "net/packets/handshake_codec.hpp"
#include "net/packets/snapshot_codec.hpp"
#include "net/rollback/frame_stream.hpp"

// Encodes and decodes the packets of a rollback session. Each `read_` function returns nothing for a malformed one, and
// for a reliable one expects `in` to be past the PayloadType.
//
// A client gets its world by a *transfer*: an Offer, and then the bytes that it announces, in chunks. Each transfer
// also starts the stream of frames anew, from the tick of its save. A client that joins, one that has desynced, and all
// after an edit on the server are served in this one way.
namespace shoal::detail::net {

/// The most bytes in one chunk of a transfer.
inline constexpr std::size_t chunk_bytes = 16 * 1024;
/// The most bytes of the stream in one datagram.
inline constexpr std::size_t max_segment_bytes = max_payload - 64;
/// The number of ticks in one HashReport.
inline constexpr std::size_t ticks_per_report = 30;

/// The start of a transfer.
struct Offer {
    /// Tells the transfers of one connection apart. It is never 0.
    std::uint8_t transfer = 0;
    /// The tick at whose start the save was made, and the `short_hash` of that world.
    Tick tick = 0;
    std::uint32_t hash = 0;
    /// Where the frame of that tick starts in the stream, and the frame before it.
    StreamOffset offset = 0;
    InputFrame previous = {};
    /// The sizes of the save, and of the replay that follows it if this answers a desync.
    std::uint64_t save_bytes = 0;
    std::uint64_t replay_bytes = 0;
    /// The server's RollbackOptions of these names.
    int input_delay = 0;
    int window = 0;
    bool relay = false;
};

/// A datagram from the server.
struct ServerDatagram {
    /// The tick that the server runs next, and how the client's inputs are arriving.
    SnapshotHeader header;
    /// False while the server waits for players.
    bool is_running = false;
    StreamOffset offset = 0;
    std::string segment = {};
};

/// What a client's datagram says before its inputs.
struct ClientProgress {
    /// The last transfer that was offered to the client, and whether it has loaded that save.
    std::uint8_t transfer = 0;
    bool has_loaded = false;
    /// How much of the stream has arrived since that offer.
    StreamOffset received = 0;
};

/// For a relay to compare: a player's `short_hash` after each of `ticks_per_report` confirmed ticks.
struct HashReport {
    Tick first = 0;
    std::array<std::uint32_t, ticks_per_report> hashes = {};
};

BitWriter write_offer(const Offer& offer, const CompiledProtocol& protocol);
/// `blank` is a frame in which nobody is present.
std::optional<Offer> read_offer(BitReader& in, const InputFrame& blank, const CompiledProtocol& protocol);

BitWriter write_chunk(std::string_view bytes);
/// A chunk's bytes, which lie in the reader's own.
std::string_view read_chunk(const BitReader& in);

BitWriter write_roster(std::span<const std::string> names);
std::optional<std::vector<std::string>> read_roster(BitReader& in, std::size_t seats);

/// Says that the worlds first differ at the start of a tick. A client tells its server so, and a relay its clients.
BitWriter write_desync(Tick tick);
std::optional<Tick> read_desync(BitReader& in);

BitWriter write_hash_report(const HashReport& report);
std::optional<HashReport> read_hash_report(BitReader& in);

void write_server_datagram(BitWriter& out, const ServerDatagram& datagram);
/// The datagram's tick and offset are close to those given.
std::optional<ServerDatagram> read_server_datagram(BitReader& in, Tick near_tick, StreamOffset near_offset);

void write_progress(BitWriter& out, const ClientProgress& progress);
ClientProgress read_progress(BitReader& in, StreamOffset near);

}  // namespace shoal::detail::net
