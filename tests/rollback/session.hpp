#pragma once

#include <shoal/net.hpp>

#include <algorithm>
#include <functional>
#include <list>
#include <map>

#include "support/checks.hpp"

// A rollback session of any game in one thread, over the in-memory transport, as fast as it can go.
namespace session {

using namespace shoal;

inline constexpr double tick_seconds = 1.0 / 60;
inline constexpr LinkConditions bad_link{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F};

/// Builds a peer's game, up to its first tick.
using Build = std::function<void(App& app)>;

/// How one peer differs from the others.
struct Setup {
    LinkConditions link = {};
    ClientOptions client = {};
    std::vector<Assignment> settings = {};
    /// Called before and after the game's own `Build`.
    Build before = {};
    Build after = {};
    int threads = 1;
};

struct Machine {
    Machine(const Build& build, const Setup& setup) : app({.threads = setup.threads}) {
        if (setup.before) setup.before(app);
        build(app);
        world.singleton<RollbackOptions>().desync_folder.clear();
        app.settings().set(setup.settings).require();
        world.set_singleton(setup.link);
        app.add_system("probe",
                       [this](const World&) {
                           if (probe) probe();
                       })
            .first();
        if (setup.after) setup.after(app);
    }

    Client& client() { return world.singleton<Client>(); }
    bool is_playing() { return client().state() == Client::State::playing; }
    bool is_closed() { return client().state() == Client::State::closed; }
    const RollbackStatus& status() const { return world.singleton<const RollbackStatus>(); }
    const NetStats& stats() const { return world.singleton<const NetStats>(); }
    std::uint64_t tick() const { return world.singleton<const Time>().tick; }
    int id() const { return world.singleton<const Peers>().all.at(0).id; }

    App app;
    World& world = app.world();
    /// The seconds by which its clock advances in one frame of the session. With 0 it runs no frames.
    double frame_seconds = tick_seconds;
    /// Called at the start of each tick, also of one that is resimulated.
    std::function<void()> probe;
};

struct Session {
    explicit Session(Build its_build, const Setup& setup = {}, ServerOptions options = {})
        : build(std::move(its_build)), server(build, setup) {
        if (!options.transport) {
            options.transport = memory_transport();
            options.address = "session";
        }
        transport = options.transport;
        serve_rollback(server.app, options).require();
        const auto log = [this](EventReader<PeerEvent>& news) {
            std::ranges::copy(news.read(), std::back_inserter(events));
        };
        server.app.add_system("log", log).in(groups::presentation);
    }

    void play(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            if (server.frame_seconds > 0) server.app.frame(server.frame_seconds);
            for (Machine& each : clients) {
                if (each.frame_seconds > 0) each.app.frame(each.frame_seconds);
            }
        }
    }

    [[nodiscard]] bool play_until(FunctionRef<bool()> condition, int most_frames = 1200) {
        for (int frame = 0; frame < most_frames && !condition(); ++frame) play(1);
        return condition();
    }

    /// Adds a client that starts to connect in the next frame.
    Machine& call(Setup setup = {}) {
        setup.client.address = server.world.singleton<Server>().address();
        setup.client.transport = transport;
        setup.link.seed = ++calls;
        Machine& machine = clients.emplace_back(build, setup);
        join_rollback(machine.app, setup.client).require();
        return machine;
    }

    /// Adds a client, and plays until it does too.
    Machine& add(const Setup& setup = {}) {
        Machine& machine = call(setup);
        EXPECT_TRUE(play_until([&] { return machine.is_playing() || machine.is_closed(); }));
        EXPECT_TRUE(machine.is_playing()) << machine.client().reason();
        return machine;
    }

    /// Why a client is turned away, or nothing if it gets to play.
    std::string refusal_of(const Setup& setup) {
        Machine& machine = call(setup);
        EXPECT_TRUE(play_until([&] { return machine.is_playing() || machine.is_closed(); }));
        std::string reason = machine.client().reason();
        remove(machine);
        return reason;
    }

    /// Ends a client's process. It says goodbye, unless its link is cut first.
    void remove(Machine& machine) {
        clients.remove_if([&](const Machine& each) { return &each == &machine; });
    }

    /// Checks, without trusting the session's own comparison, that the last run of each tick on a client has the
    /// server's state.
    void expect_same_world(Machine& machine) {
        std::map<std::uint64_t, std::uint64_t> servers;
        std::map<std::uint64_t, std::uint64_t> clients_last;
        const auto watch = [&](Machine& watched, std::map<std::uint64_t, std::uint64_t>& hashes) {
            watched.probe = [&hashes, &watched] { hashes[watched.tick()] = watched.world.state_hash(); };
        };
        watch(server, servers);
        watch(machine, clients_last);
        play(120);
        server.probe = machine.probe = {};
        int compared = 0;
        for (const auto& [tick, hash] : clients_last) {
            if (tick >= machine.status().confirmed_tick || !servers.contains(tick)) continue;
            EXPECT_EQ(hash, servers[tick]) << "in tick " << tick;
            ++compared;
        }
        EXPECT_GT(compared, 40);
    }

    Build build;
    std::vector<PeerEvent> events;
    std::shared_ptr<Transport> transport;
    Machine server;
    std::list<Machine> clients;
    int calls = 0;
};

}  // namespace session
