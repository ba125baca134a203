#include "net/server/server_options.hpp"

#include <algorithm>
#include <cmath>

#include "net/packets/limits.hpp"

namespace shoal {

void ServerOptions::add_to(Settings& settings) {
    const auto at_start = [](Settings::Entry& entry) { entry.at_start_only = true; };
    at_start(settings.add("net.max_clients", max_clients, 1, 1024, "that a server seats"));
    at_start(settings.add("net.bandwidth", bandwidth, 2000, 2'000'000, "to each client, in bytes a second"));
    at_start(settings.add("net.snapshot_rate", snapshot_rate, 1, detail::net::max_tick_rate, "a second"));
    at_start(settings.add("net.timeout", timeout, 0.5F, 60, "seconds of silence that end a connection"));
    at_start(settings.add("net.keep_seat", keep_seat, 0, 86'400, "seconds for which a client may come back"));
    at_start(settings.add("net.max_rewind", max_rewind, 0, 2, "seconds of lag that hits allow for"));
}

Status detail::net::check_options(ServerOptions options) {
    Settings settings;
    options.add_to(settings);
    for (const Assignment& each : settings.values()) {
        if (Status valid = settings.check(each); !valid) return valid;
    }
    return {};
}

int detail::net::snapshot_interval(const ServerOptions& options, float dt) {
    // A snapshot under this size would be mostly headers, so the rate is lowered instead.
    constexpr double least_bytes = 400;
    const double rate = std::min<double>(options.snapshot_rate, options.bandwidth / least_bytes);
    return std::max(1, static_cast<int>(std::lround(1 / (rate * dt))));
}

}  // namespace shoal
