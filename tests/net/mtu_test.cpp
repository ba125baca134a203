#include <enet/enet.h>

#include "net/match.hpp"

namespace {

using namespace field;

/// A bare ENet client, which sees the size of each UDP datagram and may ask for any MTU.
class BareClient {
public:
    BareClient(const std::string& server, enet_uint32 mtu) : host_(enet_host_create(nullptr, 1, 2, 0, 0)) {
        host_->mtu = host_->peers[0].mtu = mtu;
        ENetAddress address{0, static_cast<enet_uint16>(std::stoi(server.substr(server.find(':') + 1)))};
        enet_address_set_host_ip(&address, "127.0.0.1");
        enet_host_connect(host_, &address, 2, 0);
    }
    BareClient(const BareClient&) = delete;
    BareClient& operator=(const BareClient&) = delete;
    ~BareClient() { enet_host_destroy(host_); }

    bool is_connected() {
        for (ENetEvent event; enet_host_service(host_, &event, 0) > 0;) enet_packet_destroy(event.packet);
        return host_->peers[0].state == ENET_PEER_STATE_CONNECTED;
    }

private:
    ENetHost* host_;
};

/// Passes datagrams between one client and a server on loopback.
class Relay {
public:
    explicit Relay(const std::string& server) {
        enet_address_set_host_ip(&own_, "127.0.0.1");
        server_ = {own_.host, static_cast<enet_uint16>(std::stoi(server.substr(server.find(':') + 1)))};
        enet_socket_bind(socket_, &own_);
        enet_socket_get_address(socket_, &own_);
        enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
    }
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay() { enet_socket_destroy(socket_); }

    std::string address() const { return "127.0.0.1:" + std::to_string(own_.port); }

    void forward() {
        char bytes[4096];
        ENetAddress from{};
        for (ENetBuffer buffer{bytes, sizeof bytes};; buffer.dataLength = sizeof bytes) {
            const int size = enet_socket_receive(socket_, &from, &buffer, 1);
            if (size <= 0) return;
            const bool is_down = from.port == server_.port;
            if (!is_down) client_ = from;
            (is_down ? largest_down : largest_up) = std::max(is_down ? largest_down : largest_up, size);
            buffer.dataLength = size;
            enet_socket_send(socket_, is_down ? &client_ : &server_, &buffer, 1);
        }
    }

    int largest_up = 0;
    int largest_down = 0;

private:
    ENetSocket socket_ = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    ENetAddress own_{};
    ENetAddress server_{};
    ENetAddress client_{};
};

TEST(Mtu, NoDatagramHasMoreThan1260BytesOnTheWire) {
    constexpr int udp_and_ip_bytes = 28;
    Match match(over_enet());
    for (int i = 0; i < 2000; ++i)
        match.world.spawn(Crate(), Position{Random(i).direction() * 1e6F}, Paint{.serial = -i});
    Relay relay(match.server().address());
    Player player(protocol(), {.address = relay.address()}, {});
    for (int frame = 0; frame < 200; ++frame) {
        if (frame == 100) {
            ASSERT_TRUE(player.is_playing());
            player.client().send(Note{std::string(20'000, 'u')}).require();
            match.server().send(player.self().id, Note{std::string(20'000, 'd')}).require();
        }
        match.play(1);
        relay.forward();
        player.app.frame(tick_seconds);
        relay.forward();
    }
    for (const int largest : {relay.largest_up, relay.largest_down}) {
        EXPECT_GT(largest, 1200);
        EXPECT_LE(largest + udp_and_ip_bytes, 1260);
    }
}

TEST(Mtu, OfAnyVersionOfENetIsWelcomeAndASmallerOneIsNot) {
    Match match(over_enet());
    for (const enet_uint32 mtu : {1400, 1392, 1232, 576}) {
        BareClient client(match.server().address(), mtu);
        for (int frame = 0; frame < 10; ++frame) {
            client.is_connected();
            match.play(1);
        }
        EXPECT_EQ(client.is_connected(), mtu >= 1232) << mtu;
    }
}

}  // namespace
