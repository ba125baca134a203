#include "net/rollback/rollback_codec.hpp"

#include <shoal/net/rollback.hpp>

#include "net/security/sanitize_text.hpp"

namespace shoal::detail::net {
namespace {

/// Reads a tick, an offset or a size. The bound keeps sums of them far from overflowing.
std::int64_t read_count(BitReader& in) {
    const std::uint64_t count = in.u64();
    return count < std::uint64_t{1} << 48 ? static_cast<std::int64_t>(count) : in.fail();
}

int read_ticks_or_automatic(BitReader& in) {
    return static_cast<int>(in.golomb_below(RollbackOptions::max_window + 2)) + RollbackOptions::automatic;
}

}  // namespace

BitWriter write_offer(const Offer& offer, const CompiledProtocol& protocol) {
    BitWriter out = begin_payload(PayloadType::offer);
    out.bits(offer.transfer, 8);
    out.u64(offer.tick);
    out.u32(offer.hash);
    out.u64(offer.offset);
    write_frame(out, offer.previous, {std::vector<Row>(offer.previous.inputs.size())}, protocol);
    out.u64(offer.save_bytes);
    out.u64(offer.replay_bytes);
    out.golomb(offer.input_delay - RollbackOptions::automatic);
    out.golomb(offer.window - RollbackOptions::automatic);
    out.flag(offer.relay);
    return out;
}

std::optional<Offer> read_offer(BitReader& in, const InputFrame& blank, const CompiledProtocol& protocol) {
    Offer offer{static_cast<std::uint8_t>(in.bits(8)), read_count(in), in.u32(), read_count(in), blank};
    read_frame(in, offer.previous, protocol);
    offer.save_bytes = read_count(in);
    offer.replay_bytes = read_count(in);
    offer.input_delay = read_ticks_or_automatic(in);
    offer.window = read_ticks_or_automatic(in);
    offer.relay = in.flag();
    return offer.transfer != 0 ? if_finished(in, std::move(offer)) : std::nullopt;
}

BitWriter write_chunk(std::string_view bytes) {
    BitWriter out = begin_payload(PayloadType::chunk);
    BitCursor cursor = out.cursor(8 * bytes.size());
    for (const char byte : bytes) cursor.bits(static_cast<unsigned char>(byte), 8);
    out.commit(cursor);
    return out;
}

std::string_view read_chunk(const BitReader& in) { return in.bytes().substr(in.position() / 8); }

BitWriter write_roster(std::span<const std::string> names) {
    BitWriter out = begin_payload(PayloadType::roster);
    for (const std::string& name : names) out.text(name);
    return out;
}

std::optional<std::vector<std::string>> read_roster(BitReader& in, std::size_t seats) {
    std::vector<std::string> names(seats);
    for (std::string& name : names) name = sanitize_text(in.text(4 * max_name_characters), max_name_characters);
    return if_finished(in, std::move(names));
}

BitWriter write_desync(Tick tick) {
    BitWriter out = begin_payload(PayloadType::desync);
    out.u64(tick);
    return out;
}

std::optional<Tick> read_desync(BitReader& in) {
    const Tick tick = read_count(in);
    return if_finished(in, tick);
}

BitWriter write_hash_report(const HashReport& report) {
    BitWriter out = begin_payload(PayloadType::hashes);
    out.u64(report.first);
    for (const std::uint32_t hash : report.hashes) out.u32(hash);
    return out;
}

std::optional<HashReport> read_hash_report(BitReader& in) {
    HashReport report{read_count(in)};
    for (std::uint32_t& hash : report.hashes) hash = in.u32();
    return if_finished(in, report);
}

void write_server_datagram(BitWriter& out, const ServerDatagram& datagram) {
    write_snapshot_header(out, datagram.header);
    out.flag(datagram.is_running);
    out.text(datagram.segment);
    if (!datagram.segment.empty()) out.u32(static_cast<std::uint32_t>(datagram.offset));
}

std::optional<ServerDatagram> read_server_datagram(BitReader& in, Tick near_tick, StreamOffset near_offset) {
    ServerDatagram datagram{read_snapshot_header(in, near_tick), in.flag(), near_offset, in.text(max_segment_bytes)};
    if (!datagram.segment.empty()) datagram.offset = unwrap_counter(in.u32(), near_offset);
    return if_finished(in, std::move(datagram));
}

void write_progress(BitWriter& out, const ClientProgress& progress) {
    out.bits(progress.transfer, 8);
    out.flag(progress.has_loaded);
    out.u32(static_cast<std::uint32_t>(progress.received));
}

ClientProgress read_progress(BitReader& in, StreamOffset near) {
    return {static_cast<std::uint8_t>(in.bits(8)), in.flag(), unwrap_counter(in.u32(), near)};
}

}  // namespace shoal::detail::net
