#pragma once

#include "stage.hpp"

// The command's use of the net module.
namespace tool {

/// From the file that the options name, or else from SHOAL_SECRET, or else none.
shoal::Result<shoal::Secret> find_secret(const RunOptions& options);

/// What lets this user, on this machine, have the same whale under the same name. It comes from a random file that is
/// made on first use. Empty for no name, or with a remark, if that file cannot be had.
std::string identity_for(std::string_view name);

/// Every other setting is the server's.
bool is_for_the_player(const shoal::Assignment& setting);

/// Listens, says where, and from then on logs who comes and goes.
shoal::Status start_server(Stage& stage, const RunOptions& options);

/// Empty for a world that is not online.
std::vector<Stat> net_stats(const shoal::World& world);

}  // namespace tool
