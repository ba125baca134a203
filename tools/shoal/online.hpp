#pragma once

#include <shoal/net.hpp>
#include <shoal/runner/game.hpp>

#include "command_line.hpp"

// The command's use of the net module.
namespace tool {

/// From the file that the options name, or else from SHOAL_SECRET, or else none.
shoal::Result<shoal::Secret> find_secret(const WorldOptions& options);

/// What lets this user, on this machine, have the same whale under the same name. It comes from a random file that is
/// made on first use. Empty for no name, or with a remark, if that file cannot be had.
std::string identity_for(std::string_view name);

/// Every other setting is the server's.
bool is_for_the_player(const shoal::Assignment& setting);

/// The "link." settings, and with `may_serve` the "net." ones.
void add_net_settings(shoal::App& app, bool may_serve);

/// Listens, says where, and from then on logs who comes and goes.
shoal::Status start_server(shoal::App& app, const WorldOptions& options);

/// Empty for a world that is not online.
std::vector<shoal::Stat> net_stats(const shoal::World& world);

}  // namespace tool
