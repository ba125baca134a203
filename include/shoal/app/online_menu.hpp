#pragma once

#include <shoal/app/settings.hpp>

#include <cstdint>

namespace shoal {

/// Singleton: lets a menu host or join a game. Under `run_game`, a game that can be played online has it in a window,
/// and so does every client. To host, join or leave ends the app: another takes its place, with a window of its own.
struct OnlineMenu {
    static constexpr bool shoal_transient = true;

    enum class State : std::uint8_t { offline, joining, host, guest };
    enum class Request : std::uint8_t { none, host, join, leave };

    bool is_online() const { return state == State::host || state == State::guest; }

    State state = State::offline;
    /// False for a replicated game whose `OnlineGame::can_host` is off.
    bool can_host = true;
    /// Text to show: why hosting or joining has failed, or how others can join.
    std::string notice = {};

    /// The runner answers this after the frame. While `joining`, `leave` gives up.
    Request request = Request::none;
    /// The player's name, the server to join as HOST:PORT, and the shared secret. What is empty comes from the command
    /// line.
    std::string name = {};
    std::string address = {};
    std::string secret = {};
    /// Whether a host listens on every address, which needs a secret, and not just where `--listen` says.
    bool is_open_to_network = false;
    /// Settings for the game that is hosted.
    std::vector<Assignment> settings = {};
};

}  // namespace shoal
