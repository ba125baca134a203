#include "net/socket.hpp"

#include <enet/enet.h>

#include <cerrno>
#include <charconv>
#include <system_error>

#include "net/limits.hpp"
#include "net/line.hpp"
#include "net/screening.hpp"

namespace shoal::detail::net {
namespace {

constexpr std::size_t udp_and_ip_bytes = 28;
constexpr std::size_t channel_count = 2;
/// ENet reads so many datagrams at a time.
constexpr enet_uint32 datagrams_a_service = 256;
constexpr int max_services_a_poll = 32;
/// Longer than any of ours, so that ours decides.
constexpr enet_uint32 enet_timeout_ms = 90'000;

static_assert(max_payload + Line::seal_bytes + sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment) <=
              max_udp_payload);

}  // namespace

Result<Address> Address::resolve(std::string_view text) {
    const auto wrong = [&](std::string_view cause) { return Error{concat({"'", text.substr(0, 100), "' ", cause})}; };
    const std::size_t colon = text.find(':');
    if (colon != text.rfind(':')) return wrong("has more than one colon; write HOST:PORT, in IPv4");
    if (colon == std::string_view::npos || colon == 0) return wrong("is not HOST:PORT, such as 127.0.0.1:7777");
    Address address;
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), address.port);
    if (error != std::errc() || end != text.data() + text.size()) return wrong("needs a port from 0 to 65535");

    const std::string name(text.substr(0, colon));
    const bool is_numeric = name.find_first_not_of("0123456789.") == std::string::npos;
    ENetAddress found{};
    if ((is_numeric ? enet_address_set_host_ip : enet_address_set_host)(&found, name.c_str()) != 0)
        return wrong(is_numeric ? "is no IPv4 address" : "names no known host");
    address.host = found.host;
    return address;
}

std::string Address::text() const {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(host);
    return concat({bytes[0], ".", bytes[1], ".", bytes[2], ".", bytes[3], ":", port});
}

struct Socket::Host {
    /// What we keep beside each of ENet's peers.
    struct Slot {
        /// Zero while it has no connection.
        ConnectionId id = 0;
        std::size_t backlog = 0;
        /// Since when someone has begun a connection here, and not answered.
        std::optional<double> half_open_since;
    };

    static Result<Socket> create(const ENetAddress* address, std::size_t peers, std::size_t max_waiting) {
        auto made = std::make_unique<Host>();
        errno = 0;
        made->enet = enet_host_create(address, peers, channel_count, 0, 0);
        if (!made->enet) return Error{std::generic_category().message(errno)};
        // ENet's default differs between its versions, and its peers have copied that already.
        made->enet->mtu = max_udp_payload;
        for (ENetPeer& peer : std::span(made->enet->peers, peers)) peer.mtu = max_udp_payload;
        made->enet->maximumPacketSize = max_reliable_bytes;
        // All that the other side may have on its way must fit, or the packet that the rest waits for might not.
        made->enet->maximumWaitingData = max_waiting + 2 * max_reliable_bytes;
        made->enet->intercept = [](ENetHost* host, ENetEvent*) { return looks_like_ours(*host) ? 0 : 1; };
        made->slots.resize(peers);
        return Socket(std::move(made));
    }

    Host() { SHOAL_REQUIRE(enet_initialize() == 0, "ENet cannot start"); }
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host() {
        enet_host_destroy(enet);
        enet_deinitialize();
    }

    Slot& slot_of(const ENetPeer* peer) { return slots[peer - enet->peers]; }
    ConnectionId name(const ENetPeer* peer) {
        return slot_of(peer).id = ++serial * slots.size() + (peer - enet->peers);
    }
    ENetPeer* find(ConnectionId id) const {
        return id != 0 && slots[id % slots.size()].id == id ? &enet->peers[id % slots.size()] : nullptr;
    }

    void handle(const ENetEvent& event, FunctionRef<void(Delivery&)> take) {
        Slot& slot = slot_of(event.peer);
        Delivery delivery{Delivery::Kind::closed, slot.id};
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            const bool reliable = event.channelID == static_cast<enet_uint8>(Channel::reliable);
            delivery.kind = reliable ? Delivery::Kind::reliable : Delivery::Kind::datagram;
            if (event.packet->data)
                delivery.bytes.assign(reinterpret_cast<const char*>(event.packet->data), event.packet->dataLength);
            enet_packet_destroy(event.packet);
        } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            slot.id = 0;
        } else if (event.peer->mtu < max_udp_payload || event.peer->channelCount < channel_count) {
            // With a smaller MTU, ENet would cut our datagrams up and send them reliably.
            enet_peer_disconnect_now(event.peer, 0);
            slot.id = 0;
        } else {
            delivery = {Delivery::Kind::opened, slot.id != 0 ? slot.id : name(event.peer)};
            event.peer->mtu = max_udp_payload;  // Before 1.3.18, ENet takes whatever the other side asks for.
            enet_peer_timeout(event.peer, 0, enet_timeout_ms, enet_timeout_ms);
            // ENet would otherwise drop datagrams whenever the round trip varies. We keep to a budget of our own.
            event.peer->packetThrottleDeceleration = 0;
        }
        if (delivery.connection != 0) take(delivery);
    }

    /// ENet would keep them for half a minute.
    void end_half_open(double now) {
        for (std::size_t i = 0; i < slots.size(); ++i) {
            std::optional<double>& since = slots[i].half_open_since;
            if (enet->peers[i].state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
                since.reset();
            } else if (!since) {
                since = now;
            } else if (now - *since > handshake_seconds) {
                enet_peer_reset(&enet->peers[i]);
                since.reset();
            }
        }
    }

    /// ENet's counters have 32 bits, and are ours to clear.
    void count_bytes() {
        sent += std::exchange(enet->totalSentData, 0) + udp_and_ip_bytes * std::exchange(enet->totalSentPackets, 0);
        received +=
            std::exchange(enet->totalReceivedData, 0) + udp_and_ip_bytes * std::exchange(enet->totalReceivedPackets, 0);
    }

    ENetHost* enet = nullptr;
    std::vector<Slot> slots;
    std::uint64_t serial = 0;
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
};

Socket::Socket(std::unique_ptr<Host> host) : host_(std::move(host)) {}
Socket::Socket(Socket&& other) noexcept = default;
Socket& Socket::operator=(Socket&& other) noexcept = default;
Socket::~Socket() = default;

Result<Socket> Socket::listen(const Address& address, std::size_t max_clients) {
    const ENetAddress own{address.host, address.port};
    // One machine may fill every seat, as bots do. Whatever it does, that leaves as many connections for the others.
    const std::size_t share = max_clients + max_pending / 2;
    Result<Socket> socket = Host::create(&own, 2 * share, max_client_backlog);
    if (!socket) return Error{concat({"cannot listen on ", address.text(), ": ", socket.error().message})};
    socket->host_->enet->duplicatePeers = share;
    return socket;
}

Result<Socket> Socket::open() {
    Result<Socket> socket = Host::create(nullptr, 1, max_backlog);
    if (!socket) return Error{concat({"cannot open a socket: ", socket.error().message})};
    socket->host_->enet->duplicatePeers = 0;
    return socket;
}

Address Socket::address() const { return {host_->enet->address.host, host_->enet->address.port}; }

Address Socket::address_of(ConnectionId connection) const {
    const ENetPeer* const peer = host_->find(connection);
    return peer ? Address{peer->address.host, peer->address.port} : Address();
}

ConnectionId Socket::connect(const Address& address) {
    drop(host_->slots[0].id);
    const ENetAddress other{address.host, address.port};
    const ENetPeer* const peer = enet_host_connect(host_->enet, &other, channel_count, 0);
    return peer ? host_->name(peer) : 0;
}

void Socket::drop(ConnectionId connection) {
    ENetPeer* const peer = host_->find(connection);
    if (!peer) return;
    enet_peer_disconnect_now(peer, 0);
    host_->slot_of(peer).id = 0;
}

void Socket::send(ConnectionId connection, Channel channel, std::string_view bytes) {
    ENetPeer* const peer = host_->find(connection);
    if (!peer) return;
    const bool reliable = channel == Channel::reliable;
    ENetPacket* const packet = enet_packet_create(bytes.data(), bytes.size(),
                                                  reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet) throw std::bad_alloc();
    if (reliable) {
        std::size_t& backlog = host_->slot_of(peer).backlog;
        backlog += bytes.size();
        packet->userData = &backlog;
        packet->freeCallback = [](ENetPacket* done) { *static_cast<std::size_t*>(done->userData) -= done->dataLength; };
    }
    if (enet_peer_send(peer, static_cast<enet_uint8>(channel), packet) != 0) enet_packet_destroy(packet);
}

void Socket::flush() {
    enet_host_flush(host_->enet);
    host_->count_bytes();
}

void Socket::poll(double now, FunctionRef<void(Delivery&)> take) {
    ENetEvent event;
    for (int service = 0; service < max_services_a_poll; ++service) {
        // An error concerns one datagram, such as one that was too large, and must not cost the others.
        const enet_uint32 before = host_->enet->totalReceivedPackets;
        const int outcome = enet_host_service(host_->enet, &event, 0);
        if (outcome == 0 && host_->enet->totalReceivedPackets - before < datagrams_a_service) break;
        if (outcome > 0) host_->handle(event, take);
        while (enet_host_check_events(host_->enet, &event) > 0) host_->handle(event, take);
    }
    host_->end_half_open(now);
    host_->count_bytes();
}

std::size_t Socket::backlog(ConnectionId connection) const {
    const ENetPeer* const peer = host_->find(connection);
    return peer ? host_->slot_of(peer).backlog : 0;
}

std::uint64_t Socket::bytes_sent() const { return host_->sent; }
std::uint64_t Socket::bytes_received() const { return host_->received; }

}  // namespace shoal::detail::net
