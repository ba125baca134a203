#include <map>
#include <thread>

#include "net/match.hpp"
#include "net/transports.hpp"

namespace {

using namespace field;
using EventKind = Transport::Event::Kind;

/// An endpoint, and all the events that it has reported.
struct Polled {
    void poll() {
        endpoint->poll(0, [&](Transport::Event& event) { events.push_back(std::move(event)); });
        endpoint->flush();
    }

    std::size_t count(EventKind kind) const { return std::ranges::count(events, kind, &Transport::Event::kind); }

    std::vector<std::string> packets(EventKind kind) const {
        std::vector<std::string> found;
        for (const Transport::Event& event : events) {
            if (event.kind == kind) found.push_back(event.bytes);
        }
        return found;
    }

    std::unique_ptr<Transport::Endpoint> endpoint;
    std::vector<Transport::Event> events = {};
};

std::string random_bytes(std::size_t size) {
    Random random(size);
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random.bits());
    return bytes;
}

/// The contract of <shoal/net/transport.hpp>, between a server and a client that start out connected.
class TransportContract : public OnEachTransport {
protected:
    static constexpr auto reliable = Transport::Delivery::reliable;
    static constexpr auto unreliable = Transport::Delivery::unreliable;

    /// One connection, by its id at each end.
    struct Ids {
        Transport::ConnectionId at_client = 0;
        Transport::ConnectionId at_server = 0;
    };

    void SetUp() override { ids = connect(client); }

    /// Polls every endpoint until the condition holds, or gives up.
    [[nodiscard]] bool poll_until(FunctionRef<bool()> condition) {
        for (int round = 0; round < 10'000 && !condition(); ++round) {
            poll_all();
            if (round > 10) let_transport_work();
        }
        return condition();
    }

    void poll_all(int rounds = 1) {
        for (int round = 0; round < rounds; ++round) {
            for (Polled* const each : {&server, &client, &second}) {
                if (each->endpoint) each->poll();
            }
        }
    }

    Ids connect(Polled& caller) {
        const std::size_t at_server = server.count(EventKind::connected);
        const std::size_t at_client = caller.count(EventKind::connected);
        const Transport::ConnectionId id =
            caller.endpoint->connect(*transport->resolve(server.endpoint->local_address()));
        EXPECT_TRUE(poll_until([&] {
            return server.count(EventKind::connected) > at_server && caller.count(EventKind::connected) > at_client;
        }));
        EXPECT_EQ(caller.events.at(caller.events.size() - 1).connection, id);
        const auto newest = std::ranges::find(server.events.rbegin(), server.events.rend(), EventKind::connected,
                                              &Transport::Event::kind);
        return {id, newest == server.events.rend() ? 0 : newest->connection};
    }

    Polled server{*transport->listen(with_transport().address, 4)};
    Polled client{*transport->open()};
    Polled second{*transport->open()};
    Ids ids;
};
RUN_ON_EACH_TRANSPORT(TransportContract);

TEST_P(TransportContract, EachConnectionHasItsOwnIdAddressAndPackets) {
    const Ids other = connect(second);
    EXPECT_NE(ids.at_server, 0U);
    EXPECT_NE(ids.at_client, 0U);
    EXPECT_NE(other.at_server, ids.at_server);
    EXPECT_NE(server.endpoint->remote_address(other.at_server), server.endpoint->remote_address(ids.at_server));

    server.endpoint->send(other.at_server, reliable, "down");
    client.endpoint->send(ids.at_client, reliable, "up");
    ASSERT_TRUE(poll_until([&] { return second.count(EventKind::reliable) + server.count(EventKind::reliable) == 2; }));
    EXPECT_EQ(server.events.back().connection, ids.at_server);
    EXPECT_EQ(second.events.back().bytes, "down");
    EXPECT_EQ(client.events.size(), 1U);
}

TEST_P(TransportContract, ReliablePacketsOfAnySizeArriveWholeOnceAndInOrder) {
    std::vector<std::string> sent;
    for (const std::size_t size : {1, 2, 1000, 1300, 1, 5000, 3}) sent.push_back(random_bytes(size));
    sent.insert(sent.begin() + 2, random_bytes(Transport::max_reliable_bytes));
    for (const std::string& packet : sent) {
        client.endpoint->send(ids.at_client, reliable, packet);
        server.endpoint->send(ids.at_server, reliable, packet);
    }
    for (const Polled* const receiver : {&server, &client}) {
        ASSERT_TRUE(poll_until([&] { return receiver->count(EventKind::reliable) >= sent.size(); }));
        poll_all(5);
        EXPECT_TRUE(receiver->packets(EventKind::reliable) == sent);
    }
}

TEST_P(TransportContract, UnreliablePacketsArriveWholeAndAsSuch) {
    const std::vector<std::string> sent{std::string(1, '\0'), random_bytes(Transport::max_unreliable_bytes)};
    for (const std::string& packet : sent) {
        client.endpoint->send(ids.at_client, unreliable, packet);
        server.endpoint->send(ids.at_server, unreliable, packet);
    }
    EXPECT_EQ(client.endpoint->backlog(ids.at_client), 0U);
    for (const Polled* const receiver : {&server, &client}) {
        ASSERT_TRUE(poll_until([&] { return receiver->count(EventKind::unreliable) == sent.size(); }));
        EXPECT_TRUE(std::ranges::is_permutation(receiver->packets(EventKind::unreliable), sent));
        EXPECT_EQ(receiver->count(EventKind::reliable), 0U);
    }
}

TEST_P(TransportContract, TheBacklogAndTheTrafficFollowThePackets) {
    const std::uint64_t sent = client.endpoint->traffic().sent;
    const std::uint64_t received = server.endpoint->traffic().received;
    for (int i = 0; i < 3; ++i) client.endpoint->send(ids.at_client, reliable, random_bytes(1000));
    if (GetParam() != "websocket") client.endpoint->flush();  // TCP does not tell what has arrived.
    EXPECT_EQ(client.endpoint->backlog(ids.at_client), 3000U);
    ASSERT_TRUE(poll_until([&] { return client.endpoint->backlog(ids.at_client) == 0; }));
    if (GetParam() == "websocket") poll_all();
    EXPECT_EQ(server.count(EventKind::reliable), 3U);
    EXPECT_GE(client.endpoint->traffic().sent - sent, 3000U);
    EXPECT_GE(server.endpoint->traffic().received - received, 3000U);
}

TEST_P(TransportContract, ClosingTellsTheOtherSideAloneAndEndsTheId) {
    for (const bool by_server : {true, false}) {
        Polled& closer = by_server ? server : client;
        Polled& other = by_server ? client : server;
        const Transport::ConnectionId closed = by_server ? ids.at_server : ids.at_client;
        const Transport::ConnectionId told = by_server ? ids.at_client : ids.at_server;
        closer.events.clear();
        other.events.clear();
        other.endpoint->send(told, reliable, "too late");
        other.endpoint->flush();
        closer.endpoint->close(closed);
        ASSERT_TRUE(poll_until([&] { return other.count(EventKind::disconnected) == 1; }));
        EXPECT_EQ(other.events.back().connection, told);
        EXPECT_TRUE(closer.events.empty());

        const Ids old = std::exchange(ids, connect(client));
        EXPECT_NE(ids.at_server, old.at_server);
        EXPECT_NE(ids.at_client, old.at_client);
        for (const Transport::ConnectionId ended : {closed, Transport::ConnectionId{0}}) {
            closer.endpoint->send(ended, reliable, "to nobody");
            EXPECT_EQ(closer.endpoint->backlog(ended), 0U);
            closer.endpoint->close(ended);
        }
        poll_all(5);
        EXPECT_EQ(other.events.size(), 2U) << "one `disconnected`, and the new `connected`";
    }
}

TEST_P(TransportContract, ConnectingAgainClosesTheEarlierConnection) {
    const Ids old = std::exchange(ids, connect(client));
    ASSERT_TRUE(poll_until([&] { return server.count(EventKind::disconnected) == 1; }));
    EXPECT_EQ(std::ranges::find(server.events, EventKind::disconnected, &Transport::Event::kind)->connection,
              old.at_server);
    EXPECT_EQ(client.count(EventKind::disconnected), 0U);
}

TEST_P(TransportContract, AHandlerMaySendAndClose) {
    for (const char* packet : {"echo", "close", "unheard"}) client.endpoint->send(ids.at_client, reliable, packet);
    client.endpoint->flush();
    std::vector<std::string> heard;
    for (int round = 0; round < 10'000 && client.count(EventKind::disconnected) == 0; ++round) {
        server.endpoint->poll(0, [&](const Transport::Event& event) {
            heard.push_back(event.bytes);
            if (event.bytes == "echo") server.endpoint->send(event.connection, reliable, event.bytes);
            if (event.bytes == "close") server.endpoint->close(event.connection);
        });
        client.poll();
        let_transport_work();
    }
    EXPECT_EQ(heard, (std::vector<std::string>{"echo", "close"}));
}

TEST_P(TransportContract, WhatWasFlushedOutlivesItsEndpoint) {
    client.endpoint->send(ids.at_client, reliable, "goodbye");
    client.endpoint->flush();
    client.endpoint.reset();
    ASSERT_TRUE(poll_until([&] { return server.count(EventKind::reliable) == 1; }));
    EXPECT_EQ(server.packets(EventKind::reliable)[0], "goodbye");
}

TEST_P(TransportContract, AnAddressIsCheckedAndHasOneServerAtATime) {
    const std::string address = server.endpoint->local_address();
    EXPECT_EQ(*transport->resolve(address), address);
    EXPECT_ERROR(transport->listen(address, 1), "cannot listen on", address, "in use");
    EXPECT_FALSE(transport->listen("", 1));
    EXPECT_FALSE(transport->resolve(""));
}

TEST(EnetTransport, TakesHostAndPort) {
    const std::shared_ptr<Transport> enet = enet_transport();
    EXPECT_EQ(*enet->resolve("127.0.0.1:65535"), "127.0.0.1:65535");
    for (const char* text : {"7777", "127.0.0.1", ":7777"}) EXPECT_ERROR(enet->resolve(text), text, "HOST:PORT");
    for (const char* text : {"127.0.0.1:65536", "127.0.0.1:", "127.0.0.1:-1", "127.0.0.1:7x"})
        EXPECT_ERROR(enet->resolve(text), "port from 0 to 65535");
    EXPECT_ERROR(enet->resolve("127.0.0.256:1"), "no IPv4 address");
    EXPECT_ERROR(enet->resolve("[::1]:7777"), "IPv4");
}

TEST(MemoryTransport, FindsAServerOnlyInTheSameTransportAndWhileItListens) {
    const std::shared_ptr<Transport> memory = memory_transport();
    Polled client{*memory->open()};
    const auto outcome = [&] {
        client.endpoint->connect("home");
        client.poll();
        return client.events.back().kind;
    };
    const auto elsewhere = *memory_transport()->listen("home", 1);
    EXPECT_EQ(outcome(), EventKind::disconnected);
    auto server = *memory->listen("home", 1);
    EXPECT_EQ(outcome(), EventKind::connected);
    server.reset();
    EXPECT_EQ(outcome(), EventKind::disconnected);
    EXPECT_TRUE(memory->listen("home", 1));
}

TEST(MemoryTransport, LosesOnlyUnreliablePacketsToAReceiverThatDoesNotPoll) {
    const std::shared_ptr<Transport> memory = memory_transport();
    Polled server{*memory->listen("home", 1)};
    const auto client = *memory->open();
    const Transport::ConnectionId id = client->connect("home");
    server.poll();
    for (int i = 0; i < 5000; ++i) client->send(id, Transport::Delivery::unreliable, "x");
    client->send(id, Transport::Delivery::reliable, "y");
    server.poll();
    EXPECT_EQ(server.count(EventKind::unreliable), 4096U);
    EXPECT_EQ(server.events.back().bytes, "y");
}

TEST(MemoryTransport, ConnectsThreads) {
    const std::shared_ptr<Transport> memory = memory_transport();
    Polled server{*memory->listen("home", 3)};
    std::vector<std::jthread> clients;
    for (int i = 0; i < 3; ++i) {
        clients.emplace_back([&] {
            const auto client = *memory->open();
            const Transport::ConnectionId id = client->connect("home");
            for (int n = 0; n < 200; ++n) client->send(id, Transport::Delivery::reliable, std::to_string(n));
        });
    }
    for (; server.count(EventKind::disconnected) < clients.size(); std::this_thread::yield()) server.poll();
    std::map<Transport::ConnectionId, int> next;
    for (const Transport::Event& event : server.events) {
        if (event.kind != EventKind::reliable) continue;
        EXPECT_EQ(event.bytes, std::to_string(next[event.connection]++));
    }
    EXPECT_EQ(server.count(EventKind::reliable), 600U);
}

TEST(Transports, AClientCanRejoinOverAnother) {
    Match local;
    Match online(over_enet());
    Player& player = local.add({.round_trip_ms = 100});
    for (Match* const match : {&online, &local}) {
        const std::uint64_t sent = player.stats().bytes_sent;
        EXPECT_ERROR(player.client().rejoin({.address = "", .transport = match->transport}), "");
        EXPECT_TRUE(player.is_playing()) << "an error changes nothing";
        ASSERT_TRUE(player.client().rejoin({.address = match->server().address(), .transport = match->transport}));
        for (int frame = 0; frame < 60; ++frame) {
            online.play(1);
            local.play(1);
            EXPECT_GE(player.stats().bytes_sent, sent);
        }
        EXPECT_TRUE(player.is_playing());
        EXPECT_EQ(match->peers().size(), 1U);
        EXPECT_EQ((match == &local ? online : local).events.back().reason, "it said goodbye");
    }
    EXPECT_EQ(local.events.back().kind, PeerEvent::Kind::returned);
}

TEST(Transports, TheDefaultIsEnetAlsoForARejoin) {
    App server({.threads = 1});
    ASSERT_TRUE(serve(server, protocol(), {.address = "127.0.0.1:0"}));
    const ClientOptions options{.address = server.world().singleton<Server>().address()};
    Player player(protocol(), options, {});
    for (int attempt = 0; attempt < 2; ++attempt) {
        for (int frame = 0; frame < 30; ++frame) {
            server.frame(tick_seconds);
            player.app.frame(tick_seconds);
        }
        EXPECT_TRUE(player.is_playing());
        if (attempt == 0) player.client().rejoin(options).require();
    }
}

}  // namespace
