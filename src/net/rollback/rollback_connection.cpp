#include "net/rollback/rollback_connection.hpp"

namespace shoal::detail::net {
namespace {

/// The most bytes of a transfer that wait in the transport, where they would delay all other reliable packets.
constexpr std::size_t max_transfer_backlog = 512 * 1024;
/// The longest that a client may hold a transfer up: by taking no chunk, or after the last, by not loading the save.
constexpr double max_transfer_seconds = 120;
/// Added to the time in which an acknowledgement should come, for jitter.
constexpr double resend_margin_seconds = 0.06;

}  // namespace

void RollbackConnection::invalidate_world() {
    stream_.reset();
    transfer_.reset();
    desync_.reset();
    knows_offer_ = has_loaded_ = false;
}

void RollbackConnection::begin_transfer(std::shared_ptr<const Transfer> transfer, double now) {
    invalidate_world();
    Offer offer = transfer->offer;
    offer.transfer = transfer_id_ = static_cast<std::uint8_t>(transfer_id_ % UINT8_MAX + 1);
    send_reliable(write_offer(offer, context_.protocol));
    stream_.emplace(offer.offset);
    transfer_ = std::move(transfer);
    sent_bytes_ = 0;
    transferred_at_ = now;
}

std::size_t RollbackConnection::send_chunk(double now) {
    if (!transfer_ || context_.link.endpoint().backlog(connection_) > max_transfer_backlog) return 0;
    const std::string_view chunk = std::string_view(transfer_->bytes).substr(sent_bytes_, chunk_bytes);
    send_reliable(write_chunk(chunk));
    sent_bytes_ += chunk.size();
    transferred_at_ = now;
    if (sent_bytes_ == transfer_->bytes.size()) transfer_.reset();
    return chunk.size();
}

void RollbackConnection::send_frames(bool is_due, bool is_running, double now) {
    if (!is_due && !needs_keep_alive(now)) return;
    StreamSender::Range range{0, 0};
    if (stream_ && knows_offer_ && stream_->acknowledged() >= log_.begin_offset()) {
        const int redundancy = redundancy_for(channel_.loss());
        const double timeout =
            channel_.round_trip() + (redundancy + 1) * context_.interval * double{context_.dt} + resend_margin_seconds;
        range = stream_->next(log_.end_offset(), redundancy, timeout, now);
    }
    const SnapshotHeader header{log_.end_tick(), inputs_.take_ack()};
    do {
        const StreamOffset to = std::min(range.to, range.from + static_cast<StreamOffset>(max_segment_bytes));
        channel_.begin_datagram(packet_, now);
        write_server_datagram(
            packet_, {header, is_running, range.from, std::string(to > range.from ? log_.bytes(range.from, to) : "")});
        context_.link.send(connection_, Delivery::unreliable, channel_.seal_datagram(packet_, now));
        range.from = to;
    } while (range.from < range.to);
}

Status RollbackConnection::check_progress(double now) const {
    if (stream_ && stream_->acknowledged() < log_.begin_offset())
        return Error{"it could not keep up with the server's frames"};
    if (stream_ && !has_loaded_ && now - transferred_at_ > max_transfer_seconds)
        return Error{concat({"it did not load the world in ", max_transfer_seconds, " seconds"})};
    return {};
}

Status RollbackConnection::read_datagram(SecureChannel::Datagram& datagram) {
    const ClientProgress progress = read_progress(datagram.in, log_.end_offset());
    if (!read_inputs(datagram.in, batch_, context_.protocol, log_.end_tick()))
        return Error{"it sent a malformed packet"};
    if (batch_.avatar != static_cast<NetId>(id_ + 1)) return Error{"it sent input for another player"};
    // A datagram that arrives out of order adds nothing: the newer one has repeated its inputs.
    if (!datagram.is_newest) return {};
    if (const Status valid = inputs_.add(batch_, log_.end_tick()); !valid)
        return Error{concat({"it sent an input that is out of range: ", valid.error().message})};
    if (!stream_ || progress.transfer != transfer_id_) return {};
    if (progress.received > log_.end_offset()) return Error{"it acknowledged frames that do not exist"};
    stream_->acknowledge(progress.received);
    knows_offer_ = true;
    has_loaded_ = has_loaded_ || (progress.has_loaded && !transfer_);
    return {};
}

Status RollbackConnection::read_payload(PayloadType type, BitReader& in, World& /*world*/, int /*id*/) {
    if (type == PayloadType::desync) {
        const std::optional<Tick> tick = read_desync(in);
        desync_ = tick;
        if (tick && *tick <= log_.end_tick()) return {};
    } else if (const std::optional<HashReport> report =
                   type == PayloadType::hashes ? read_hash_report(in) : std::nullopt) {
        reports_.push_back(*report);
        if (report->first + std::ssize(report->hashes) <= log_.end_tick()) return {};
    }
    return Error{"it sent a malformed packet"};
}

}  // namespace shoal::detail::net
