#pragma once

#include "net/rollback/save_source.hpp"
#include "net/server/seated_client.hpp"

namespace shoal::detail::net {

/// A client of a rollback server: its transfer, its place in the stream of frames, and what it has asked for.
class RollbackConnection final : public SeatedClient {
public:
    RollbackConnection(const Context& context, const FrameLog& log, int id, ConnectionId connection,
                       SecureChannel channel)
        : SeatedClient(context, connection, std::move(channel)), log_(log), id_(id) {}

    /// Whether the client waits for a transfer to begin. It gets no frames meanwhile.
    bool needs_world() const { return !stream_; }
    void invalidate_world();
    /// Whether the client has loaded the last save that it was offered.
    bool has_loaded() const { return has_loaded_; }

    void begin_transfer(std::shared_ptr<const Transfer> transfer, double now);
    /// Sends the next chunk, unless there is none or the transport is behind. Returns the bytes that it has sent.
    std::size_t send_chunk(double now);

    /// Sends what is next in the stream if `is_due`, and otherwise at most a keep-alive.
    void send_frames(bool is_due, bool is_running, double now);
    /// The error says that the client has fallen too far behind.
    Status check_progress(double now) const;

    /// The tick at whose start the client has desynced, once for each time that it says so.
    std::optional<Tick> take_desync() { return std::exchange(desync_, std::nullopt); }
    std::vector<HashReport> take_hash_reports() { return std::exchange(reports_, {}); }

private:
    Status read_datagram(SecureChannel::Datagram& datagram) override;
    Status read_payload(PayloadType type, BitReader& in, World& world, int id) override;

    const FrameLog& log_;
    int id_;
    std::optional<StreamSender> stream_;
    /// The id of the latest transfer, when a part of it was last sent, and whether the client has got its Offer.
    std::uint8_t transfer_id_ = 0;
    double transferred_at_ = 0;
    bool knows_offer_ = false;
    bool has_loaded_ = false;
    /// Null once all of it is sent.
    std::shared_ptr<const Transfer> transfer_;
    std::size_t sent_bytes_ = 0;
    std::optional<Tick> desync_;
    std::vector<HashReport> reports_;
    InputBatch batch_;
    BitWriter packet_;
};

}  // namespace shoal::detail::net
