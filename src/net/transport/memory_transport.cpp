#include <shoal/net/transport.hpp>

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "net/transport/types.hpp"

namespace shoal {
namespace detail::net {
namespace {

/// An endpoint with this many events unpolled loses unreliable packets, as a socket with a full buffer does.
constexpr std::size_t max_unpolled_events = 4096;

class MemoryEndpoint;

/// What the endpoints of one in-memory transport share.
struct MemoryNetwork {
    /// Guards this struct and the members of all the endpoints, which write to each other.
    std::mutex mutex;
    std::map<std::string, MemoryEndpoint*, std::less<>> servers;
    std::uint64_t client_count = 0;
    /// The newest connection's id. Both ends of a connection know it by the same id.
    ConnectionId last_connection = 0;
};

/// A server's or a client's end of the in-memory transport. Sending appends to the other end's queue of events.
class MemoryEndpoint final : public Transport::Endpoint {
public:
    MemoryEndpoint(std::shared_ptr<MemoryNetwork> network, std::string address)
        : network_(std::move(network)), address_(std::move(address)) {}

    ~MemoryEndpoint() override {
        const std::lock_guard lock(network_->mutex);
        close_all();
        std::erase_if(network_->servers, [this](const auto& server) { return server.second == this; });
    }

    ConnectionId connect(std::string_view address) override {
        const std::lock_guard lock(network_->mutex);
        close_all();
        const ConnectionId id = ++network_->last_connection;
        const auto found = network_->servers.find(address);
        MemoryEndpoint* const server = found == network_->servers.end() ? nullptr : found->second;
        connections_[id] = {server, std::string(address)};
        events_.push_back({server ? TransportEvent::Kind::connected : TransportEvent::Kind::disconnected, id});
        if (server) {
            server->connections_[id] = {this, address_};
            server->events_.push_back({TransportEvent::Kind::connected, id});
        }
        return id;
    }

    void close(ConnectionId connection) override {
        const std::lock_guard lock(network_->mutex);
        close_one(connection);
    }

    void send(ConnectionId connection, Delivery delivery, std::string_view bytes) override {
        const std::lock_guard lock(network_->mutex);
        const auto found = connections_.find(connection);
        if (found == connections_.end() || !found->second.peer) return;
        MemoryEndpoint& peer = *found->second.peer;
        traffic_.sent += bytes.size();
        if (delivery == Delivery::unreliable && peer.events_.size() >= max_unpolled_events) return;
        if (delivery == Delivery::reliable) found->second.backlog += bytes.size();
        peer.events_.push_back({event_kind(delivery), connection, std::string(bytes)});
    }

    void flush() override {}

    void poll(double /*now*/, FunctionRef<void(TransportEvent&)> handle) override {
        // Events that come meanwhile wait for the next poll, so that a sender on another thread cannot prolong this
        // one.
        for (std::size_t count = unpolled_count(); count > 0; --count) {
            if (std::optional<TransportEvent> event = pop_event()) handle(*event);
        }
    }

    std::size_t backlog(ConnectionId connection) const override {
        const std::lock_guard lock(network_->mutex);
        const auto found = connections_.find(connection);
        return found == connections_.end() ? 0 : found->second.backlog;
    }

    Transport::Traffic traffic() const override {
        const std::lock_guard lock(network_->mutex);
        return traffic_;
    }

    std::string local_address() const override { return address_; }

    std::string remote_address(ConnectionId connection) const override {
        const std::lock_guard lock(network_->mutex);
        const auto found = connections_.find(connection);
        return found == connections_.end() ? std::string() : found->second.peer_address;
    }

private:
    /// One end of a connection. It lasts until this end closes it, or polls its `disconnected`.
    struct Connection {
        /// The endpoint at the other end, or null once that has closed the connection.
        MemoryEndpoint* peer = nullptr;
        std::string peer_address;
        /// The bytes of reliable packets from this end that the other end has yet to poll.
        std::size_t backlog = 0;
    };

    /// Removes this end of a connection, and tells the other end. The caller holds the network's mutex.
    void close_one(ConnectionId connection) {
        const auto found = connections_.find(connection);
        if (found == connections_.end()) return;
        if (MemoryEndpoint* const peer = found->second.peer) {
            peer->connections_.at(connection).peer = nullptr;
            peer->events_.push_back({TransportEvent::Kind::disconnected, connection});
        }
        connections_.erase(found);
    }

    /// Closes every connection of this endpoint. The caller holds the network's mutex.
    void close_all() {
        while (!connections_.empty()) close_one(connections_.begin()->first);
    }

    std::size_t unpolled_count() const {
        const std::lock_guard lock(network_->mutex);
        return events_.size();
    }

    /// Removes the oldest event from the queue, and returns it unless this end has closed its connection.
    std::optional<TransportEvent> pop_event() {
        const std::lock_guard lock(network_->mutex);
        TransportEvent event = std::move(events_.front());
        events_.pop_front();
        const auto found = connections_.find(event.connection);
        if (found == connections_.end()) return std::nullopt;
        traffic_.received += event.bytes.size();
        if (MemoryEndpoint* const peer = found->second.peer; peer && event.kind == TransportEvent::Kind::reliable)
            peer->connections_.at(event.connection).backlog -= event.bytes.size();
        if (event.kind == TransportEvent::Kind::disconnected) connections_.erase(found);
        return event;
    }

    const std::shared_ptr<MemoryNetwork> network_;
    const std::string address_;
    std::map<ConnectionId, Connection> connections_;
    std::deque<TransportEvent> events_;
    Transport::Traffic traffic_;
};

class MemoryTransport final : public Transport {
public:
    Result<std::unique_ptr<Endpoint>> listen(std::string_view address, std::size_t /*max_clients*/) override {
        const Result<std::string> name = resolve(address);
        if (!name) return name.error();
        // The endpoint is made before the lock is taken, and so ends after it, since its destructor takes the lock too.
        auto endpoint = std::make_unique<MemoryEndpoint>(network_, *name);
        const std::lock_guard lock(network_->mutex);
        if (!network_->servers.emplace(*name, endpoint.get()).second)
            return Error{concat({"cannot listen on ", address, ": that name is already in use"})};
        return std::unique_ptr<Endpoint>(std::move(endpoint));
    }

    Result<std::unique_ptr<Endpoint>> open() override {
        const std::lock_guard lock(network_->mutex);
        return std::unique_ptr<Endpoint>(
            std::make_unique<MemoryEndpoint>(network_, concat({"client-", ++network_->client_count})));
    }

    Result<std::string> resolve(std::string_view address) override {
        if (address.empty()) return Error{"the address is empty; the in-memory transport takes any other name"};
        return std::string(address);
    }

private:
    std::shared_ptr<MemoryNetwork> network_ = std::make_shared<MemoryNetwork>();
};

}  // namespace
}  // namespace detail::net

std::shared_ptr<Transport> memory_transport() { return std::make_shared<detail::net::MemoryTransport>(); }

}  // namespace shoal
