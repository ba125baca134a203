#pragma once

#include <shoal/net/client.hpp>

#include <optional>

namespace shoal {

/// What a server tells a client that has the secret, before that client builds its world.
struct ServerInfo {
    /// The name of a replicating server's Protocol, or a rollback server's `RollbackOptions::game`.
    std::string game = {};
    bool is_rollback = false;
    /// For rollback: the Seed, and the settings that steer the simulation, without those that are text. Build the
    /// client's world with these, once `check_server_settings` has passed them.
    std::uint64_t seed = 0;
    std::vector<Assignment> settings = {};
};

/// Asks a server what it plays, without taking a seat.
class ServerQuery {
public:
    /// Starts to connect, with the address, secret, patience and transport of the options. The error is about those.
    static Result<ServerQuery> start(const ClientOptions& options);

    ServerQuery(ServerQuery&& other) noexcept;
    ServerQuery& operator=(ServerQuery&& other) noexcept;
    ~ServerQuery();

    /// Goes on, now that `seconds` have passed, and never waits. Returns the answer once it has come. The error says
    /// that the server has refused, or that the patience has run out.
    Result<std::optional<ServerInfo>> poll(double seconds);

private:
    struct State;

    explicit ServerQuery(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace shoal
