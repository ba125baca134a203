#include "net/client/connector.hpp"
#include "net/rollback/setup.hpp"
#include "rollback/readers.hpp"
#include "rollback/session.hpp"

namespace {

using namespace session;
namespace net = shoal::detail::net;
using support::mentions;

TEST(FrameStream, DeliversEveryFrameInOrderWhateverIsLostOrLate) {
    for (const float loss : {0.0F, 0.3F, 0.7F}) {
        Random random(7);
        net::FrameLog log(loaders::rink_protocol(), loaders::blank_frame(), 0, 2000);
        net::StreamSender sender(0);
        net::StreamReceiver receiver(loaders::rink_protocol(), 0, loaders::blank_frame());
        std::multimap<double, std::pair<net::StreamOffset, std::string>> on_the_way;
        std::deque<net::InputFrame> frames;
        for (int step = 0; step < 3500; ++step) {
            const double now = step / 60.0;
            if (step < 3000) log.append(loaders::frame_at(step));
            const auto [from, to] = sender.next(log.end_offset(), 2, 0.3, now);
            // Short segments cut the frames in two.
            for (net::StreamOffset at = from; at < to; at += 11) {
                if (random.uniform(0, 1) >= loss || to - from > 200)
                    on_the_way.emplace(now + random.uniform(0, 0.1F),
                                       std::pair(at, log.bytes(at, std::min(at + 11, to))));
            }
            for (auto next = on_the_way.begin(); next != on_the_way.end() && next->first <= now;
                 next = on_the_way.erase(next))
                ASSERT_TRUE(receiver.add(next->second.first, next->second.second, frames));
            if (random.uniform(0, 1) >= loss) sender.acknowledge(receiver.end());
        }
        ASSERT_EQ(frames.size(), 3000U);
        for (int tick = 0; tick < 3000; ++tick) {
            ASSERT_EQ(frames[tick].inputs, loaders::frame_at(tick).inputs);
            ASSERT_EQ(frames[tick].hash, loaders::frame_at(tick).hash);
        }
    }
}

struct Wide {
    std::array<std::uint32_t, 32> numbers = {};
};
SHOAL_REFLECT(Wide, numbers);

TEST(FrameStream, CarriesTheLargestFrame) {
    const net::CompiledProtocol protocol(Protocol("wide").input<Wide>());
    const net::InputFrame blank{std::vector<net::Row>(64)};
    const auto fill = [](void* value) { static_cast<Wide*>(value)->numbers.fill(1U << 31); };
    const net::InputFrame frame{std::vector(64, protocol.make_input(fill, [](Entity) { return net::NetId{0}; })), 5};
    net::FrameLog log(protocol, blank, 0, 10);
    log.append(frame);
    std::deque<net::InputFrame> frames;
    ASSERT_TRUE(net::StreamReceiver(protocol, 0, blank).add(0, log.bytes(0, log.end_offset()), frames));
    ASSERT_EQ(frames.size(), 1U);
    EXPECT_EQ(frames[0].inputs, frame.inputs);
}

TEST(RollbackReaders, TakeValidPacketsAndSurviveDamagedOnes) {
    const loaders::ValidPackets valid;
    EXPECT_EQ(loaders::rollback_server(valid.rollback_server), 7);
    EXPECT_EQ(loaders::rollback_client(valid.rollback_client), 3);
    Random random(3);
    int fewer = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string bytes = round % 2 == 0 ? valid.rollback_server : valid.rollback_client;
        for (int flips = 1 + round % 3; flips > 0; --flips) {
            char& byte = bytes[random.below(static_cast<std::uint32_t>(bytes.size()))];
            byte = static_cast<char>(static_cast<unsigned char>(byte) ^ 1U << random.below(8));
        }
        fewer += (round % 2 == 0 ? loaders::rollback_server(bytes) < 7 : loaders::rollback_client(bytes) < 3) ? 1 : 0;
    }
    EXPECT_GT(fewer, 100);
}

/// An honest player, who must notice nothing, and a connection with the second seat that sends what the test likes.
struct RollbackTrust : testing::Test {
    void SetUp() override {
        std::vector<net::ManifestEntry> manifest(protocol.manifest().begin(), protocol.manifest().end());
        std::ranges::copy(net::rollback_manifest(honest.app), std::back_inserter(manifest));
        net::Connector connector(link, "session", {}, manifest);
        for (int frame = 0; frame < 100 && !joined; ++frame) {
            ASSERT_TRUE(connector.update(0));
            link.flush();
            game.play(1);
            link.poll({}, 0, [&](const net::TransportEvent& event) {
                const std::optional<net::Connector::Joined> answer =
                    joined ? std::nullopt : *connector.handle_event(event, 0);
                if (answer) joined = std::make_unique<net::Connector::Joined>(*answer);
            });
        }
        ASSERT_TRUE(joined);
    }

    void TearDown() override {
        game.expect_same_world(honest);
        EXPECT_EQ(honest.status().stalled_ticks + honest.status().desyncs, 0U);
    }

    void send_datagram(FunctionRef<void(net::BitWriter&)> write) {
        net::BitWriter out;
        joined->channel.begin_datagram(out, 0);
        write(out);
        link.send(joined->connection, net::Delivery::unreliable, joined->channel.seal_datagram(out, 0));
    }

    void send_input(net::NetId player, vec2 way, net::StreamOffset received = 0) {
        const auto steer = [&](void* value) { static_cast<rink::Stick*>(value)->way = way; };
        const net::Row row = protocol.make_input(steer, [](Entity) { return net::NetId{0}; });
        send_datagram([&](net::BitWriter& out) {
            net::write_progress(out, {1, true, received});
            net::write_inputs(out, {1, player + 1, {{static_cast<net::Tick>(game.server.tick()) + 2, row}}}, protocol);
        });
    }

    void send_reliable(const net::BitWriter& payload) {
        link.send(joined->connection, net::Delivery::reliable, joined->channel.seal_reliable(payload.bytes()));
    }

    /// Why the connection has been dropped, if it has.
    std::string outcome() {
        link.flush();
        game.play(5);
        return game.events.back().kind == PeerEvent::Kind::left ? game.events.back().reason : "";
    }

    Session game{rink::build};
    Machine& honest = game.add();
    const net::CompiledProtocol protocol{*net::rollback_protocol(honest.app)};
    net::SimulatedLink link{{game.transport, *game.transport->open()}};
    std::unique_ptr<net::Connector::Joined> joined;
};

TEST_F(RollbackTrust, InputForAnotherPlayerDrops) {
    send_input(1, {1, 0});
    EXPECT_EQ(outcome(), "");
    EXPECT_TRUE(rink::skater_of(game.server.world, 1));
    send_input(0, {1, 0});
    EXPECT_EQ(outcome(), "it sent input for another player");
}

TEST_F(RollbackTrust, AnInputOutOfRangeDrops) {
    send_input(1, {50, 0});
    EXPECT_TRUE(mentions(outcome(), {"nobody skates that fast"}));
}

TEST_F(RollbackTrust, RubbishDrops) {
    send_datagram([](net::BitWriter& out) { out.text("rubbish, and more rubbish"); });
    EXPECT_EQ(outcome(), "it sent a malformed packet");
}

TEST_F(RollbackTrust, APacketThatIsTheServersDrops) {
    send_reliable(net::write_chunk("a world of my own"));
    EXPECT_EQ(outcome(), "it sent a malformed packet");
}

TEST_F(RollbackTrust, AFloodDrops) {
    for (int packet = 0; packet < 2000; ++packet) send_input(1, {1, 0});
    EXPECT_EQ(outcome(), "it sent packets too fast");
}

TEST_F(RollbackTrust, AcknowledgingTheFutureDrops) {
    send_input(1, {1, 0}, 1'000'000);
    EXPECT_EQ(outcome(), "it acknowledged frames that do not exist");
}

TEST_F(RollbackTrust, NeverAcknowledgingDrops) {
    for (int second = 0; second < 32; ++second) {
        send_input(1, {1, 0});
        link.flush();
        game.play(60);
    }
    EXPECT_EQ(outcome(), "it could not keep up with the server's frames");
}

TEST_F(RollbackTrust, CryingDesyncDrops) {
    for (const net::Tick tick : {0, 1, 5}) {
        send_reliable(net::write_desync(tick));
        EXPECT_EQ(outcome(), "");
    }
    send_reliable(net::write_desync(5));
    EXPECT_EQ(outcome(), "it keeps falling out of sync");

    joined.reset();
    SetUp();
    send_reliable(net::write_desync(5));
    EXPECT_EQ(outcome(), "it keeps falling out of sync") << "reconnecting earns no more";
}

}  // namespace
