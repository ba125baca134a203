#include <shoal/net/transport.hpp>

#include <enet/enet.h>

#include <cerrno>
#include <optional>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "net/packets/limits.hpp"
#include "net/transport/enet_screening.hpp"
#include "net/transport/ipv4.hpp"
#include "net/transport/types.hpp"

namespace shoal {
namespace detail::net {
namespace {

constexpr std::size_t udp_and_ip_bytes = 28;
/// ENet has a channel for each Delivery, numbered as its enumerators are.
constexpr std::size_t channel_count = 2;
/// The most datagrams that ENet reads in one call of `enet_host_service`.
constexpr enet_uint32 datagrams_per_service = 256;
constexpr int max_services_per_poll = 32;
/// ENet's own time-out. It is longer than any `ServerOptions::timeout`, so that the latter decides.
constexpr enet_uint32 enet_timeout_ms = 90'000;
/// ENet's MTU: the most bytes in one UDP datagram. With the UDP and IP headers that stays under the 1280 bytes that
/// nearly every path carries.
constexpr std::size_t max_udp_payload = 1232;

// ENet would fragment a longer unreliable packet, and send the pieces reliably.
static_assert(Transport::max_unreliable_bytes + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment) <=
              max_udp_payload);

/// An ENet host: connections over one non-blocking UDP socket.
class EnetEndpoint final : public Transport::Endpoint {
public:
    /// How many connections an endpoint takes, and how much each may buffer.
    struct Capacity {
        std::size_t peers;
        /// The most connections that are accepted from one IP address.
        std::size_t peers_per_host;
        /// The most bytes of reliable packets that the other side of a connection may have on their way.
        std::size_t incoming_backlog;
    };

    /// Opens a socket, bound to `address` unless that is null. The error is the operating system's alone.
    static Result<std::unique_ptr<Endpoint>> create(const ENetAddress* address, const Capacity& capacity) {
        auto endpoint = std::make_unique<EnetEndpoint>();
        errno = 0;
        ENetHost* const host = endpoint->host_ = enet_host_create(address, capacity.peers, channel_count, 0, 0);
        if (!host) return Error{std::generic_category().message(errno)};
        // ENet's default MTU differs between its versions, and its peers have copied that already.
        host->mtu = max_udp_payload;
        for (ENetPeer& peer : std::span(host->peers, capacity.peers)) peer.mtu = max_udp_payload;
        host->duplicatePeers = capacity.peers_per_host;
        host->maximumPacketSize = Transport::max_reliable_bytes;
        // All that the other side may have on its way must fit, or the packet that the rest waits for might not.
        host->maximumWaitingData = capacity.incoming_backlog + 2 * Transport::max_reliable_bytes;
        host->intercept = [](ENetHost* receiver, ENetEvent*) { return passes_screening(*receiver) ? 0 : 1; };
        endpoint->peers_.resize(capacity.peers);
        return std::unique_ptr<Endpoint>(std::move(endpoint));
    }

    EnetEndpoint() { SHOAL_REQUIRE(enet_initialize() == 0, "ENet cannot start"); }
    ~EnetEndpoint() override {
        enet_host_destroy(host_);
        enet_deinitialize();
    }

    ConnectionId connect(std::string_view address) override {
        close(peers_[0].id);
        const Result<ENetAddress> server = parse_address(address);
        const ENetPeer* const peer = server ? enet_host_connect(host_, &*server, channel_count, 0) : nullptr;
        return peer ? assign_id(peer) : 0;
    }

    void close(ConnectionId connection) override {
        ENetPeer* const peer = find(connection);
        if (!peer) return;
        enet_peer_disconnect_now(peer, 0);
        state_of(peer).id = 0;
    }

    void send(ConnectionId connection, Delivery delivery, std::string_view bytes) override {
        ENetPeer* const peer = find(connection);
        if (!peer) return;
        const bool reliable = delivery == Delivery::reliable;
        ENetPacket* const packet = enet_packet_create(
            bytes.data(), bytes.size(), reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
        if (!packet) throw std::bad_alloc();
        if (reliable) {
            std::size_t& unacknowledged = state_of(peer).backlog;
            unacknowledged += bytes.size();
            packet->userData = &unacknowledged;
            packet->freeCallback = [](ENetPacket* done) {
                *static_cast<std::size_t*>(done->userData) -= done->dataLength;
            };
        }
        if (enet_peer_send(peer, static_cast<enet_uint8>(delivery), packet) != 0) enet_packet_destroy(packet);
    }

    void flush() override {
        enet_host_flush(host_);
        count_traffic();
    }

    void poll(double now, FunctionRef<void(TransportEvent&)> handle) override {
        ENetEvent event;
        for (int service = 0; service < max_services_per_poll; ++service) {
            // An error concerns one datagram, such as one that was too large, and must not cost the others.
            const enet_uint32 before = host_->totalReceivedPackets;
            const int outcome = enet_host_service(host_, &event, 0);
            if (outcome == 0 && host_->totalReceivedPackets - before < datagrams_per_service) break;
            if (outcome > 0) dispatch(event, handle);
            while (enet_host_check_events(host_, &event) > 0) dispatch(event, handle);
        }
        reset_half_open(now);
        count_traffic();
    }

    std::size_t backlog(ConnectionId connection) const override {
        return find(connection) ? peers_[connection % peers_.size()].backlog : 0;
    }

    Transport::Traffic traffic() const override { return traffic_; }

    std::string local_address() const override { return format_address(host_->address); }

    std::string remote_address(ConnectionId connection) const override {
        const ENetPeer* const peer = find(connection);
        return format_address(peer ? peer->address : ENetAddress{});
    }

private:
    /// What the endpoint keeps beside each of ENet's peers.
    struct PeerState {
        /// The id of the peer's connection, or zero while it has none.
        ConnectionId id = 0;
        /// The bytes of reliable packets sent to the peer that it has not acknowledged.
        std::size_t backlog = 0;
        /// Since when a client has begun ENet's own handshake with this peer, and not finished it.
        std::optional<double> half_open_since;
    };

    PeerState& state_of(const ENetPeer* peer) { return peers_[peer - host_->peers]; }

    /// Gives a peer's new connection an id, which modulo the number of peers is the peer's index.
    ConnectionId assign_id(const ENetPeer* peer) {
        return state_of(peer).id = ++connection_count_ * peers_.size() + (peer - host_->peers);
    }

    /// Returns the peer that has a connection, or null if the connection has ended.
    ENetPeer* find(ConnectionId id) const {
        return id != 0 && peers_[id % peers_.size()].id == id ? &host_->peers[id % peers_.size()] : nullptr;
    }

    /// Translates one of ENet's events, and passes it to `handle` unless its connection is closed or unfit.
    void dispatch(const ENetEvent& raw, FunctionRef<void(TransportEvent&)> handle) {
        PeerState& state = state_of(raw.peer);
        TransportEvent event{TransportEvent::Kind::disconnected, state.id};
        if (raw.type == ENET_EVENT_TYPE_RECEIVE) {
            event.kind = event_kind(static_cast<Delivery>(raw.channelID));
            if (raw.packet->data)
                event.bytes.assign(reinterpret_cast<const char*>(raw.packet->data), raw.packet->dataLength);
            enet_packet_destroy(raw.packet);
        } else if (raw.type == ENET_EVENT_TYPE_DISCONNECT) {
            state.id = 0;
        } else if (raw.peer->mtu < max_udp_payload || raw.peer->channelCount < channel_count) {
            // With a smaller MTU, ENet would fragment unreliable packets and send them reliably.
            enet_peer_disconnect_now(raw.peer, 0);
            state.id = 0;
        } else {
            event = {TransportEvent::Kind::connected, state.id != 0 ? state.id : assign_id(raw.peer)};
            raw.peer->mtu = max_udp_payload;  // Before 1.3.18, ENet takes whatever MTU the other side asks for.
            enet_peer_timeout(raw.peer, 0, enet_timeout_ms, enet_timeout_ms);
            // ENet's throttle would drop datagrams whenever the round trip varies. The server has a budget of its own.
            raw.peer->packetThrottleDeceleration = 0;
        }
        if (event.connection != 0) handle(event);
    }

    /// Frees the peers of half-open connections after `handshake_seconds`. ENet would keep them for half a minute.
    void reset_half_open(double now) {
        for (std::size_t i = 0; i < peers_.size(); ++i) {
            std::optional<double>& since = peers_[i].half_open_since;
            if (host_->peers[i].state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
                since.reset();
            } else if (!since) {
                since = now;
            } else if (now - *since > handshake_seconds) {
                enet_peer_reset(&host_->peers[i]);
                since.reset();
            }
        }
    }

    /// Moves ENet's 32-bit byte counters into `traffic_` before they can overflow, and adds the UDP and IP headers.
    void count_traffic() {
        traffic_.sent +=
            std::exchange(host_->totalSentData, 0) + udp_and_ip_bytes * std::exchange(host_->totalSentPackets, 0);
        traffic_.received += std::exchange(host_->totalReceivedData, 0) +
                             udp_and_ip_bytes * std::exchange(host_->totalReceivedPackets, 0);
    }

    ENetHost* host_ = nullptr;
    std::vector<PeerState> peers_;
    std::uint64_t connection_count_ = 0;
    Transport::Traffic traffic_;
};

class EnetTransport final : public Transport {
public:
    Result<std::unique_ptr<Endpoint>> listen(std::string_view address, std::size_t max_clients) override {
        const Result<ENetAddress> own = parse_address(address);
        if (!own) return own.error();
        const std::size_t per_host = connections_per_host(max_clients);
        Result<std::unique_ptr<Endpoint>> endpoint =
            EnetEndpoint::create(&*own, {2 * per_host, per_host, max_client_backlog});
        if (!endpoint)
            return Error{concat({"cannot listen on ", format_address(*own), ": ", endpoint.error().message})};
        return endpoint;
    }

    Result<std::unique_ptr<Endpoint>> open() override {
        Result<std::unique_ptr<Endpoint>> endpoint = EnetEndpoint::create(nullptr, {1, 0, max_backlog});
        if (!endpoint) return Error{concat({"cannot open a socket: ", endpoint.error().message})};
        return endpoint;
    }

    Result<std::string> resolve(std::string_view address) override {
        const Result<ENetAddress> server = parse_server_address(address);
        if (!server) return server.error();
        return format_address(*server);
    }
};

}  // namespace
}  // namespace detail::net

std::shared_ptr<Transport> enet_transport() { return std::make_shared<detail::net::EnetTransport>(); }

}  // namespace shoal
