#pragma once

#include <shoal/net/server.hpp>

#include "net/packets/handshake_codec.hpp"
#include "net/security/rate_limit.hpp"
#include "net/security/secure_channel.hpp"
#include "net/server/input_queue.hpp"
#include "net/transport/link_simulator.hpp"

namespace shoal::detail::net {

/// What a server of either mode keeps for one connected client: its channel, its inputs and its rate limits. When a
/// `receive_` function returns an error, the server must end the connection for that reason.
class SeatedClient {
public:
    /// The parts of the server that all its connections use.
    struct Context {
        const CompiledProtocol& protocol;
        const ServerOptions& options;
        SimulatedLink& link;
        float dt;
        /// The ticks between two sends to one client.
        int interval;
    };

    SeatedClient(const Context& context, ConnectionId connection, SecureChannel channel);
    SeatedClient(const SeatedClient&) = delete;
    SeatedClient& operator=(const SeatedClient&) = delete;
    virtual ~SeatedClient() = default;

    ConnectionId connection() const { return connection_; }
    const SecureChannel& channel() const { return channel_; }
    InputQueue& inputs() { return inputs_; }
    const InputQueue& inputs() const { return inputs_; }
    /// Whether the client has sent its disconnect packet, and so listens no more.
    bool has_left() const { return has_left_; }

    /// Takes in a datagram of inputs and acknowledgements. Anyone could have sent one that fails authentication, so
    /// that only adds to `rejected`, and is no error.
    Status receive_datagram(std::string_view packet, double now, std::uint64_t& rejected);
    /// Takes in a reliable packet from the peer `id`, which may become an event in `world`.
    Status receive_reliable(std::string_view packet, double now, World& world, int id);

    /// Whether a reliable payload fits in the client's backlog of undelivered packets.
    bool has_room_for(const BitWriter& payload) const;
    /// Seals and sends a reliable payload. Returns false, and sends nothing, if the client's backlog is full.
    virtual bool send_reliable(const BitWriter& payload);

protected:
    // These two get packets that are authentic, and within the rate limits.
    virtual Status read_datagram(SecureChannel::Datagram& datagram) = 0;
    virtual Status read_payload(PayloadType type, BitReader& in, World& world, int id) = 0;

    /// Whether the client has been sent no datagram for so long that it needs one, if only an empty one.
    bool needs_keep_alive(double now) const;

    Context context_;
    ConnectionId connection_;
    SecureChannel channel_;
    InputQueue inputs_;

private:
    TokenBucket datagram_limit_;
    TokenBucket message_limit_;
    bool has_left_ = false;
};

}  // namespace shoal::detail::net
