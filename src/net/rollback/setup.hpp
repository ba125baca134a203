#pragma once

#include <shoal/net/rollback.hpp>

#include "net/protocol/compiled_protocol.hpp"

// What both sides of a rollback session derive from the app before they meet.
namespace shoal::detail::net {

/// The protocol of a game's player input. The error says that the game lacks the plugin or that input, that an option
/// is out of range, or that its world cannot be saved.
Result<Protocol> rollback_protocol(App& app);

/// What peers must agree on beside the protocol, since no save carries it: Shoal's release, the number of seats, the
/// systems, the types, the assets, and the settings that lie outside the world or that built it.
std::vector<ManifestEntry> rollback_manifest(App& app);
/// Describes for a player how a client's whole manifest differs from the server's. Empty if they agree.
std::string rollback_mismatch(App& server, const CompiledProtocol& protocol, std::span<const ManifestEntry> client);

/// Peers may differ in a setting that is `local`. A save carries one that is `in_world`.
enum class SettingScope : std::uint8_t { local, in_world, outside_world };

SettingScope scope_of(const World& world, const Settings::Entry& setting);

ServerInfo rollback_info(const App& app);

}  // namespace shoal::detail::net
