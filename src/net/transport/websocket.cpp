#include "net/transport/websocket.hpp"

#include <algorithm>
#include <cctype>

namespace shoal::detail::net {
namespace {

/// An origin as a browser sends it: in lower case, and with no final slash or default port.
std::string canonical_origin(std::string_view text) {
    std::string origin(text.ends_with('/') ? text.substr(0, text.size() - 1) : text);
    for (char& letter : origin) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (origin.ends_with(origin.starts_with("https:") ? ":443" : ":80")) origin.resize(origin.rfind(':'));
    return origin;
}

/// The "HOST" or "HOST:PORT" of a canonical origin. Empty if it is no origin of the web.
std::string_view authority_of(std::string_view origin) {
    if (!origin.starts_with("http://") && !origin.starts_with("https://")) return {};
    origin.remove_prefix(origin.find('/') + 2);
    const bool is_plain = origin.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == std::string::npos;
    return is_plain ? origin : std::string_view();
}

}  // namespace

bool is_websocket_address(std::string_view address) {
    return address.starts_with("ws://") || address.starts_with("wss://");
}

std::optional<TransportEvent> read_websocket_message(ConnectionId connection, std::string_view message) {
    if (message.size() < 2 || static_cast<std::uint8_t>(message[0]) > 1) return {};
    const auto delivery = static_cast<Delivery>(message[0]);
    message.remove_prefix(1);
    if (message.size() >
        (delivery == Delivery::reliable ? Transport::max_reliable_bytes : Transport::max_unreliable_bytes))
        return {};
    return TransportEvent{event_kind(delivery), connection, std::string(message)};
}

void deliver(std::deque<TransportEvent>& events, FunctionRef<void(TransportEvent&)> handle) {
    while (!events.empty()) {
        TransportEvent event = std::move(events.front());
        events.pop_front();
        handle(event);
    }
}

Status check_options(const WebSocketOptions& options) {
    for (const std::string& origin : options.origins) {
        if (authority_of(canonical_origin(origin)).empty())
            return Error{"'" + origin.substr(0, 100) + "' is no origin, such as https://example.org, with no path"};
    }
    if (options.certificate_file.empty() != options.key_file.empty())
        return Error{"TLS needs both a certificate and its key"};
    return {};
}

bool allows_origin(const WebSocketOptions& options, std::string_view origin) {
    const std::string given = canonical_origin(origin);
    if (!options.origins.empty()) return std::ranges::count(options.origins, given, canonical_origin) > 0;
    const std::string_view authority = authority_of(given);
    const std::string_view host = authority.substr(0, authority.find(':'));
    return host == "localhost" || host == "127.0.0.1";
}

}  // namespace shoal::detail::net
