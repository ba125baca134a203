// bench_net [SECONDS [CLIENTS]]: the figures of docs/performance.md on the network.
//
// A Whales server and its clients share one thread, and talk over loopback UDP with a secret. They take turns, and each
// is told that a sixtieth of a second has passed, so the server's time is its own and the clients' cost does not count.

#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <deque>

#include "percentile.hpp"
#include "whales/online.hpp"

namespace {

using namespace shoal;

constexpr int settling_seconds = 10;
constexpr float round_trip_ms = 100;

struct TestServer {
    TestServer(int client_count, int threads, const Secret& secret) : server({.threads = threads}) {
        server.add_plugin(whales::Plugin{});
        Scene::parse(whales::scene_text(), "whales.toml")->add_to(server).require();
        whales::open_server(server, {.address = "127.0.0.1:0", .secret = secret}).require();
        for (int i = 0; i < client_count; ++i) {
            App& client = clients.emplace_back(AppOptions{.threads = 1});
            whales::join_server(client, {server.world().singleton<Server>().address(), secret}).require();
            client.world().set_singleton(LinkConditions{.round_trip_ms = round_trip_ms, .seed = i});
        }
    }

    /// Returns the server's milliseconds: receiving, its tick, and sending.
    double frame() {
        const auto start = std::chrono::steady_clock::now();
        server.frame(1.0 / 60);
        const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
        for (App& client : clients) client.frame(1.0 / 60);
        return took.count();
    }

    App server;
    std::deque<App> clients;
};

const NetStats& stats_of(const App& app) { return app.world().singleton<NetStats>(); }

/// What all clients together have received.
struct Traffic {
    explicit Traffic(const TestServer& server_side) {
        for (const App& client : server_side.clients) {
            all_bytes += static_cast<double>(stats_of(client).bytes_received);
            for (const NetStats::Share& share : stats_of(client).shares) {
                (share.kind == "Herring" ? fish_bytes : other_bytes) += static_cast<double>(share.bits) / 8;
                if (share.kind == "Herring" && share.component.empty())
                    fish_updates += static_cast<double>(share.updates);
            }
        }
    }

    double all_bytes = 0;
    double fish_bytes = 0;
    double other_bytes = 0;
    double fish_updates = 0;
};

void measure(int client_count, int threads, int seconds, const Secret& secret) {
    TestServer server_side(client_count, threads, secret);
    for (int tick = 0; tick < 60 * settling_seconds; ++tick) server_side.frame();
    const Traffic before(server_side);
    const double busy = stats_of(server_side.server).busy;

    std::vector<double> times;
    std::uint64_t busiest_second = 0;
    double fish = 0;
    double entities = 0;
    for (int second = 0; second < seconds; ++second) {
        std::vector<std::uint64_t> bytes;
        for (const App& client : server_side.clients) bytes.push_back(stats_of(client).bytes_received);
        for (int tick = 0; tick < 60; ++tick) times.push_back(server_side.frame());
        for (int i = 0; i < client_count; ++i) {
            busiest_second = std::max(busiest_second, stats_of(server_side.clients[i]).bytes_received - bytes[i]);
            fish += static_cast<double>(server_side.clients[i].world().query<whales::Herring>().count());
        }
        entities += static_cast<double>(stats_of(server_side.server).replicated) / seconds;
    }
    SHOAL_REQUIRE(std::ssize(server_side.server.world().singleton<Peers>().all) == client_count,
                  "a client has dropped out");

    const Traffic after(server_side);
    const double updates = after.fish_updates - before.fish_updates;
    const double all_bytes = after.all_bytes - before.all_bytes;
    const double net_ms = 1000 * (stats_of(server_side.server).busy - busy) / static_cast<double>(times.size());
    fmt::print("{:7} {:7} {:8.0f} {:6.0f} {:7.2f} {:7.2f} {:7.2f} {:9.1f} {:7.1f} {:8.1f} {:7.2f} {:9.2f} {:7.1f}\n",
               client_count, threads, entities, fish / seconds / client_count, bench::median(times),
               bench::percentile(times, 99), net_ms, 1000 * net_ms / client_count,
               all_bytes / 1000 / seconds / client_count, static_cast<double>(busiest_second) / 1000,
               (after.fish_bytes - before.fish_bytes) / updates,
               (all_bytes - (after.other_bytes - before.other_bytes)) / updates, updates / fish);
    std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
    Settings settings;
    int seconds = 60;
    int only = 0;
    settings.add("SECONDS", seconds, 1, 160, "");
    settings.add("CLIENTS", only, 1, whales::max_whales, "");
    Status read = argc > 1 ? settings.set("SECONDS", argv[1]) : Status();
    if (read && argc > 2) read = settings.set("CLIENTS", argv[2]);
    if (!read) {
        fmt::print(stderr, "bench_net: {}\n", read.error().message);
        return 2;
    }
    fmt::print("Whales with 2,000 fish at 1 cm, a whale for each client, {} ms of round trip, {} s after {}\n",
               round_trip_ms, seconds, settling_seconds);
    fmt::print("{:31}{:^34}{:^17}{:^26}\n", "", "server's tick, ms", "KB/s a client", "a fish's update");
    fmt::print(
        "clients threads entities   fish  median     p99 network us/client    mean  busiest   bytes w/headers  a "
        "second\n");
    const Secret secret = *Secret::parse("benchmark");
    for (const int clients : only > 0 ? std::vector{only} : std::vector{1, 8, 16, 32, 64})
        measure(clients, 1, seconds, secret);
    if (only == 0) measure(64, 2, seconds, secret);
}
