#pragma once

#include "net/server/client_replicator.hpp"
#include "net/server/seated_client.hpp"

namespace shoal::detail::net {

/// A client of a replicating server, with its snapshots and its bandwidth.
class ClientConnection final : public SeatedClient {
public:
    ClientConnection(const Context& context, const ReplicationTable& table, ConnectionId connection,
                     SecureChannel channel);

    ClientReplicator& replicator() { return replicator_; }

    bool send_reliable(const BitWriter& payload) override;

    /// Encodes and seals a snapshot within the client's bandwidth, for `send_datagrams` to send. It writes nothing that
    /// connections share, so all may write their snapshots in parallel.
    void write_snapshot(const PredictedState& predicted, vec3 viewpoint, double now);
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

    Status read_datagram(SecureChannel::Datagram& datagram) override;
    /// A message becomes a `Received` event.
    Status read_payload(PayloadType type, BitReader& in, World& world, int id) override;
    void note_avatar(NetId avatar, double now);

    const ReplicationTable& table_;
    ClientReplicator replicator_;
    TokenBucket bandwidth_;
    /// The bytes of reliable packets that have yet to be deducted from the budget of snapshots.
    double reliable_debt_ = 0;
    /// The entities for which the client may send input. Inputs for a former avatar may still be on their way.
    std::vector<AvatarGrant> avatar_grants_;
    InputBatch batch_;
    std::vector<std::string> queued_datagrams_;
};

}  // namespace shoal::detail::net
