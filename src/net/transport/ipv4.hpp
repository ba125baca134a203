#pragma once

#include <shoal/core/result.hpp>

#include <enet/enet.h>

namespace shoal::detail::net {

/// Parses "HOST:PORT", in IPv4. A host's name is looked up in the DNS, which may block.
Result<ENetAddress> parse_address(std::string_view text);
/// `parse_address` for a client, which cannot connect to every host or to any port.
Result<ENetAddress> parse_server_address(std::string_view text);

std::string format_host(const ENetAddress& address);
std::string format_address(const ENetAddress& address);

}  // namespace shoal::detail::net
