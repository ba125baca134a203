#pragma once

#include "net/client/interpolation.hpp"
#include "net/client/predictor.hpp"
#include "net/field.hpp"
#include "net/framed_packets.hpp"
#include "net/packets/handshake_codec.hpp"
#include "net/server/client_replicator.hpp"
#include "net/server/input_queue.hpp"
#include "net/server/predicted_set.hpp"

// The fuzzing targets. Each gives arbitrary bytes to some of the packet decoders as if they were decrypted already,
// since no fuzzer gets past authentication. The bytes are several packets, each after two bytes of length. Each target
// returns how many packets were accepted.
namespace loaders {

namespace net = shoal::detail::net;

inline const net::CompiledProtocol& compiled_protocol() {
    static const net::CompiledProtocol protocol(field::protocol());
    return protocol;
}

/// Decodes snapshot packets, and predicts from them and shows them in a client's world, which spawns a crate in each
/// tick. It goes on after a bad one, though a client would not.
inline int snapshots(std::string_view bytes) {
    shoal::App app({.threads = 1});
    shoal::World& world = app.world();
    world.set_singleton(shoal::Peers{{shoal::Peer()}});
    world.set_singleton(shoal::NetStats());
    app.add_system("spawn", [](shoal::World& whole) { whole.spawn(field::Crate(), shoal::PredictedSpawn{0, 7}); });
    net::ReplicaTable replicas(compiled_protocol());
    net::Predictor predictor(app, compiled_protocol(), replicas);
    net::Tick newest = 0;
    return count_accepted(bytes, [&](std::string_view packet) {
        net::BitReader in(packet);
        const net::SnapshotHeader header = net::read_snapshot_header(in, newest);
        if (!in.ok()) return false;
        newest = std::max(newest, header.tick);
        const bool accepted = static_cast<bool>(replicas.read_records(in, header.tick, newest - 4));
        const net::Tick tick = newest + 2;
        world.singleton<shoal::Time>().tick = tick;
        predictor.before_tick(tick);
        predictor.use_input({tick, compiled_protocol().default_input()});
        app.tick();
        predictor.after_tick(tick + 1);
        net::interpolate_replicas(world, compiled_protocol(), replicas,
                                  {static_cast<double>(newest) - 2.5, 1, 1.0F / 60});
        return accepted;
    });
}

/// Decodes input datagrams into an InputQueue. They are sealed here, so that their acknowledgements are decoded too.
inline int inputs(std::string_view bytes) {
    const net::SessionKeys keys{};
    net::SecureChannel client(keys, 0);
    net::SecureChannel server(keys, 0);
    net::InputQueue queue(compiled_protocol(), 30);
    net::InputBatch batch;
    net::Tick tick = 100;
    return count_accepted(bytes, [&](std::string_view packet) {
        net::BitWriter out;
        for (const char byte : packet) out.bits(static_cast<unsigned char>(byte), 8);
        SHOAL_REQUIRE(!server.open_datagram(packet, 0) && !server.open_reliable(packet, 0), "a seal was forged");
        std::optional<net::SecureChannel::Datagram> datagram = server.open_datagram(client.seal_datagram(out, 0), 0);
        const bool accepted =
            datagram && net::read_inputs(datagram->in, batch, compiled_protocol(), tick) && queue.add(batch, tick);
        queue.advance(tick++);
        SHOAL_REQUIRE(compiled_protocol().check_input(queue.current().row), "a wrong input got through");
        out.clear();
        net::write_snapshot_header(out, {tick, queue.take_ack()});
        static_cast<void>(server.seal_datagram(out, 0));
        return accepted;
    });
}

/// Decodes reliable packets: those of the handshake, and messages.
inline int letters(std::string_view bytes) {
    shoal::World world;
    return count_accepted(bytes, [&](std::string_view packet) {
        if (net::read_hello(packet) || net::read_challenge(packet) || net::read_refusal(packet)) return true;
        net::BitReader in(packet);
        switch (net::read_payload_type(in)) {
            case net::PayloadType::join_request: {
                const std::optional<net::JoinRequest> join_request = net::read_join_request(in);
                return join_request &&
                       net::describe_mismatch(compiled_protocol().manifest(), join_request->manifest).empty();
            }
            case net::PayloadType::welcome: return net::read_welcome(in).has_value();
            case net::PayloadType::disconnect: return net::read_disconnect(in).has_value();
            default:
                return static_cast<bool>(compiled_protocol().deliver_message(
                    in, world, 0, [](net::NetId) { return shoal::Entity(); }, [] { return true; }));
        }
    });
}

/// Valid packets for each fuzzing target, to start from.
struct ValidPackets {
    ValidPackets() {
        write_snapshots();
        const net::CompiledProtocol& protocol = compiled_protocol();
        const auto no_id = [](shoal::Entity) { return net::NetId{0}; };
        net::BitWriter out;
        for (net::Tick tick = 100; tick < 104; ++tick) {
            net::InputBatch batch{.epoch = 1};
            for (net::Tick past = tick + 2; past >= 100; --past) {
                const auto push = [&](void* value) {
                    static_cast<field::Stick*>(value)->way.x = static_cast<float>(past % 2);
                };
                batch.inputs.push_back({past, protocol.make_input(push, no_id), 40});
            }
            net::SecureChannel({}, 0).begin_datagram(out, 0);
            net::write_inputs(out, batch, protocol);
            inputs += framed(out.bytes());
        }

        out = net::begin_payload(net::PayloadType::message);
        const field::Note note{"hello", {1, 2}, {}, field::Mood::cross, {{"inner"}}};
        SHOAL_REQUIRE(protocol.write_message(out, shoal::Sender::client, shoal::type_info<field::Note>, &note, no_id),
                      "the note is wrong");
        const net::JoinRequest join_request{{}, "Ada", {protocol.manifest().begin(), protocol.manifest().end()}};
        letters = framed(net::write_hello({})) + framed(net::write_challenge({})) + framed(net::write_refusal("no")) +
                  framed(out.bytes()) + framed(net::write_welcome({3, "Ada", 9, 0.02F, 2, 5}).bytes()) +
                  framed(net::write_disconnect("bye").bytes()) + framed(net::write_join_request(join_request).bytes());
    }

    void write_snapshots() {
        using namespace field;
        World world;
        const Entity runner = world.spawn(Runner(), Position());
        const Entity crate = world.spawn(Crate(), Position(), Rotation(), Paint(), Lamp(), Brand{1.5F}, Rope{{runner}});
        const Entity child = world.spawn(Crate(), Position());
        SHOAL_REQUIRE(world.set_parent(child, crate), "no cycle");
        world.relate(crate, Tows{2}, child);
        world.relate<Contains>(runner, crate);
        world.relate(crate, Touches{1}, runner);
        world.set_singleton(Tally{{1, 2, 3}, runner});
        net::ReplicationTable table(compiled_protocol());
        net::ClientReplicator replicator(compiled_protocol());
        net::SecureChannel server({}, 0);
        net::SecureChannel client({}, 0);
        net::PredictedSet predicted;
        for (net::Tick tick = 1; tick <= 8; ++tick) {
            world.get<Position>(crate).value.x += static_cast<float>(tick);
            if (tick == 5) world.destroy(child);
            if (tick == 2) predicted.add(crate).require();
            if (tick == 4) predicted.add(world.spawn(Crate(), Position(), Rope{{crate}}), {tick, 7}).require();
            if (tick == 6) predicted.remove(crate);
            table.update(world, tick);
            const net::PredictedState& state =
                predicted.read_state(world, compiled_protocol(), table, tick < 7 ? runner : Entity());
            std::vector<std::string> sealed;
            replicator.write(table, {{tick}, vec3(0), &state, 1000, 4}, server, 0, sealed);
            replicator.acknowledge({tick, UINT64_MAX}, tick);
            net::BitReader in =
                client.open_datagram(sealed.at(0), 0).value().in;  // NOLINT(*-unchecked-optional-access)
            net::BitWriter rest;
            while (in.left() > 0) rest.flag(in.flag());
            // The filling of the last byte has moved, and may now be a byte of its own.
            const std::string whole = framed(rest.bytes());
            const bool fits = loaders::snapshots(snapshots + whole) == tick;
            snapshots += fits ? whole : framed(rest.bytes().substr(0, rest.bytes().size() - 1));
        }
    }

    std::string snapshots;
    std::string inputs;
    std::string letters;
};

}  // namespace loaders
