// The WebSocket transport of a native program, by libwebsockets.

#include <shoal/core/input_file.hpp>
#include <shoal/core/warning.hpp>

#include <libwebsockets.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "net/packets/limits.hpp"
#include "net/security/sanitize_text.hpp"
#include "net/transport/ipv4.hpp"
#include "net/transport/websocket.hpp"

namespace shoal {
namespace detail::net {
namespace {

/// A pass reads at most one buffer from each socket, so these bound the work of a frame.
constexpr std::size_t read_buffer_bytes = 16 << 10;
constexpr int max_passes = 32;
constexpr std::size_t max_messages_per_service = 8192;
/// Past so many messages of one client that are not yet polled, an unreliable one is dropped, and a reliable one ends
/// the connection. Shoal's own clients send far fewer.
constexpr std::size_t max_unpolled_unreliable = 256;
constexpr std::size_t max_unpolled = 2048;
#ifdef _WIN32
constexpr std::size_t max_sockets_per_host = 30;  // There libwebsockets can wait for 63 sockets in all.
#else
constexpr std::size_t max_sockets_per_host = SIZE_MAX;
#endif
/// How many refused origins a server names in its log.
constexpr std::size_t max_origins_logged = 16;

/// The WebSockets of one server or client, over non-blocking sockets that only `poll` and `flush` serve.
class WebSocketEndpoint final : public Transport::Endpoint {
public:
    /// Listens on `address` unless that is null.
    static Result<std::unique_ptr<Endpoint>> create(const ENetAddress* address, std::size_t per_host,
                                                    const WebSocketOptions& options) {
        static const std::array<lws_protocols, 2> protocols{
            {{.name = websocket_subprotocol, .callback = on_event, .rx_buffer_size = read_buffer_bytes}}};
        static std::once_flag quieted;
        std::call_once(quieted, lws_set_log_level, 0, nullptr);

        auto endpoint = std::make_unique<WebSocketEndpoint>(per_host, options);
        lws_context_creation_info info{};
        info.user = endpoint.get();
        info.protocols = protocols.data();
        info.gid = info.uid = -1;
        info.options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_DISABLE_IPV6 |
                       LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND;
        info.timeout_secs = static_cast<unsigned>(handshake_seconds);
        info.fd_limit_per_thread = static_cast<unsigned>(2 * per_host + 16);
        info.pt_serv_buf_size = read_buffer_bytes;
        const std::string host = address ? format_host(*address) : "";
        info.iface = address && address->host != 0 ? host.c_str() : nullptr;
        info.port = address ? address->port : CONTEXT_PORT_NO_LISTEN;
        const bool has_tls = address && !options.key_file.empty();
        if (Status added = has_tls ? add_tls(info, options) : Status(); !added) return added.error();

        errno = 0;
        endpoint->context_ = lws_create_context(&info);
        lws_vhost* const listener = endpoint->context_ ? lws_create_vhost(endpoint->context_, &info) : nullptr;
        if (!listener && has_tls && errno != EADDRINUSE && errno != EACCES)
            return Error{"'" + options.certificate_file + "' and '" + options.key_file +
                         "' are no certificate and its key in PEM, or the address is not this machine's"};
        if (!listener)
            return Error{errno != 0 ? std::generic_category().message(errno) : "it is in use, or not this machine's"};
        endpoint->address_ = concat({has_tls ? "wss://" : "ws://", host, ":", lws_get_vhost_listen_port(listener)});
        return std::unique_ptr<Endpoint>(std::move(endpoint));
    }

    WebSocketEndpoint(std::size_t per_host, WebSocketOptions options)
        : per_host_(per_host), options_(std::move(options)) {}
    ~WebSocketEndpoint() override {
        if (!context_) return;
        while (!ids_.empty()) close(ids_.begin()->first);
        serve_sockets();
        lws_context_destroy(context_);
    }

    ConnectionId connect(std::string_view address) override {
        close(connection_count_);
        const Result<ENetAddress> server = parse_address(address.substr(address.rfind('/') + 1));
        if (!server) return 0;
        const std::string host = format_host(*server);
        lws_client_connect_info info{};
        info.context = context_;
        info.address = info.host = host.c_str();
        info.port = server->port;
        info.path = "/";
        info.protocol = websocket_subprotocol;
        lws* const socket = lws_client_connect_via_info(&info);
        return socket ? assign_id(socket) : 0;
    }

    void close(ConnectionId connection) override {
        std::erase_if(events_, [&](const TransportEvent& event) { return event.connection == connection; });
        const auto found = ids_.find(connection);
        if (found == ids_.end()) return;
        lws* const socket = found->second;
        ids_.erase(found);
        sockets_.at(socket).id = 0;
        // What is queued may say why, so it has a second in which to go out.
        lws_set_timeout(socket, PENDING_TIMEOUT_CLOSE_SEND, 1);
        if (sockets_.at(socket).is_open) lws_callback_on_writable(socket);
    }

    void send(ConnectionId connection, Delivery delivery, std::string_view bytes) override {
        const auto found = ids_.find(connection);
        if (found == ids_.end()) return;
        Socket& state = sockets_.at(found->second);
        if (!state.is_open || (delivery == Delivery::unreliable && state.queued_bytes > stale_queue_bytes)) return;
        std::string& message = state.queue.emplace_back(LWS_PRE, '\0');  // Room for the frame's header.
        (message += static_cast<char>(delivery)) += bytes;
        state.queued_bytes += bytes.size();
        state.backlog += delivery == Delivery::reliable ? bytes.size() : 0;
        lws_callback_on_writable(found->second);
    }

    void flush() override { serve_sockets(); }

    void poll(double /*now*/, FunctionRef<void(TransportEvent&)> handle) override {
        serve_sockets();
        for (auto& [socket, state] : sockets_) state.unpolled = 0;
        deliver(events_, handle);
    }

    std::size_t backlog(ConnectionId connection) const override {
        const auto found = ids_.find(connection);
        return found == ids_.end() ? 0 : sockets_.at(found->second).backlog;
    }

    Transport::Traffic traffic() const override { return traffic_; }
    std::string local_address() const override { return address_; }

    std::string remote_address(ConnectionId connection) const override {
        const auto found = ids_.find(connection);
        return format_address(found == ids_.end() ? ENetAddress{} : sockets_.at(found->second).peer);
    }

private:
    /// What the endpoint keeps of a TCP connection, from before its upgrade to a WebSocket until it has closed.
    struct Socket {
        ENetAddress peer{};
        /// Zero before a server's socket is open, and once `close` has been called.
        ConnectionId id = 0;
        bool is_open = false;
        /// The part of a message that has arrived.
        std::string incoming;
        std::size_t unpolled = 0;
        std::deque<std::string> queue;
        /// The bytes of the packets in the queue, and of the reliable ones among them.
        std::size_t queued_bytes = 0;
        std::size_t backlog = 0;
    };

    static Status add_tls([[maybe_unused]] lws_context_creation_info& info,
                          [[maybe_unused]] const WebSocketOptions& options) {
#ifdef LWS_WITH_TLS
        for (const std::string& path : {options.certificate_file, options.key_file}) {
            if (const Result<std::string> text = read_file(path, 1 << 20); !text) return text.error();
        }
        info.options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
        info.ssl_cert_filepath = options.certificate_file.c_str();
        info.ssl_private_key_filepath = options.key_file.c_str();
        info.alpn = "http/1.1";
        return {};
#else
        return Error{"this build has no TLS; put a proxy that has in front of it"};
#endif
    }

    /// libwebsockets closes a socket for which this returns other than 0.
    static int on_event(lws* socket, lws_callback_reasons reason, void* /*user*/, void* data, std::size_t size) {
        auto* const self =
            socket ? static_cast<WebSocketEndpoint*>(lws_context_user(lws_get_context(socket))) : nullptr;
        // HTTP/2 would bring sockets that `accept` never sees.
        if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
            return strcasecmp(static_cast<char*>(data), "websocket") == 0 ? 0 : -1;
        return !self || self->keeps(socket, reason, {static_cast<const char*>(data), data ? size : 0}) ? 0 : -1;
    }

    bool keeps(lws* socket, lws_callback_reasons reason, std::string_view data) {
        switch (reason) {
            case LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED: return accept(socket);
            case LWS_CALLBACK_HTTP:
            case LWS_CALLBACK_RAW_ADOPT: return false;  // CONNECT makes a raw socket, which has no time limit.
            case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION: return check_origin(socket);
            case LWS_CALLBACK_ESTABLISHED: assign_id(socket); return open(socket);
            case LWS_CALLBACK_CLIENT_ESTABLISHED: return open(socket);
            case LWS_CALLBACK_RECEIVE:
            case LWS_CALLBACK_CLIENT_RECEIVE: return receive(socket, data);
            case LWS_CALLBACK_SERVER_WRITEABLE:
            case LWS_CALLBACK_CLIENT_WRITEABLE: return write(socket);
            case LWS_CALLBACK_WSI_DESTROY: forget(socket); return true;
            default: return true;
        }
    }

    bool accept(lws* socket) {
        is_busy_ = true;
        sockaddr_in from{};
        socklen_t size = sizeof from;
        if (getpeername(lws_get_socket_fd(socket), reinterpret_cast<sockaddr*>(&from), &size) != 0) return false;
        const ENetAddress peer{from.sin_addr.s_addr, ntohs(from.sin_port)};
        const auto is_its_host = [&](const auto& each) { return each.second.peer.host == peer.host; };
        if (sockets_.size() >= 2 * per_host_ ||
            std::cmp_greater_equal(std::ranges::count_if(sockets_, is_its_host), per_host_))
            return false;
        sockets_[socket].peer = peer;
        return true;
    }

    bool check_origin(lws* socket) {
        const int length = lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN);
        if (length == 0) return true;
        std::string origin(length, '\0');
        if (lws_hdr_copy(socket, origin.data(), length + 1, WSI_TOKEN_ORIGIN) != length) return false;
        if (allows_origin(options_, origin)) return true;
        origin = sanitize_text(origin, 100);
        if (refused_origins_.size() < max_origins_logged && refused_origins_.insert(origin).second)
            warn("refused a page from " + origin + ", which is not among the server's origins");
        return false;
    }

    ConnectionId assign_id(lws* socket) {
        ids_[++connection_count_] = socket;
        return sockets_[socket].id = connection_count_;
    }

    bool open(lws* socket) {
        is_busy_ = true;
        Socket& state = sockets_[socket];
        if (state.id != 0) events_.push_back({TransportEvent::Kind::connected, state.id});
        return state.is_open = state.id != 0;
    }

    bool receive(lws* socket, std::string_view data) {
        is_busy_ = true;
        Socket& state = sockets_[socket];
        if (state.id == 0) return true;
        if (lws_frame_is_binary(socket) == 0 || state.incoming.size() + data.size() > max_websocket_message)
            return false;
        state.incoming += data;
        if (lws_is_final_fragment(socket) == 0) return true;
        traffic_.received += state.incoming.size() + websocket_overhead_bytes;
        std::optional<TransportEvent> event = read_websocket_message(state.id, std::exchange(state.incoming, {}));
        ++messages_served_;
        const std::size_t waiting = per_host_ > 0 ? state.unpolled : 0;
        if (!event || waiting >= max_unpolled) return false;
        if (event->kind == TransportEvent::Kind::unreliable && waiting >= max_unpolled_unreliable) return true;
        ++state.unpolled;
        events_.push_back(*std::move(event));
        return true;
    }

    bool write(lws* socket) {
        Socket& state = sockets_[socket];
        for (; !state.queue.empty() && lws_send_pipe_choked(socket) == 0; state.queue.pop_front()) {
            is_busy_ = true;
            std::string& message = state.queue.front();
            const std::size_t size = message.size() - LWS_PRE;
            // A client's frame is masked in place.
            state.backlog -= static_cast<Delivery>(message[LWS_PRE]) == Delivery::reliable ? size - 1 : 0;
            if (lws_write(socket, reinterpret_cast<unsigned char*>(&message[LWS_PRE]), size, LWS_WRITE_BINARY) < 0)
                return false;
            state.queued_bytes -= size - 1;
            traffic_.sent += size + websocket_overhead_bytes;
        }
        if (!state.queue.empty()) lws_callback_on_writable(socket);
        if (state.id != 0 || !state.queue.empty()) return true;
        is_busy_ = true;
        lws_close_reason(socket, LWS_CLOSE_STATUS_NORMAL, nullptr, 0);
        return false;
    }

    void forget(lws* socket) {
        const auto found = sockets_.find(socket);
        if (found == sockets_.end()) return;
        if (ids_.erase(found->second.id) > 0) events_.push_back({TransportEvent::Kind::disconnected, found->second.id});
        sockets_.erase(found);
    }

    void serve_sockets() {
        is_busy_ = true;
        messages_served_ = 0;
        for (int pass = 0; pass < max_passes && is_busy_ && messages_served_ < max_messages_per_service; ++pass) {
            is_busy_ = false;
            lws_service(context_, -1);
        }
    }

    /// Zero for a client.
    std::size_t per_host_;
    WebSocketOptions options_;
    lws_context* context_ = nullptr;
    std::string address_;
    std::map<lws*, Socket> sockets_;
    std::map<ConnectionId, lws*> ids_;
    std::uint64_t connection_count_ = 0;
    std::deque<TransportEvent> events_;
    /// Whether the last pass has done anything, so that another may.
    bool is_busy_ = false;
    std::size_t messages_served_ = 0;
    std::set<std::string> refused_origins_;
    Transport::Traffic traffic_;
};

class WebSocketTransport final : public Transport {
public:
    explicit WebSocketTransport(WebSocketOptions options) : options_(std::move(options)) {}

    Result<std::unique_ptr<Endpoint>> listen(std::string_view address, std::size_t max_clients) override {
        if (const Status valid = check_options(options_); !valid) return valid.error();
        const Result<ENetAddress> own = parse_address(without_scheme(address));
        if (!own) return own.error();
        Result<std::unique_ptr<Endpoint>> endpoint = WebSocketEndpoint::create(
            &*own, std::min(connections_per_host(max_clients), max_sockets_per_host), options_);
        if (!endpoint)
            return Error{concat({"cannot listen on ", address, " for WebSocket: ", endpoint.error().message})};
        return endpoint;
    }

    Result<std::unique_ptr<Endpoint>> open() override { return WebSocketEndpoint::create(nullptr, 0, {}); }

    Result<std::string> resolve(std::string_view address) override {
        if (address.starts_with("wss://"))
            return Error{
                concat({"'", address.substr(0, 100), "' is for browsers; join at the server's own HOST:PORT"})};
        const Result<ENetAddress> server = parse_server_address(without_scheme(address));
        if (!server) return server.error();
        return "ws://" + format_address(*server);
    }

private:
    static std::string_view without_scheme(std::string_view address) {
        return address.substr(address.starts_with("ws://") ? 5 : 0);
    }

    WebSocketOptions options_;
};

}  // namespace
}  // namespace detail::net

std::shared_ptr<Transport> websocket_transport(WebSocketOptions options) {
    return std::make_shared<detail::net::WebSocketTransport>(std::move(options));
}

}  // namespace shoal
