#pragma once

#include <shoal/core/suggest.hpp>
#include <shoal/net/online_game.hpp>
#include <shoal/net/secret.hpp>
#include <shoal/runner/run.hpp>

namespace shoal::detail::net_runner {

/// The network flags of `serve`, of `join`, and of a run that can host.
struct OnlineOptions {
    /// Where a server listens, or which server a client joins.
    std::string address = "127.0.0.1:7777";
    /// Where a server listens for browsers too, if anywhere, and on what terms.
    std::string websocket_address = {};
    std::vector<std::string> origins = {};
    std::optional<std::string> certificate_file = {};
    std::optional<std::string> key_file = {};
    std::optional<std::string> secret_file = {};
    /// The secret that was typed into a menu, which wins over the file and the environment.
    std::optional<Secret> secret = {};
    std::string name = {};
    /// How many bots (headless clients) to run in this process. Zero means one ordinary client.
    int bots = 0;
    /// Whether to serve by rollback, in a game that could also be replicated.
    bool rollback = false;
    /// Whether an ordinary run starts a listen server at once.
    bool host = false;
    bool spectate = false;
    /// The scene file from which a rollback client builds its world. Empty for the game's own scene.
    std::string scene = {};
};

/// The first of `games` that has an OnlineGame, or null.
inline const Game* first_online(std::span<const Game* const> games) {
    const auto found = std::ranges::find_if(games, [](const Game* game) { return game->extension<OnlineGame>(); });
    return found == games.end() ? nullptr : *found;
}

/// The OnlineGame among `games`, or else one with only defaults, which are those of a game that has just rollback.
inline const OnlineGame& online_game_or_defaults(std::span<const Game* const> games) {
    static const OnlineGame defaults{Protocol("")};
    const Game* const game = first_online(games);
    return game ? *game->extension<OnlineGame>() : defaults;
}

/// The transport of the program's game, or null for the default.
inline std::shared_ptr<Transport> transport_of(const cli::Program& program) {
    return online_game_or_defaults(program.games()).server_options.transport;
}

/// Whether a setting is one of the window's or the simulated link's, which every client has.
inline bool is_client_setting(const Assignment& setting) {
    const std::string prefix = normalize_name(setting.name.substr(0, setting.name.find('.')));
    return prefix == "window" || prefix == "link";
}

}  // namespace shoal::detail::net_runner
