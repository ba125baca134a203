// The WebSocket transport of WebAssembly: a client over the browser's own WebSocket.

#include <emscripten.h>
#include <emscripten/websocket.h>

#include <deque>
#include <utility>

#include "net/packets/limits.hpp"
#include "net/transport/websocket.hpp"

namespace shoal {
namespace detail::net {
namespace {

/// The browser calls back between frames, on the thread that runs those.
class BrowserEndpoint final : public Transport::Endpoint {
public:
    // web/page.js runs the frames of a hidden page only while this count is above 0.
    BrowserEndpoint() {
        MAIN_THREAD_EM_ASM({ ++Module["endpoints"]; });
    }
    ~BrowserEndpoint() override {
        close(id_);
        MAIN_THREAD_EM_ASM({ --Module["endpoints"]; });
    }

    ConnectionId connect(std::string_view address) override {
        close(id_);
        const std::string url(address);
        EmscriptenWebSocketCreateAttributes attributes{url.c_str(), websocket_subprotocol, true};
        socket_ = emscripten_websocket_new(&attributes);
        if (socket_ <= 0) return 0;
        emscripten_websocket_set_onopen_callback(socket_, this, [](int, const auto*, void* self) {
            return static_cast<BrowserEndpoint*>(self)->report(TransportEvent::Kind::connected);
        });
        emscripten_websocket_set_onclose_callback(socket_, this, [](int, const auto*, void* self) {
            return static_cast<BrowserEndpoint*>(self)->report(TransportEvent::Kind::disconnected);
        });
        emscripten_websocket_set_onmessage_callback(socket_, this, [](int, const auto* message, void* self) {
            return static_cast<BrowserEndpoint*>(self)->receive(*message);
        });
        return id_ = ++connection_count_;
    }

    void close(ConnectionId connection) override {
        if (connection != id_) return;
        drop_socket();
        id_ = 0;
        events_.clear();
        unpolled_bytes_ = 0;
    }

    void send(ConnectionId connection, Delivery delivery, std::string_view bytes) override {
        if (connection != id_ || socket_ <= 0) return;
        if (delivery == Delivery::unreliable && backlog(id_) > stale_queue_bytes) return;
        std::string message = static_cast<char>(delivery) + std::string(bytes);
        emscripten_websocket_send_binary(socket_, message.data(), message.size());
        traffic_.sent += message.size() + websocket_overhead_bytes;
    }

    void flush() override {}

    void poll(double /*now*/, FunctionRef<void(TransportEvent&)> handle) override {
        unpolled_bytes_ = 0;
        deliver(events_, handle);
    }

    std::size_t backlog(ConnectionId connection) const override {
        std::size_t bytes = 0;
        if (connection == id_ && socket_ > 0) emscripten_websocket_get_buffered_amount(socket_, &bytes);
        return bytes;
    }

    Transport::Traffic traffic() const override { return traffic_; }
    std::string local_address() const override { return {}; }
    std::string remote_address(ConnectionId /*connection*/) const override { return {}; }

private:
    /// Returns true, as a callback must that has used its event.
    bool report(TransportEvent::Kind kind) {
        events_.push_back({kind, id_});
        if (kind == TransportEvent::Kind::disconnected) drop_socket();
        return true;
    }

    bool receive(const EmscriptenWebSocketMessageEvent& message) {
        traffic_.received += message.numBytes + websocket_overhead_bytes;
        unpolled_bytes_ += message.numBytes + sizeof(TransportEvent);
        std::optional<TransportEvent> event =
            read_websocket_message(id_, {reinterpret_cast<const char*>(message.data), message.numBytes});
        if (!event || message.isText || unpolled_bytes_ > 4 * max_backlog)
            return report(TransportEvent::Kind::disconnected);
        events_.push_back(*std::move(event));
        return true;
    }

    void drop_socket() {
        if (socket_ <= 0) return;
        emscripten_websocket_close(socket_, 1000, "");
        emscripten_websocket_delete(std::exchange(socket_, 0));
    }

    EMSCRIPTEN_WEBSOCKET_T socket_ = 0;
    ConnectionId id_ = 0;
    std::uint64_t connection_count_ = 0;
    std::deque<TransportEvent> events_;
    std::size_t unpolled_bytes_ = 0;
    Transport::Traffic traffic_;
};

class BrowserTransport final : public Transport {
public:
    Result<std::unique_ptr<Endpoint>> listen(std::string_view /*address*/, std::size_t /*max_clients*/) override {
        return Error{"WebAssembly cannot listen for players; serve with a native build"};
    }

    Result<std::unique_ptr<Endpoint>> open() override {
        if (!emscripten_websocket_is_supported()) return Error{"this JavaScript engine has no WebSocket"};
        return std::unique_ptr<Endpoint>(std::make_unique<BrowserEndpoint>());
    }

    /// "HOST:PORT" takes the scheme that goes with the page's. All that `new WebSocket` would throw for is refused.
    Result<std::string> resolve(std::string_view address) override {
        const bool is_secure = MAIN_THREAD_EM_ASM_INT({ return globalThis.location ?.protocol == "https:"; }) != 0;
        const std::string url = concat({is_websocket_address(address) ? "" : is_secure ? "wss://" : "ws://", address});
        const bool parses = MAIN_THREAD_EM_ASM_INT({ return URL.canParse(UTF8ToString($0)); }, url.c_str()) != 0;
        const std::string quoted = concat({"'", address.substr(0, 100), "' "});
        if (!parses || url.find_first_of("?#@") != std::string::npos || url.find("://") != url.rfind("://"))
            return Error{quoted + "is not ws://HOST:PORT or wss://HOST:PORT"};
        if (is_secure && !url.starts_with("wss:")) return Error{quoted + "must be wss://, since this page is on HTTPS"};
        return url;
    }
};

}  // namespace
}  // namespace detail::net

std::shared_ptr<Transport> websocket_transport(WebSocketOptions /*options*/) {
    return std::make_shared<detail::net::BrowserTransport>();
}

}  // namespace shoal
