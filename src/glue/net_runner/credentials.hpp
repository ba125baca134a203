#pragma once

#include <shoal/net/secret.hpp>

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// The shared secret from a menu, `--secret-file` or the variable SHOAL_SECRET, in that order, or else none.
Result<Secret> find_secret(const OnlineOptions& options);

/// The `ClientOptions::identity` with which this user, on this machine, gets the same seat (player slot) back under the
/// same name. It is derived from a file of random bytes that is made on first use. Empty if `name` is empty, or, with a
/// warning, if that file cannot be read or made.
std::string identity_for(const std::string& name);

}  // namespace shoal::detail::net_runner
