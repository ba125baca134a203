#pragma once

#include <shoal/net/server.hpp>

#include <map>

#include "net/handshake.hpp"
#include "net/line.hpp"
#include "net/link.hpp"

namespace shoal::detail::net {

/// A server's connections that have no seat: those in their handshake, and those that have been sent away and are given
/// a moment to hear why.
class Lobby {
public:
    /// One who has the secret and the same protocol.
    struct Applicant {
        ConnectionId connection;
        Line line;
        Application application;
    };

    /// It tells the world of each refusal, with a PeerEvent.
    Lobby(World& world, const Contract& contract, const Secret& secret, Link& link)
        : world_(world), contract_(contract), secret_(secret), link_(link) {}

    /// For any connection that is not a guest's.
    std::optional<Applicant> take(const Delivery& delivery, double now);
    void refuse(Applicant& applicant, std::string_view reason, double now);
    /// Ignores a connection from now on, and ends it soon.
    void see_off(ConnectionId connection, double now);
    void end_overdue(double now);

private:
    struct Caller {
        double deadline = 0;
        std::uint32_t host = 0;
        bool leaving = false;
        /// Once it has said hello.
        std::unique_ptr<Line> line = {};
        double challenged_at = 0;
    };

    bool has_room_for(std::uint32_t host, double now);
    void greet(ConnectionId connection, Caller& caller, std::string_view packet, double now);
    std::optional<Applicant> examine(ConnectionId connection, Caller& caller, std::string_view packet, double now);
    void turn_away(ConnectionId connection, std::string_view packet, std::string_view reason, double now);

    World& world_;
    const Contract& contract_;
    Secret secret_;
    Link& link_;
    std::map<ConnectionId, Caller> callers_;
    /// Each costs an exchange of keys, and may be a guess at the secret.
    Allowance handshakes_{64, 512};
    /// Each machine that has called lately has a share of those.
    std::map<std::uint32_t, Allowance> shares_;
};

}  // namespace shoal::detail::net
