#pragma once

#include <algorithm>
#include <deque>

#include "net/field.hpp"
#include "support/checks.hpp"

namespace field {

inline constexpr double tick_seconds = 1.0 / 60;
inline constexpr LinkConditions bad_link{.round_trip_ms = 150, .jitter_ms = 30, .loss = 0.1F};
inline constexpr LinkConditions awful_link{150, 30, 0.25F, 0.1F, 0.2F};

struct Player {
    Player(const Protocol& spoken, const ClientOptions& options, const LinkConditions& link) {
        join(app, spoken, options).require();
        world.set_singleton(link);
        app.add_system("run", run);
        client().set_input([this](World&) { return stick; });
    }

    Client& client() { return world.singleton<Client>(); }
    const NetStats& stats() const { return world.singleton<const NetStats>(); }
    bool is_playing() { return client().state() == Client::State::playing; }
    bool is_closed() { return client().state() == Client::State::closed; }
    const Peer& self() const { return world.singleton<const Peers>().all.at(0); }
    vec3 place() const { return world.get<const Position>(self().avatar).value; }

    App app{{.threads = 1}};
    World& world = app.world();
    Stick stick;
    bool stalled = false;
};

/// A server's options for a test that is about ENet or UDP. The server listens on a free port of loopback.
inline ServerOptions over_enet(ServerOptions options = {}) {
    options.transport = enet_transport();
    options.address = "127.0.0.1:0";
    return options;
}

/// A server and its clients in one thread, as fast as they can go. Each who joins gets a Runner. They use an in-memory
/// transport, unless the options name a transport and an address.
struct Match {
    explicit Match(ServerOptions options = {}, const Protocol& spoken = protocol(), std::uint64_t first_tick = 0,
                   int threads = 1)
        : app({.threads = threads}), spoken_(spoken) {
        world.singleton<Time>().tick = first_tick;
        world.set_singleton(Tally());
        if (!options.transport) {
            options.transport = memory_transport();
            options.address = "match";
        }
        transport = options.transport;
        secret = options.secret;
        serve(app, spoken, options).require();
        app.add_system("seat", [this](World&, EventReader<PeerEvent>& news) {
            for (const PeerEvent& event : news.read()) {
                events.push_back(event);
                if (event.kind == PeerEvent::Kind::forgotten) world.destroy(event.avatar);
                if (event.kind == PeerEvent::Kind::joined)
                    server().set_avatar(event.id, world.spawn(Runner(), Position(), Label{-1 - event.id}));
            }
        });
        app.add_system("run", run);
        app.add_system("drift", drift);
    }

    Server& server() { return world.singleton<Server>(); }
    const NetStats& stats() const { return world.singleton<const NetStats>(); }
    const std::vector<Peer>& peers() const { return world.singleton<const Peers>().all; }

    void play(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            if (!stalled) app.frame(tick_seconds);
            for (const std::unique_ptr<Player>& player : players) {
                if (player && !player->stalled) player->app.frame(tick_seconds);
            }
        }
    }

    [[nodiscard]] bool play_until(FunctionRef<bool()> condition, int most_frames = 1200) {
        for (int frame = 0; frame < most_frames && !condition(); ++frame) play(1);
        return condition();
    }

    /// Adds a client, and plays until the server has let it in or refused it.
    Player& call(ClientOptions options, const Protocol& spoken, const LinkConditions& link = {}) {
        options.address = server().address();
        options.transport = transport;
        Player& player = *players.emplace_back(std::make_unique<Player>(spoken, options, link));
        EXPECT_TRUE(play_until([&] { return player.is_closed() || (player.is_playing() && player.self().avatar); }));
        return player;
    }

    /// Adds a client that must be let in, and plays until its clock has settled.
    Player& add(const LinkConditions& link = {}, ClientOptions options = {}) {
        options.secret = secret;
        Player& player = call(options, spoken_, link);
        EXPECT_TRUE(player.is_playing()) << player.client().reason();
        play(120);
        return player;
    }

    App app;
    World& world = app.world();
    std::shared_ptr<Transport> transport;
    Secret secret;
    bool stalled = false;
    std::vector<PeerEvent> events;
    std::deque<std::unique_ptr<Player>> players;

private:
    Protocol spoken_;
};

inline const NetStats::Share& share_of(const NetStats& stats, std::string_view kind, std::string_view component = {}) {
    return *std::ranges::find_if(stats.shares,
                                 [&](const auto& one) { return one.kind == kind && one.component == component; });
}

}  // namespace field
