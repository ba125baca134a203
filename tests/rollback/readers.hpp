#pragma once

#include "net/framed_packets.hpp"
#include "net/rollback/download.hpp"
#include "net/rollback/hash_vote.hpp"
#include "net/rollback/rollback_connection.hpp"
#include "rollback/rink.hpp"

// The fuzzing targets of rollback, which work as those of net/readers.hpp do.
namespace loaders {

namespace net = shoal::detail::net;

inline const net::CompiledProtocol& rink_protocol() {
    static const net::CompiledProtocol protocol(shoal::Protocol("rink").input<rink::Stick>({{.step = 1.0F / 128}}));
    return protocol;
}

inline net::InputFrame blank_frame() { return {std::vector<net::Row>(4)}; }

/// A frame in which the players come, go and steer.
inline net::InputFrame frame_at(net::Tick tick) {
    net::InputFrame frame = blank_frame();
    for (int player = 0; player < 4; ++player) {
        if ((tick / 7 + player) % 5 == 0) continue;
        const auto steer = [&](void* value) {
            static_cast<rink::Stick*>(value)->way.x = static_cast<float>(tick * player % 9) / 9;
        };
        frame.inputs[player] = rink_protocol().make_input(steer, [](shoal::Entity) { return net::NetId{0}; });
    }
    frame.hash = static_cast<std::uint32_t>(shoal::mix_bits(tick));
    return frame;
}

/// Gives a client's decoders what a server might send. The first byte of a packet is 0 for a datagram.
inline int rollback_server(std::string_view bytes) {
    net::StreamReceiver stream(rink_protocol(), 0, blank_frame());
    std::optional<net::Download> download;
    bool has_closed = false;
    return count_accepted(bytes, [&](std::string_view packet) {
        net::BitReader in(packet);
        switch (net::read_payload_type(in)) {
            case net::PayloadType::offer: {
                const std::optional<net::Offer> offer = net::read_offer(in, blank_frame(), rink_protocol());
                const shoal::Result<net::Download> begun =
                    offer ? net::Download::begin(*offer, {.max_save_mib = 1}) : shoal::Error();
                if (begun) download = *begun;
                return static_cast<bool>(begun);
            }
            case net::PayloadType::chunk: {
                if (!download || !download->add_chunk(net::read_chunk(in))) return false;
                shoal::World world;
                if (download->is_complete()) static_cast<void>(download->load_into(world));
                return true;
            }
            case net::PayloadType::roster: return net::read_roster(in, 4).has_value();
            case net::PayloadType::desync: return net::read_desync(in).has_value();
            default: break;
        }
        const std::optional<net::ServerDatagram> datagram = net::read_server_datagram(in, 0, stream.end());
        std::deque<net::InputFrame> frames;
        const bool accepted = datagram && !has_closed && stream.add(datagram->offset, datagram->segment, frames);
        for (const net::InputFrame& frame : frames) {
            for (const net::Row& row : frame.inputs)
                SHOAL_REQUIRE(row.empty() || rink_protocol().check_input(row), "a wrong input got through");
        }
        has_closed = has_closed || (datagram && !accepted);
        return accepted;
    });
}

/// Gives a server's connection what a client might send, sealed here. The first byte of a packet is 0 for a datagram.
inline int rollback_client(std::string_view bytes) {
    const shoal::ServerOptions options;
    const auto transport = shoal::memory_transport();
    net::SimulatedLink link({transport, *transport->listen("fuzz", 1)});
    net::FrameLog log(rink_protocol(), blank_frame(), 0, 64);
    while (log.end_tick() < 40) log.append(frame_at(log.end_tick()));
    net::SecureChannel client({}, 0);
    net::RollbackConnection server({rink_protocol(), options, link, 1.0F / 60, 2}, log, 0, 0, client);
    server.begin_transfer(std::make_shared<const net::Transfer>(net::Transfer{{.previous = blank_frame()}, "save"}), 0);
    server.send_chunk(0);
    net::HashVote vote(0);
    shoal::World world;
    std::uint64_t rejected = 0;
    double now = 0;
    return count_accepted(bytes, [&](std::string_view packet) {
        now += 0.1;
        net::BitWriter out;
        for (const char byte : packet.substr(std::min<std::size_t>(packet.size(), 1)))
            out.bits(static_cast<unsigned char>(byte), 8);
        const shoal::Status status = packet.starts_with('\0')
                                         ? server.receive_datagram(client.seal_datagram(out, now), now, rejected)
                                         : server.receive_reliable(client.seal_reliable(packet), now, world, 0);
        for (const net::HashReport& report : server.take_hash_reports()) vote.add(0, report);
        vote.count(std::array{0}, log.end_tick());
        server.inputs().advance(log.end_tick());
        SHOAL_REQUIRE(rink_protocol().check_input(server.inputs().current().row), "a wrong input got through");
        log.append(frame_at(log.end_tick()));
        server.send_frames(true, true, now);
        return status && rejected == 0;
    });
}

/// Valid packets for each fuzzing target, to start from.
struct ValidPackets {
    ValidPackets() {
        net::FrameLog log(rink_protocol(), blank_frame(), 0, 64);
        while (log.end_tick() < 12) log.append(frame_at(log.end_tick()));
        rollback_server =
            framed(
                net::write_offer({.transfer = 1, .previous = frame_at(3), .save_bytes = 4}, rink_protocol()).bytes()) +
            framed(net::write_chunk("save").bytes()) + framed(net::write_desync(5).bytes()) +
            framed(net::write_roster(std::vector<std::string>{"Ada", "", "Bo", ""}).bytes());
        for (const net::Tick first : {4, 0, 8}) {
            net::BitWriter out = net::begin_payload({});
            const net::StreamOffset offset = log.offset_of(first);
            net::write_server_datagram(out,
                                       {{12}, true, offset, std::string(log.bytes(offset, log.offset_of(first + 4)))});
            rollback_server += framed(out.bytes());
        }

        net::BitWriter out;
        net::SecureChannel({}, 0).begin_datagram(out, 0);
        net::write_progress(out, {1, true, 20});
        net::write_inputs(out, {1, 1, {{44, frame_at(8).inputs[1]}, {43, frame_at(9).inputs[1]}}}, rink_protocol());
        rollback_client = framed(std::string(1, '\0').append(out.bytes())) + framed(net::write_desync(5).bytes()) +
                          framed(net::write_hash_report({}).bytes());
    }

    std::string rollback_server;
    std::string rollback_client;
};

}  // namespace loaders
