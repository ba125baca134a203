#pragma once

#include <shoal/net/server.hpp>

namespace shoal::detail::net {

/// Checks each number of the options against the range of its "net." setting.
Status check_options(ServerOptions options);

/// The ticks between two snapshots to one client, from the snapshot rate and the bandwidth.
int snapshot_interval(const ServerOptions& options, float dt);

}  // namespace shoal::detail::net
