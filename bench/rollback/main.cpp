// bench_rollback [traffic | relay | join]...: the figures of docs/performance.md on rollback sessions. All peers are in
// this process, and talk over loopback UDP.

#include <shoal/net.hpp>
#include <shoal/scene.hpp>

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <thread>

#include "horde/horde.hpp"
#include "percentile.hpp"
#include "whales/whales.hpp"

namespace {

using namespace shoal;
using Clock = std::chrono::steady_clock;
using Build = std::function<void(App&)>;

constexpr double tick_seconds = 1.0 / 60;
constexpr LinkConditions good_link{.round_trip_ms = 50, .jitter_ms = 5};
constexpr LinkConditions bad_link{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F};

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

Build horde_with(int enemies) {
    return [enemies](App& app) {
        app.add_plugin(horde::Plugin{});
        app.world().singleton<horde::Rules>() = {.enemies = enemies, .wave = 4};
        horde::start(app).require();
    };
}

/// Whales in lockstep.
Build whales_with(int fish, bool is_relayed = false) {
    return [=](App& app) {
        app.add_plugin(whales::Plugin{});
        const SceneOptions options{.settings = {{"whales.fish", std::to_string(fish)},
                                                {"rollback.window", "0"},
                                                {"rollback.relay", is_relayed ? "true" : "false"}}};
        Scene::parse(whales::scene_text(), "whales.toml")->add_to(app, options).require();
        // Players who are there from the first tick get the title, which a headless client never leaves.
        if (is_relayed) app.tick();
    };
}

void start_server(App& server, const Build& build) {
    build(server);
    serve_rollback(server, {.address = "127.0.0.1:0"}).require();
}

void start_client(App& client, const Build& build, const std::string& address, LinkConditions link = {}, int seed = 0) {
    build(client);
    link.seed = seed;
    client.world().set_singleton(link);
    join_rollback(client, {.address = address}).require();
}

bool is_playing(const App& client) { return client.world().singleton<Client>().state() == Client::State::playing; }
const NetStats& stats_of(const App& app) { return app.world().singleton<NetStats>(); }

/// A server and its clients, which take turns in one thread. Each is told that a sixtieth of a second has passed.
struct Session {
    Session(const Build& build, int players, const LinkConditions& link) {
        start_server(server, build);
        for (int i = 0; i < players; ++i) {
            start_client(clients.emplace_back(AppOptions{.threads = 1}), build,
                         server.world().singleton<Server>().address(), link, i);
            frame();
        }
        for (int tick = 0; !std::ranges::all_of(clients, is_playing); ++tick, frame())
            SHOAL_REQUIRE(tick < 3600, "a client has not joined");
        for (int tick = 0; tick < 300; ++tick) frame();
    }

    ~Session() {
        for (const App& client : clients) {
            if (!is_playing(client) || client.world().singleton<RollbackStatus>().desyncs > 0)
                fmt::print("A CLIENT HAS DROPPED OUT OR DESYNCED\n");
        }
    }

    /// Returns the server's microseconds.
    double frame() {
        const Clock::time_point start = Clock::now();
        server.frame(tick_seconds);
        const double took = 1e6 * seconds_since(start);
        for (App& client : clients) client.frame(tick_seconds);
        return took;
    }

    App server{{.threads = 1}};
    std::deque<App> clients;
};

void measure_traffic(std::string_view name, const Build& build, const LinkConditions& link) {
    constexpr int seconds = 15;
    Session session(build, 4, link);
    const App& client = session.clients.front();
    const auto& status = client.world().singleton<RollbackStatus>();
    const NetStats before = stats_of(client);
    const std::uint64_t stalled = status.stalled_ticks;
    for (int tick = 0; tick < 60 * seconds; ++tick) session.frame();
    const NetStats& after = stats_of(client);
    const auto rate = [&](std::uint64_t NetStats::* count) {
        return static_cast<double>(after.*count - before.*count) / seconds;
    };
    fmt::print("{:24}{:8} {:5.0f} ms {:3.0f}% {:9.1f} {:7.1f} {:6} {:10.0f} {:12.0f} {:8}\n", name,
               client.world().entity_count(), link.round_trip_ms, 100 * link.loss,
               rate(&NetStats::bytes_received) / 1000, rate(&NetStats::bytes_sent) / 1000, status.input_delay,
               rate(&NetStats::corrections), rate(&NetStats::resimulated_ticks), status.stalled_ticks - stalled);
    std::fflush(stdout);
}

void traffic() {
    fmt::print(
        "One of four clients, with all headers. Rates are a second.\n{:24}{:>8} {:>13} {:>9} {:>7} {:>6} {:>10} {:>12} "
        "{:>8}\n",
        "", "entities", "link", "KB down", "KB up", "delay", "rollbacks", "resimulated", "stalled");
    for (const LinkConditions& link : {good_link, bad_link})
        measure_traffic("Horde, 2,000 enemies", horde_with(2000), link);
    measure_traffic("Whales, 100 fish", whales_with(100), bad_link);
    measure_traffic("Whales, 100,000 fish", whales_with(100'000), bad_link);
}

void relay() {
    constexpr int seconds = 10;
    Session session(whales_with(200, true), 64, good_link);
    const NetStats before = stats_of(session.server);
    std::vector<double> times;
    for (int tick = 0; tick < 60 * seconds; ++tick) times.push_back(session.frame());
    const NetStats& after = stats_of(session.server);
    fmt::print(
        "A relay of 64 whales: a tick takes {:.0f} us (p99 {:.0f}); it sends {:.0f} KB and receives {:.0f} KB a "
        "second\n",
        bench::median(times), bench::percentile(times, 99),
        static_cast<double>(after.bytes_sent - before.bytes_sent) / 1000 / seconds,
        static_cast<double>(after.bytes_received - before.bytes_received) / 1000 / seconds);
}

/// Runs frames by the real clock, as `App::run` does.
void run_until(App& app, FunctionRef<bool()> is_done) {
    for (Clock::time_point last = Clock::now(); !is_done();) {
        const Clock::time_point now = Clock::now();
        app.frame(std::chrono::duration<double>(now - std::exchange(last, now)).count());
        std::this_thread::sleep_until(now + std::chrono::milliseconds(4));
    }
}

void join() {
    const Build build = whales_with(100'000);
    App server({.threads = 1});
    start_server(server, build);
    for (int tick = 0; tick < 600; ++tick) server.frame(tick_seconds);
    const std::string address = server.world().singleton<Server>().address();
    std::atomic<bool> has_joined = false;
    const std::jthread thread([&] { run_until(server, [&] { return has_joined.load(); }); });

    const Clock::time_point start = Clock::now();
    App client({.threads = 1});
    start_client(client, build, address);
    run_until(client, [&] { return is_playing(client) || seconds_since(start) > 60; });
    has_joined = true;
    fmt::print("Joining 100,000 fish by the real clock, with one thread each: {} after {:.1f} s and {:.1f} MB\n",
               is_playing(client) ? "playing" : "NOT PLAYING", seconds_since(start),
               static_cast<double>(stats_of(client).bytes_received) / 1e6);
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> asked(argv + 1, argv + argc);
    const std::pair<std::string_view, void (*)()> parts[] = {{"traffic", traffic}, {"relay", relay}, {"join", join}};
    for (const std::string_view name : asked) {
        if (std::ranges::count(parts, name, [](const auto& part) { return part.first; }) > 0) continue;
        fmt::print(stderr, "bench_rollback: unknown part '{}'. There are traffic, relay and join.\n", name);
        return 2;
    }
    for (const auto& [name, run] : parts) {
        if (asked.empty() || std::ranges::count(asked, name) > 0) run();
    }
}
