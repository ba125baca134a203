#pragma once

#include <shoal/net/server.hpp>

namespace shoal::detail::net {

/// By the ranges that they have as settings.
Status check_options(ServerOptions options);

/// In ticks.
int snapshot_interval(const ServerOptions& options, float dt);

}  // namespace shoal::detail::net
