#pragma once

#include <span>
#include <string>
#include <vector>

namespace shoal::detail::net {

/// One item of a *manifest*, the list of what a server and a client must agree on. For example, the subject "Fish:
/// Position.value" has the description "float32[3] in steps of 0.01". The first item names the game.
struct ManifestEntry {
    std::string subject;
    std::string description;
    /// Whether a client may have this item though the server has not, as a window brings models of its own.
    bool is_optional = false;

    friend bool operator==(const ManifestEntry&, const ManifestEntry&) = default;
};

/// Describes for a player how the manifest that a client has `offered` differs from the server's. Empty if they agree.
std::string describe_mismatch(std::span<const ManifestEntry> server, std::span<const ManifestEntry> offered);

}  // namespace shoal::detail::net
