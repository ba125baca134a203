#pragma once

#include <shoal/net/rollback.hpp>
#include <shoal/net/server_query.hpp>

#include "net/protocol/manifest.hpp"

// What both sides of a rollback session derive from the app before they meet.
namespace shoal::detail::net {

/// The protocol of a game's player input. The error says that the game lacks the plugin or that input, that an option
/// is out of range, or that its world cannot be saved.
Result<Protocol> rollback_protocol(App& app);

/// What peers must agree on beside the protocol, since no save carries it: Shoal's release, the number of seats, the
/// systems, the assets, and the settings that lie outside the world or that built it.
std::vector<ManifestEntry> rollback_manifest(App& app);

/// Whether peers may differ in a setting.
bool is_local_setting(const World& world, const Settings::Entry& setting);

ServerInfo rollback_info(const App& app);

}  // namespace shoal::detail::net
