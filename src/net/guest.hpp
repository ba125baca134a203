#pragma once

#include <shoal/net/server.hpp>

#include "net/feed.hpp"
#include "net/input_queue.hpp"
#include "net/link.hpp"

namespace shoal::detail::net {

/// A client on the server, for as long as one connection lasts. An error is why that must end.
class Guest {
public:
    /// What all guests share.
    struct House {
        const Contract& contract;
        const ServerOptions& options;
        const Ledger& ledger;
        Link& link;
        float dt;
        /// Ticks between snapshots.
        int interval;
    };

    Guest(const House& house, ConnectionId connection, Line line);

    ConnectionId connection() const { return connection_; }
    const Line& line() const { return line_; }
    InputQueue& inputs() { return inputs_; }
    const InputQueue& inputs() const { return inputs_; }
    Feed& feed() { return feed_; }
    /// Whether it has said goodbye, and so listens no more.
    bool has_left() const { return has_left_; }

    /// A packet that is not truly the client's says nothing of the client, so it only adds to `rejected`.
    Status take_datagram(std::string_view packet, double now, std::uint64_t& rejected);
    /// A message becomes an event of the world.
    Status take_reliable(std::string_view packet, double now, World& world, int id);

    bool has_room_for(const BitWriter& letter) const;
    /// False if it has none.
    bool send_letter(const BitWriter& letter);

    /// It touches nothing that guests share, so all may do it at once. `post` then sends what it has written.
    void write_snapshot(const World& world, Entity avatar, vec3 viewpoint, double now);
    void keep_alive(double now);
    /// Returns whether there was anything.
    bool post();

private:
    /// An avatar, and when the client was last told of it.
    struct Charge {
        NetId id;
        double told_at;
    };

    void note_charge(NetId avatar, double now);

    House house_;
    ConnectionId connection_;
    Line line_;
    Feed feed_;
    InputQueue inputs_;
    Allowance bandwidth_;
    /// The bytes of messages that snapshots have yet to make room for.
    double letter_debt_ = 0;
    Allowance datagrams_;
    Allowance messages_;
    /// Inputs for one that it had until lately may still be on their way.
    std::vector<Charge> charges_;
    bool has_left_ = false;
    InputBatch batch_;
    std::vector<std::string> outbox_;
};

}  // namespace shoal::detail::net
