#pragma once

#include <enet/enet.h>

namespace shoal::detail::net {

/// A packet filter in front of ENet: whether the UDP datagram that `host` has just received holds only such ENet
/// commands as Shoal's own endpoints send.
///
/// ENet acts on commands before anything is authenticated, and trusts their counts: 24 bytes that announce a million
/// fragments make it allocate 128 KiB, and empty packets with future sequence numbers queue up without limit.
bool passes_screening(const ENetHost& host);

}  // namespace shoal::detail::net
