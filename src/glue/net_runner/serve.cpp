#include "glue/net_runner/serve.hpp"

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

/// Prints a line for each client that joins, leaves or is refused.
class ConnectionLog final : public AppObserver {
public:
    ConnectionLog(App& app, std::string player_noun) : events_(app.world()), player_noun_(std::move(player_noun)) {}

private:
    void before_presentation() override {
        using Kind = PeerEvent::Kind;
        bool any_left = false;
        for (const PeerEvent& event : events_.read()) {
            any_left = any_left || event.kind == Kind::left;
            const std::string who = player_noun_ + " " + std::to_string(event.id + 1) + " \"" + event.name + '"';
            if (event.kind == Kind::joined) warn(who + " joined from " + event.address);
            if (event.kind == Kind::returned) warn(who + " rejoined from " + event.address);
            if (event.kind == Kind::left) warn(who + " left: " + event.reason);
            if (event.kind == Kind::refused) warn("refused " + event.address + ": " + event.reason);
        }
        if (any_left) return_free_memory();
    }

    EventReader<PeerEvent> events_;
    std::string player_noun_;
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

ServerRun::ServerRun(const cli::Program& program, cli::RunOptions options, OnlineOptions online)
    : Run(program, for_a_server(options)),
      online_(std::move(online)),
      offline_message_("'" + std::filesystem::path(std::move(options.scene)).filename().string() +
                       "' cannot be played online; " + first_online(program.games())->name + " can") {}

Status ServerRun::check_usage() { return first_online(games()) ? Status() : Error{offline_message_}; }

Status ServerRun::before_first_tick() {
    const OnlineGame& game = *first_online(games())->extension<OnlineGame>();
    const Result<Secret> secret = find_secret(online_);
    if (!secret) return secret.error();
    ServerOptions& options = app().world().singleton<ServerSettings>().options;
    options.address = online_.address;
    options.secret = *secret;
    if (Status listening = serve(app(), game.protocol, options); !listening) return listening;
    if (game.server) game.server(app(), options);
    app().observe<ConnectionLog>(game.player_noun);

    const std::string& address = app().world().singleton<Server>().address();
    warn("listening on " + address +
         (*secret                       ? " for those who have the secret"
          : address.starts_with("127.") ? ""
                                        : " with no secret, so anyone who reaches it can join"));
    return {};
}

double ServerRun::seconds_between_ticks() { return app().world().singleton<const NetStats>().busy; }

}  // namespace shoal::detail::net_runner
