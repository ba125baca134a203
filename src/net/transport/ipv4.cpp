#include "net/transport/ipv4.hpp"

#include <array>
#include <bit>
#include <charconv>

namespace shoal::detail::net {

Result<ENetAddress> parse_address(std::string_view text) {
    const auto wrong = [&](std::string_view cause) { return Error{concat({"'", text.substr(0, 100), "' ", cause})}; };
    const std::size_t colon = text.find(':');
    if (colon != text.rfind(':')) return wrong("has more than one colon; write HOST:PORT, in IPv4");
    if (colon == std::string_view::npos || colon == 0) return wrong("is not HOST:PORT, such as 127.0.0.1:7777");
    ENetAddress address{};
    const auto [end, error] = std::from_chars(text.data() + colon + 1, text.data() + text.size(), address.port);
    if (error != std::errc() || end != text.data() + text.size()) return wrong("needs a port from 0 to 65535");

    const std::string name(text.substr(0, colon));
    const bool is_numeric = name.find_first_not_of("0123456789.") == std::string::npos;
    if ((is_numeric ? enet_address_set_host_ip : enet_address_set_host)(&address, name.c_str()) != 0)
        return wrong(is_numeric ? "is no IPv4 address" : "names no known host");
    return address;
}

Result<ENetAddress> parse_server_address(std::string_view text) {
    Result<ENetAddress> server = parse_address(text);
    if (server && (server->host == 0 || server->port == 0))
        return Error{concat({"'", text, "' is no place to connect to: name the server's own host and port"})};
    return server;
}

std::string format_host(const ENetAddress& address) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 4>>(address.host);
    return concat({bytes[0], ".", bytes[1], ".", bytes[2], ".", bytes[3]});
}

std::string format_address(const ENetAddress& address) { return concat({format_host(address), ":", address.port}); }

}  // namespace shoal::detail::net
