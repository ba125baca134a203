#pragma once

#include "net/display.hpp"
#include "net/feed.hpp"
#include "net/field.hpp"
#include "net/handshake.hpp"
#include "net/input_queue.hpp"

// Each gives any bytes to some of the packet readers, as they would be after opening, since no fuzzer gets past a seal.
// A run is several packets, each after two bytes of length. They return how many were accepted.
namespace loaders {

namespace net = shoal::detail::net;

inline const net::Contract& field_contract() {
    static const net::Contract contract(field::protocol());
    return contract;
}

inline std::string framed(std::string_view packet) {
    return std::string{static_cast<char>(packet.size()), static_cast<char>(packet.size() >> 8)}.append(packet);
}

template <class F>
int count_accepted(std::string_view bytes, const F& accepts) {
    int count = 0;
    while (bytes.size() >= 2) {
        const std::string_view packet = bytes.substr(2, net::BitReader(bytes).bits(16));
        bytes.remove_prefix(2 + packet.size());
        count += accepts(packet) ? 1 : 0;
    }
    return count;
}

/// Through to a client's world. It goes on after a refusal, though a client would not.
inline int snapshots(std::string_view bytes) {
    shoal::World world;
    net::Replicas replicas(field_contract());
    net::Tick heard = 0;
    return count_accepted(bytes, [&](std::string_view packet) {
        net::BitReader in(packet);
        const net::SnapshotHead head = net::read_snapshot_head(in, heard);
        if (!in.ok()) return false;
        heard = std::max(heard, head.tick);
        const bool accepted = static_cast<bool>(replicas.take(in, head.tick, heard - 4));
        net::display(world, field_contract(), replicas, {static_cast<double>(heard) - 2.5, 1, 1.0F / 60});
        return accepted;
    });
}

/// Sealed here, so that the acknowledgements are read too, and then on to the queue.
inline int inputs(std::string_view bytes) {
    const net::Keys keys{};
    net::Line client(keys, 0);
    net::Line server(keys, 0);
    net::InputQueue queue(field_contract(), 30);
    net::InputBatch batch;
    net::Tick tick = 100;
    return count_accepted(bytes, [&](std::string_view packet) {
        net::BitWriter out;
        for (const char byte : packet) out.bits(static_cast<unsigned char>(byte), 8);
        SHOAL_REQUIRE(!server.open_datagram(packet, 0) && !server.open_reliable(packet, 0), "a seal was forged");
        std::optional<net::Line::Datagram> datagram = server.open_datagram(client.seal_datagram(out, 0), 0);
        const bool accepted =
            datagram && net::read_inputs(datagram->in, batch, field_contract(), tick) && queue.take(batch, tick);
        queue.advance(tick++);
        SHOAL_REQUIRE(field_contract().check_input(queue.current().row), "a wrong input got through");
        out.clear();
        net::write_snapshot_head(out, {tick, queue.report()});
        static_cast<void>(server.seal_datagram(out, 0));
        return accepted;
    });
}

/// The handshake, and messages.
inline int letters(std::string_view bytes) {
    shoal::World world;
    return count_accepted(bytes, [&](std::string_view packet) {
        if (net::read_hello(packet) || net::read_challenge(packet) || net::read_refusal(packet)) return true;
        net::BitReader in(packet);
        switch (net::read_letter(in)) {
            case net::Letter::application: {
                const std::optional<net::Application> application = net::read_application(in);
                return application && net::differences(field_contract().clauses(), application->clauses).empty();
            }
            case net::Letter::welcome: return net::read_welcome(in).has_value();
            case net::Letter::farewell: return net::read_farewell(in).has_value();
            default:
                return static_cast<bool>(field_contract().deliver_message(
                    in, world, 0, [](net::NetId) { return shoal::Entity(); }, [] { return true; }));
        }
    });
}

/// True packets for each of those, to start from.
struct TruePackets {
    TruePackets() {
        write_snapshots();
        const net::Contract& contract = field_contract();
        const auto no_id = [](shoal::Entity) { return net::NetId{0}; };
        net::BitWriter out;
        for (net::Tick tick = 100; tick < 104; ++tick) {
            net::InputBatch batch{.epoch = 1};
            for (net::Tick past = tick + 2; past >= 100; --past) {
                const auto push = [&](void* value) {
                    static_cast<field::Stick*>(value)->way.x = static_cast<float>(past % 2);
                };
                batch.inputs.push_back({past, contract.make_input(push, no_id), 40});
            }
            net::Line({}, 0).begin_datagram(out, 0);
            net::write_inputs(out, batch, contract);
            inputs += framed(out.bytes());
        }

        out = net::begin_letter(net::Letter::message);
        const field::Note note{"hello", {1, 2}, {}, field::Mood::cross, {{"inner"}}};
        SHOAL_REQUIRE(contract.write_message(out, shoal::Sender::client, shoal::type_info<field::Note>, &note, no_id),
                      "the note is wrong");
        const net::Application application{{}, "Ada", {contract.clauses().begin(), contract.clauses().end()}};
        letters = framed(net::write_hello({})) + framed(net::write_challenge({})) + framed(net::write_refusal("no")) +
                  framed(out.bytes()) + framed(net::write_welcome({3, "Ada", 9, 0.02F, 2, 5}).bytes()) +
                  framed(net::write_farewell("bye").bytes()) + framed(net::write_application(application).bytes());
    }

    void write_snapshots() {
        using namespace field;
        World world;
        const Entity runner = world.spawn(Runner(), Position());
        const Entity crate = world.spawn(Crate(), Position(), Rotation(), Paint(), Lamp(), Rope{{runner}});
        const Entity child = world.spawn(Crate(), Position());
        SHOAL_REQUIRE(world.set_parent(child, crate), "no cycle");
        world.set_singleton(Tally{{1, 2, 3}, runner});
        net::Ledger ledger(field_contract());
        net::Feed feed(field_contract());
        net::Line server({}, 0);
        net::Line client({}, 0);
        const std::array<net::Word, net::Layout::max_lanes> exact{net::Layout::present(0)};
        for (net::Tick tick = 1; tick <= 8; ++tick) {
            world.get<Position>(crate).value.x += static_cast<float>(tick);
            if (tick == 5) world.destroy(child);
            ledger.update(world, tick);
            std::vector<std::string> sealed;
            feed.write(ledger, {{tick}, vec3(0), tick < 7 ? ledger.id_of(runner) : 0, exact.data(), 1000, 4}, server, 0,
                       sealed);
            feed.acknowledge({tick, UINT64_MAX}, tick);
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
