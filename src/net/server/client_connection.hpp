#pragma once

#include <shoal/net/server.hpp>

#include "net/security/rate_limit.hpp"
#include "net/server/client_replicator.hpp"
#include "net/server/input_queue.hpp"
#include "net/transport/link_simulator.hpp"

namespace shoal::detail::net {

/// The server's state for one connected client: its channel, inputs, replication and rate limits. When a `receive_`
/// function returns an error, the server must end the connection for that reason.
class ClientConnection {
public:
    /// The parts of the server that all its connections use.
    struct Context {
        const CompiledProtocol& protocol;
        const ServerOptions& options;
        const ReplicationTable& table;
        SimulatedLink& link;
        float dt;
        /// The ticks between two snapshots to one client.
        int interval;
    };

    ClientConnection(const Context& context, ConnectionId connection, SecureChannel channel);

    ConnectionId connection() const { return connection_; }
    const SecureChannel& channel() const { return channel_; }
    InputQueue& inputs() { return inputs_; }
    const InputQueue& inputs() const { return inputs_; }
    ClientReplicator& replicator() { return replicator_; }
    /// Whether the client has sent its disconnect packet, and so listens no more.
    bool has_left() const { return has_left_; }

    /// Takes in a datagram of inputs and acknowledgements. Anyone could have sent one that fails authentication, so
    /// that only adds to `rejected`, and is no error.
    Status receive_datagram(std::string_view packet, double now, std::uint64_t& rejected);
    /// Takes in a reliable packet. A message becomes a `Received` event in `world`, from the peer `id`.
    Status receive_reliable(std::string_view packet, double now, World& world, int id);

    /// Whether a reliable payload fits in the client's backlog of undelivered packets.
    bool has_room_for(const BitWriter& payload) const;
    /// Seals and sends a reliable payload. Returns false, and sends nothing, if the client's backlog is full.
    bool send_reliable(const BitWriter& payload);

    /// Encodes and seals a snapshot within the client's bandwidth, for `send_datagrams` to send. It writes nothing that
    /// connections share, so all may write their snapshots in parallel.
    void write_snapshot(const World& world, Entity avatar, vec3 viewpoint, double now);
    /// Queues an empty snapshot if the client has been sent no datagram for a while.
    void keep_alive(double now);
    /// Hands the queued datagrams to the transport. Returns whether there were any.
    bool send_datagrams();

private:
    /// An avatar that the client was given, and when a snapshot last told the client so.
    struct AvatarGrant {
        NetId id;
        double told_at;
    };

    void note_avatar(NetId avatar, double now);

    Context context_;
    ConnectionId connection_;
    SecureChannel channel_;
    ClientReplicator replicator_;
    InputQueue inputs_;
    TokenBucket bandwidth_;
    /// The bytes of reliable packets that have yet to be deducted from the budget of snapshots.
    double reliable_debt_ = 0;
    TokenBucket datagram_limit_;
    TokenBucket message_limit_;
    /// The entities for which the client may send input. Inputs for a former avatar may still be on their way.
    std::vector<AvatarGrant> avatar_grants_;
    bool has_left_ = false;
    InputBatch batch_;
    std::vector<std::string> queued_datagrams_;
};

}  // namespace shoal::detail::net
