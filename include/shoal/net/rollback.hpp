#pragma once

#include <shoal/app/players.hpp>
#include <shoal/net/client.hpp>
#include <shoal/net/server.hpp>
#include <shoal/net/server_query.hpp>

namespace shoal {

/// Singleton: how a game is played by rollback. From `input_delay` on, each member is also the setting "rollback." +
/// its name. They are read by `serve_rollback` and `join_rollback`.
struct RollbackOptions {
    static constexpr bool shoal_transient = true;
    /// For `input_delay` and `window`: adapt to the link, unless the server has set a value.
    static constexpr int automatic = -1;
    static constexpr int max_window = 64;

    /// The game's name and version, which all peers must share. Under `run_game` they default to the Game's.
    std::string game = {};
    std::string version = {};
    /// The quantization of the players' input, as for `Protocol::input`. With no rule, all of it is sent exactly.
    std::vector<FieldRule> input = {};

    /// The ticks from reading a player's input to simulating it. Each spares one tick of prediction.
    int input_delay = automatic;
    /// The prediction window: the most ticks that a client runs ahead of the confirmed ones. 0 is lockstep.
    int window = automatic;
    /// How many players a server waits for before its first tick. With 0 a relay waits for all.
    int wait_for = 0;
    /// How many spectators a server has seats for.
    int spectators = 16;
    /// Whether the server only orders inputs, and does not simulate. Nobody can join after its first tick.
    bool relay = false;
    /// The bytes a second in which a server sends saves, to all who are joining together.
    int transfer_rate = 4'000'000;
    /// The limit on the save that a client takes, in MiB: on its size, its unpacked size and the memory to load it.
    int max_save_mib = 512;
    /// The folder in which a client leaves the replay and the two saves of a desync. With an empty name it leaves none.
    std::string desync_folder = ".";
};

/// Lets a game that has `add_player_input` be played online by rollback. It adds the RollbackOptions and their
/// settings, and changes nothing in a run that is not online.
struct RollbackPlugin {
    RollbackOptions options = {};

    void build(App& app);
};

/// Singleton of a rollback server or client: how the session is going. NetStats has the figures of the link, and counts
/// each rollback as a correction.
struct RollbackStatus {
    static constexpr bool shoal_transient = true;

    /// The name of the player in each seat, by id. It is empty where nobody is connected.
    std::vector<std::string> names = {};
    /// The ticks of the session before this one are final.
    std::uint64_t confirmed_tick = 0;
    /// How many desyncs this client has had, or this server has heard of, and one line on the last.
    std::uint64_t desyncs = 0;
    std::string last_desync = {};

    // The rest are for a client.

    /// Whether the client has its world, and the server still waits for more players.
    bool is_in_lobby = false;
    /// The values that are in use at present, in ticks.
    int input_delay = 0;
    int window = 0;
    /// How many ticks have ended with the server's hash.
    std::uint64_t verified_ticks = 0;
    /// How many ticks have had to wait for the server, since the window was used up.
    std::uint64_t stalled_ticks = 0;
};

/// Makes an app the server of a rollback session until the app ends, and adds the singletons Server, Peers, NetStats,
/// LinkConditions and RollbackStatus. Call it once the world is built. The seats are the game's own and those for
/// spectators, whatever `max_clients` says. The error says what the game lacks, or why the server cannot listen.
Status serve_rollback(App& app, const ServerOptions& options = {});

/// Checks the settings that a server has told, before a client applies them: the app must have each, and none may be
/// text or local.
Status check_server_settings(const App& app, const ServerInfo& server);

/// Makes an app a client of a rollback session, and adds the singletons Client, Peers, NetStats, LinkConditions and
/// RollbackStatus. Call it once the world is built as the server's was, and then run the app by frames. The server's
/// world replaces this one. The app becomes read-only, since a predicted tick must write no file: see RunHooks.
Status join_rollback(App& app, const ClientOptions& options = {});

}  // namespace shoal
