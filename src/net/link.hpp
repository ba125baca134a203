#pragma once

#include <shoal/math/random.hpp>
#include <shoal/net/link.hpp>

#include <map>

#include "net/socket.hpp"

namespace shoal::detail::net {

/// Holds back, loses and repeats what goes one way.
class Detour {
public:
    explicit Detour(std::uint64_t stream) : stream_(stream) {}

    /// Whether a packet may simply pass.
    bool is_clear(const LinkConditions& conditions) const;
    void add(Delivery delivery, const LinkConditions& conditions, double now);
    void release(double now, FunctionRef<void(Delivery&)> take);

private:
    std::multimap<double, Delivery> waiting_;
    /// When the last reliable packet of each connection is due.
    std::map<ConnectionId, double> last_due_;
    std::uint64_t stream_;
    std::optional<int> seed_;
    Random random_;
};

/// A Socket, under LinkConditions.
class Link {
public:
    explicit Link(Socket socket) : socket_(std::move(socket)) {}

    /// Sending through this goes round the conditions.
    Socket& socket() { return socket_; }
    const Socket& socket() const { return socket_; }

    /// The conditions and the time hold until the next call.
    void poll(const LinkConditions& conditions, double now, FunctionRef<void(Delivery&)> take);
    void send(ConnectionId connection, Channel channel, std::string_view bytes);
    /// With `all`, also what is not yet due, since there will be no later call.
    void flush(bool all = false);

private:
    Socket socket_;
    LinkConditions conditions_;
    double now_ = 0;
    Detour inward_{0};
    Detour outward_{1};
};

}  // namespace shoal::detail::net
