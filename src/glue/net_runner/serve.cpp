#include "glue/net_runner/serve.hpp"

#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/net.hpp>

#if __has_include(<malloc.h>)
#include <malloc.h>
#endif

#include <filesystem>

#include "glue/net_runner/credentials.hpp"

namespace shoal::detail::net_runner {
namespace {

/// Singleton: the variables of the "net." settings.
struct ServerSettings {
    static constexpr bool shoal_transient = true;

    ServerOptions options;
};

/// Hands freed memory back to the system. glibc would otherwise keep the most that clients have ever taken together.
void return_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/// Prints a line for each client that joins, leaves, desyncs or is refused.
class ConnectionLog final : public AppObserver {
public:
    /// Ids from `players` on are those of spectators.
    ConnectionLog(App& app, std::string player_noun, int players)
        : events_(app.world()), player_noun_(std::move(player_noun)), players_(players) {}

private:
    void before_presentation() override {
        using Kind = PeerEvent::Kind;
        bool any_left = false;
        for (const PeerEvent& event : events_.read()) {
            any_left = any_left || event.kind == Kind::left;
            const std::string noun =
                event.id < players_ ? player_noun_ + " " + std::to_string(event.id + 1) : "spectator";
            const std::string who = noun + " \"" + event.name + '"';
            if (event.kind == Kind::joined) warn(who + " joined from " + event.address);
            if (event.kind == Kind::returned) warn(who + " rejoined from " + event.address);
            if (event.kind == Kind::left) warn(who + " left: " + event.reason);
            if (event.kind == Kind::desynced) warn(who + ": " + event.reason);
            if (event.kind == Kind::refused) warn("refused " + event.address + ": " + event.reason);
        }
        if (any_left) return_free_memory();
    }

    EventReader<PeerEvent> events_;
    std::string player_noun_;
    int players_;
};

cli::RunOptions for_a_server(cli::RunOptions options) {
    options.headless = true;
    options.real_time = true;
    return options;
}

}  // namespace

void add_server_settings(App& app, const OnlineGame& game) {
    if (!app.world().has_singleton<ServerSettings>()) {
        app.world().set_singleton(ServerSettings{game.server_options}).options.add_to(app.settings());
        app.world().set_singleton(LinkConditions()).add_to(app.settings());
    }
    const ServerOptions& options = app.world().singleton<const ServerSettings>().options;
    if (game.check_options) app.settings().add_rule([&options, check = game.check_options] { return check(options); });
}

ServerRun::ServerRun(const cli::Program& program, const cli::RunOptions& options, OnlineOptions online)
    : Run(program, for_a_server(options)),
      online_(std::move(online)),
      world_flag_(options.record ? "--record"
                  : options.save ? "--save"
                  : options.dump ? "--dump"
                                 : "") {
    scene_ = options.scene.empty() ? program.name : path_text(native_path(options.scene).filename());
}

bool ServerRun::uses_rollback() { return online_.rollback || !first_online(games()); }

Status ServerRun::check_usage() {
    if (online_.websocket_address.empty() && (!online_.origins.empty() || online_.certificate_file || online_.key_file))
        return Error{"--origin, --tls-certificate and --tls-key need --websocket"};
    if (!uses_rollback() || app().world().has_singleton<RollbackOptions>()) return {};
    return Error{"'" + scene_ + "' cannot be played online" +
                 (online_.rollback ? " by rollback, since it lacks the RollbackPlugin"
                                   : ", since it has neither an OnlineGame nor the RollbackPlugin")};
}

Status ServerRun::before_first_tick() {
    const OnlineGame& game = online_game_or_defaults(games());
    const RollbackOptions* const rollback =
        uses_rollback() ? &app().world().singleton<const RollbackOptions>() : nullptr;
    if (rollback && rollback->relay && !world_flag_.empty())
        return Error{"a relay does not simulate, so it cannot go with " + world_flag_};
    const Result<Secret> secret = find_secret(online_);
    if (!secret) return secret.error();
    ServerOptions& options = app().world().singleton<ServerSettings>().options;
    options.address = online_.address;
    options.secret = *secret;
    options.websocket_address = online_.websocket_address;
    if (!online_.origins.empty()) options.websocket.origins = online_.origins;
    if (online_.certificate_file) options.websocket.certificate_file = *online_.certificate_file;
    if (online_.key_file) options.websocket.key_file = *online_.key_file;
    Status listening = rollback ? serve_rollback(app(), options) : serve(app(), game.protocol, options);
    if (!listening) return listening;
    if (game.server && !rollback) game.server(app(), options);
    const auto* const status = app().world().try_singleton<const RollbackStatus>();
    app().observe<ConnectionLog>(game.player_noun,
                                 status ? static_cast<int>(status->names.size()) : options.max_clients);

    const Server& server = app().world().singleton<Server>();
    for (const std::string& address : {server.address(), server.websocket_address()}) {
        const bool is_local = address.starts_with("127.") || address.find("://127.") != std::string::npos;
        if (address.empty()) continue;
        warn("listening on " + address +
             (*secret    ? " for those who have the secret"
              : is_local ? ""
                         : " with no secret, so anyone who reaches it can join"));
    }
    return {};
}

double ServerRun::seconds_between_ticks() { return app().world().singleton<const NetStats>().busy; }

}  // namespace shoal::detail::net_runner
