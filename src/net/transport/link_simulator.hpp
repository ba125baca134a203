#pragma once

#include <shoal/math/random.hpp>
#include <shoal/net/link.hpp>

#include <map>
#include <memory>
#include <optional>

#include "net/transport/types.hpp"

namespace shoal::detail::net {

/// Simulates latency, jitter, packet loss, duplication and reordering for the events that go in one direction.
class LinkSimulator {
public:
    /// `stream` picks one of the random streams of `LinkConditions::seed`, so that the two directions differ.
    explicit LinkSimulator(std::uint64_t stream) : stream_(stream) {}

    /// Whether a packet may bypass the simulator: the conditions are perfect, and no earlier packet is delayed.
    bool is_transparent(const LinkConditions& conditions) const;
    /// Delays an event. An unreliable packet may also be lost, duplicated or reordered; other events keep their order.
    void add(TransportEvent event, const LinkConditions& conditions, double now);
    /// Passes the events that are due by `now` to `handle`, the earliest first.
    void release(double now, FunctionRef<void(TransportEvent&)> handle);
    /// Discards all delayed events.
    void clear();

private:
    /// The delayed events, by the time at which each is due.
    std::multimap<double, TransportEvent> waiting_;
    /// When the last reliable packet of each connection is due.
    std::map<ConnectionId, double> last_due_;
    std::uint64_t stream_;
    std::optional<int> seed_;
    Random random_;
};

/// A transport's endpoint, together with that transport, which must outlive it.
struct OwnedEndpoint {
    std::shared_ptr<Transport> transport;
    std::unique_ptr<Transport::Endpoint> endpoint;
};

/// A transport's endpoint with a LinkSimulator in each direction. All traffic of a server or a client goes through one.
class SimulatedLink {
public:
    explicit SimulatedLink(OwnedEndpoint owned) : owned_(std::move(owned)) {}

    /// The endpoint itself, for all but packets: what is sent or polled through it bypasses the simulators.
    Transport::Endpoint& endpoint() { return *owned_.endpoint; }
    const std::shared_ptr<Transport>& transport() const { return owned_.transport; }
    /// Ends the present endpoint, with any packets that are still delayed, and goes on with another.
    void replace_endpoint(OwnedEndpoint owned);

    /// Polls the endpoint, and passes on the events that are due. `conditions` and `now` also apply to all that is sent
    /// until the next poll.
    void poll(const LinkConditions& conditions, double now, FunctionRef<void(TransportEvent&)> handle);
    void send(ConnectionId connection, Delivery delivery, std::string_view bytes);
    /// Sends the delayed packets that are due, and flushes the endpoint. With `all`, for the last flush of a
    /// connection, it also sends those that are not due yet.
    void flush(bool all = false);

    /// The traffic of the present endpoint and of all that it has replaced.
    Transport::Traffic traffic() const;

private:
    OwnedEndpoint owned_;
    Transport::Traffic earlier_traffic_;
    LinkConditions conditions_;
    double now_ = 0;
    LinkSimulator incoming_{0};
    LinkSimulator outgoing_{1};
};

}  // namespace shoal::detail::net
