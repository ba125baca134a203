#include "net/client/connector.hpp"
#include "net/match.hpp"
#include "net/packets/input_codec.hpp"
#include "net/packets/snapshot_codec.hpp"
#include "net/transport/enet_screening.hpp"
#include "net/transports.hpp"

namespace {

using namespace field;
namespace net = shoal::detail::net;
using support::mentions;

/// A connection to the test's own server that sends whatever the test likes.
class Impostor {
public:
    explicit Impostor(Match& match) : match_(match), address_(match.server().address()) {}

    void shake_hands() {
        net::Connector connector(link_, address_, {}, compiled.manifest());
        for (int frame = 0; frame < 100 && !secure; ++frame) {
            ASSERT_TRUE(connector.update(0));
            exchange([&](const net::TransportEvent& event) {
                const std::optional<net::Connector::Joined> joined =
                    secure ? std::nullopt : *connector.handle_event(event, 0);
                if (joined) secure = std::make_unique<net::SecureChannel>(joined->channel);
                if (joined) connection_ = joined->connection;
            });
        }
        ASSERT_TRUE(secure);
        wait(4);
    }

    void connect_only() {
        connection_ = link_.endpoint().connect(address_);
        wait(4);
    }

    void send(net::Delivery delivery, std::string_view packet) { link_.send(connection_, delivery, packet); }

    void wait(int frames) {
        for (int frame = 0; frame < frames; ++frame) exchange([&](const net::TransportEvent& event) { note(event); });
    }

    /// Returns a sealed datagram with one input, for a tick that is soon to come.
    std::string input(const Stick& stick, net::NetId avatar) {
        const auto fill = [&](void* value) { *static_cast<Stick*>(value) = stick; };
        const net::Row row = compiled.make_input(fill, [](Entity) { return net::NetId{0}; });
        const auto tick = static_cast<net::Tick>(match_.world.singleton<Time>().tick) + 3;
        net::BitWriter out;
        secure->begin_datagram(out, 0);
        net::write_inputs(out, {1, avatar, {{tick, row}}}, compiled);
        return secure->seal_datagram(out, 0);
    }

    const net::CompiledProtocol compiled{protocol()};
    std::unique_ptr<net::SecureChannel> secure;
    /// The network ids of this connection's avatar and of another runner, as the snapshots have given them.
    net::NetId own = 0;
    net::NetId others = 0;
    std::size_t largest_datagram = 0;
    std::string refusal;
    bool was_dropped = false;

private:
    void exchange(FunctionRef<void(net::TransportEvent&)> take) {
        link_.flush();
        match_.play(1);
        link_.poll({}, 0, take);
    }

    void note(const net::TransportEvent& event) {
        was_dropped = was_dropped || event.kind == net::TransportEvent::Kind::disconnected;
        if (event.kind == net::TransportEvent::Kind::reliable) refusal = net::read_refusal(event.bytes).value_or("");
        if (event.kind != net::TransportEvent::Kind::unreliable) return;
        largest_datagram = std::max(largest_datagram, event.bytes.size());
        std::optional<net::SecureChannel::Datagram> datagram = secure->open_datagram(event.bytes, 0);
        if (!datagram) return;
        net::read_snapshot_header(datagram->in, 0);
        net::RecordReader reader(compiled);
        reader.begin(datagram->in);
        net::Word row[net::RowLayout::max_columns];
        for (net::RecordHeader header; reader.read(datagram->in, header, row);) {
            if (!header.removal && header.age == 0 && net::kind_of_layout(header.layout) == 1)
                (net::is_exact(header.layout) ? own : others) = header.generation << net::slot_bits | header.slot;
        }
    }

    Match& match_;
    std::string address_;
    net::SimulatedLink link_{{match_.transport, *match_.transport->open()}};
    net::ConnectionId connection_ = 0;
};

/// An honest player, who must notice nothing, and an impostor with the second seat.
class Trust : public OnEachTransport {
protected:
    void TearDown() override {
        match.play(10);
        EXPECT_TRUE(honest.is_playing());
        EXPECT_EQ(honest.stats().corrections, 0U);
        EXPECT_EQ(match.world.get<Position>(labelled(match.world, -1)).value, vec3(0));
    }

    /// Why a new impostor loses its connection after doing something, if it does.
    std::string outcome_of(FunctionRef<void(Impostor&)> deed) {
        Impostor impostor(match);
        impostor.shake_hands();
        deed(impostor);
        impostor.wait(6);
        return match.events.back().kind == PeerEvent::Kind::left ? match.events.back().reason : "";
    }

    Match match{with_transport()};
    Player& honest = match.add();
};
RUN_ON_EACH_TRANSPORT(Trust);

TEST_P(Trust, InputCountsOnlyForTheSendersOwnEntity) {
    EXPECT_EQ(outcome_of([](Impostor& it) { it.send(net::Delivery::unreliable, it.input({{1, 0}}, it.own)); }), "");
    EXPECT_GT(match.world.get<Position>(labelled(match.world, -2)).value.x, 0);
    match.server().kick(1, "done");
    match.play(2);
    const auto steer_another = [](Impostor& it) {
        it.wait(30);
        ASSERT_NE(it.others, 0U);
        it.send(net::Delivery::unreliable, it.input({{1, 0}}, it.others));
    };
    EXPECT_TRUE(mentions(outcome_of(steer_another), {"not its own"}));
}

TEST_P(Trust, InputIsRangeChecked) {
    const auto sending = [&](const Stick& stick) {
        return outcome_of([&](Impostor& it) { it.send(net::Delivery::unreliable, it.input(stick, it.own)); });
    };
    EXPECT_TRUE(mentions(sending({{9, 0}}), {"out of range", "way is too long"}));
    EXPECT_TRUE(mentions(sending({.mood = Mood{7}}), {"Stick.mood has no value 7"}));
    EXPECT_EQ(match.world.get<Position>(labelled(match.world, -2)).value.x, 0);
}

TEST_P(Trust, ATamperedOrReplayedDatagramIsIgnored) {
    const auto tamper = [](Impostor& it) {
        std::string packet = it.input({{1, 0}}, it.own);
        packet[10] ^= 1;
        it.send(net::Delivery::unreliable, packet);
        it.send(net::Delivery::unreliable, "x");
        packet = it.input({}, it.own);
        for (int copy = 0; copy < 2; ++copy) it.send(net::Delivery::unreliable, packet);
    };
    EXPECT_EQ(outcome_of(tamper), "") << "anyone could have sent those, so they must not cost it its connection";
    EXPECT_EQ(match.stats().rejected, 3U);
    EXPECT_EQ(match.world.get<Position>(labelled(match.world, -2)).value.x, 0);
}

TEST_P(Trust, AMalformedPacketCostsItsSenderTheConnection) {
    const auto garbled = [](Impostor& it) {
        net::BitWriter out;
        it.secure->begin_datagram(out, 0);
        it.send(net::Delivery::unreliable, it.secure->seal_datagram(out, 0));
    };
    EXPECT_TRUE(mentions(outcome_of(garbled), {"malformed"}));
    const auto reliable = [&](std::string_view plain, char damage = 0) {
        return outcome_of([&](Impostor& it) {
            std::string packet = it.secure->seal_reliable(plain);
            packet.back() = static_cast<char>(packet.back() ^ damage);
            it.send(net::Delivery::reliable, packet);
        });
    };
    EXPECT_TRUE(mentions(reliable("\x09"), {"malformed"}));
    EXPECT_TRUE(mentions(reliable("\x03\x06"), {"no known type"}));
    EXPECT_TRUE(mentions(reliable("\x03\x02"), {"a Label, which is not its to send"}));
    EXPECT_TRUE(mentions(reliable("\x03\x01"), {"malformed Note"}));
    EXPECT_TRUE(mentions(reliable("\x03\x01", 1), {"forged or damaged"}));
}

TEST_P(Trust, RatesAreLimited) {
    const auto flood = [](int frames, FunctionRef<void(Impostor&)> send) {
        return [=](Impostor& it) {
            for (int i = 0; i < 50 * frames; ++i) {
                send(it);
                if (i % 50 == 0) it.wait(1);
            }
        };
    };
    const auto input = [](Impostor& it) { it.send(net::Delivery::unreliable, it.input({}, 0)); };
    EXPECT_TRUE(mentions(outcome_of(flood(30, input)), {"packets too fast"}));
    const auto message = [](Impostor& it) {
        net::BitWriter out = net::begin_payload(net::PayloadType::message);
        const Note note;
        ASSERT_TRUE(it.compiled.write_message(out, Sender::client, type_info<Note>, &note,
                                              [](Entity) { return net::NetId{0}; }));
        it.send(net::Delivery::reliable, it.secure->seal_reliable(out.bytes()));
    };
    EXPECT_TRUE(mentions(outcome_of(flood(30, message)), {"messages too fast"}));
}

TEST_P(Trust, AStrangersGreetingIsRefusedWithItsReason) {
    const auto answer_to = [&](std::string_view greeting) {
        Impostor impostor(match);
        impostor.connect_only();
        impostor.send(net::Delivery::reliable, greeting);
        impostor.wait(4);
        return impostor.refusal;
    };
    EXPECT_TRUE(mentions(answer_to(net::write_hello({.version = 9})), {"version 3", "client version 9"}));
    EXPECT_TRUE(mentions(answer_to("GET / HTTP/1.1"), {"malformed"}));
    EXPECT_TRUE(mentions(answer_to(net::write_hello({})), {"malformed"})) << "a key of zeros would be no secret";
}

TEST_P(Trust, SilentCallersAreLimitedAndSentAway) {
    // Over sockets all the callers are on one host, which may have half of the pending connections.
    const std::size_t limit = has_sockets() ? net::max_pending / 2 : net::max_pending;
    std::deque<Impostor> callers;
    for (std::size_t i = 0; i <= limit; ++i) callers.emplace_back(match).connect_only();
    EXPECT_FALSE(callers[limit - 1].was_dropped);
    EXPECT_TRUE(callers[limit].was_dropped);
    callers[0].wait(200);
    EXPECT_TRUE(callers[0].was_dropped);
    EXPECT_EQ(match.add().self().id, 1);
}

TEST(Screening, LetsThroughOnlyWhatOurSocketsSend) {
    ENetChannel channel{};
    channel.incomingReliableSequenceNumber = 65'000;
    ENetPeer peer{};
    peer.channels = &channel;
    const auto passes = [&](std::vector<enet_uint8> datagram) {
        ENetHost host{};
        datagram.insert(datagram.begin(), {0, 0});
        host.peers = &peer;
        host.peerCount = 1;
        host.receivedData = datagram.data();
        host.receivedDataLength = datagram.size();
        return net::passes_screening(host);
    };
    const auto fragment = [](enet_uint8 command, enet_uint8 count_high, enet_uint8 total_high) {
        return std::vector<enet_uint8>{command, 0, 0, 1, 0, 1,          0, 1, 0, count_high, 0, 2, 0,
                                       0,       0, 0, 0, 0, total_high, 1, 0, 0, 0,          0, 7};
    };
    EXPECT_TRUE(passes({6, 0, 0, 1, 0, 1, 7, 5, 0, 0, 0}));
    EXPECT_TRUE(passes(fragment(8, 0, 8)));
    EXPECT_FALSE(passes(fragment(8, 16, 8))) << "a million fragments";
    EXPECT_FALSE(passes(fragment(8, 0, 0))) << "fragments of one byte";
    EXPECT_FALSE(passes(fragment(12, 0, 8))) << "unreliable fragments";
    EXPECT_FALSE(passes({5, 0, 0, 0, 7, 0, 0, 1, 0, 1, 0, 1, 7})) << "unreliable in sequence, after a ping";
    EXPECT_FALSE(passes({6, 0, 0, 1, 0, 0})) << "empty";
    EXPECT_FALSE(passes({6, 0, 40, 0, 0, 1, 7})) << "far ahead";
    EXPECT_FALSE(passes({6, 0, 0, 1, 0, 2, 7})) << "cut short";
}

TEST(Clients, ShowNoValueThatIsNotValid) {
    Match match;
    Player& player = match.add();
    const Entity crate = match.world.spawn(Crate(), Label{1}, Paint{.coats = 1});
    const auto shown_for = [&](std::uint16_t coats) {
        match.world.get<Paint>(crate).coats = coats;
        match.play(30);
        return player.world.get<const Paint>(labelled(player.world, 1)).coats;
    };
    EXPECT_EQ(shown_for(2), 2);
    EXPECT_EQ(shown_for(60'000), 2);
    EXPECT_EQ(player.stats().problem, "Paint: too many coats");
    EXPECT_EQ(shown_for(3), 3);
}

}  // namespace
