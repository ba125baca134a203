#include "net/transport/choice.hpp"

#include <shoal/core/detail/platform.hpp>

#include <array>

#include "net/transport/websocket.hpp"

namespace shoal::detail::net {
namespace {

/// Two servers' endpoints as one. The lowest bit of a connection's id tells which has it.
class EndpointPair final : public Transport::Endpoint {
public:
    EndpointPair(std::unique_ptr<Endpoint> first, std::unique_ptr<Endpoint> second)
        : both_{std::move(first), std::move(second)} {}

    ConnectionId connect(std::string_view /*address*/) override { return 0; }
    void close(ConnectionId id) override { owner(id).close(id / 2); }
    void send(ConnectionId id, Delivery delivery, std::string_view bytes) override {
        owner(id).send(id / 2, delivery, bytes);
    }

    void flush() override {
        for (const auto& each : both_) each->flush();
    }

    void poll(double now, FunctionRef<void(TransportEvent&)> handle) override {
        for (const ConnectionId which : {0, 1}) {
            owner(which).poll(now, [&](TransportEvent& event) {
                event.connection = 2 * event.connection + which;
                handle(event);
            });
        }
    }

    std::size_t backlog(ConnectionId id) const override { return owner(id).backlog(id / 2); }

    Transport::Traffic traffic() const override {
        const Transport::Traffic first = both_[0]->traffic();
        const Transport::Traffic second = both_[1]->traffic();
        return {first.sent + second.sent, first.received + second.received};
    }

    std::string local_address() const override { return both_[0]->local_address(); }
    std::string remote_address(ConnectionId id) const override { return owner(id).remote_address(id / 2); }

private:
    Endpoint& owner(ConnectionId id) const { return *both_[id % 2 == 0 ? 0 : 1]; }

    std::array<std::unique_ptr<Endpoint>, 2> both_;
};

}  // namespace

std::shared_ptr<Transport> transport_for(const std::shared_ptr<Transport>& chosen, std::string_view address) {
    if (chosen) return chosen;
    if (platform::is_web || is_websocket_address(address)) {
        static const std::shared_ptr<Transport> websocket = websocket_transport();
        return websocket;
    }
    static const std::shared_ptr<Transport> enet = enet_transport();
    return enet;
}

Result<Listener> open_listener(const ServerOptions& options, std::size_t max_clients) {
    const std::shared_ptr<Transport> transport = transport_for(options.transport, "");
    Result<std::unique_ptr<Transport::Endpoint>> own = transport->listen(options.address, max_clients);
    if (!own) return own.error();
    if (options.websocket_address.empty()) return Listener{{transport, std::move(*own)}};

    // This endpoint needs nothing of its transport.
    Result<std::unique_ptr<Transport::Endpoint>> web =
        websocket_transport(options.websocket)->listen(options.websocket_address, max_clients);
    if (!web) return web.error();
    std::string address = (*web)->local_address();
    return Listener{{transport, std::make_unique<EndpointPair>(std::move(*own), std::move(*web))}, std::move(address)};
}

}  // namespace shoal::detail::net
