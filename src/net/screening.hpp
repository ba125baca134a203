#pragma once

#include <enet/enet.h>

namespace shoal::detail::net {

/// Whether the datagram that a host has just received holds only such commands as our own sockets send.
///
/// ENet acts on them before any seal is opened, and trusts their counts: 24 bytes that announce a million fragments
/// make it allocate 128 KiB, and empty packets from the future queue up without limit.
bool looks_like_ours(const ENetHost& host);

}  // namespace shoal::detail::net
