#include "glue/net_runner/client_run.hpp"

#include <shoal/core/warning.hpp>

namespace shoal::detail::net_runner {
namespace {

/// For how long a window stays open to show why its connection has ended.
constexpr double disconnect_notice_seconds = 5;

/// `--seed` is for the simulated link, and `--ticks` counts only once the client is playing.
cli::RunOptions for_a_client(cli::RunOptions options, const ClientSetup& setup) {
    options.scene = setup.scene;
    options.real_time = true;
    options.seed = setup.server.is_rollback ? std::optional(setup.server.seed) : std::nullopt;
    options.ticks.reset();
    if (!setup.hosting_notice.empty() && !setup.server.is_rollback)
        std::erase_if(options.settings, std::not_fn(is_client_setting));
    options.settings.insert(options.settings.begin(), setup.server.settings.begin(), setup.server.settings.end());
    return options;
}

/// A rollback game need have no code for the network, so its window gets a line that says what it waits for.
std::string connection_line(const World& world) {
    const auto& client = world.singleton<Client>();
    if (client.state() != Client::State::playing) return client.reason().empty() ? "connecting" : client.reason();
    return world.singleton<NetStats>().silence > 1 ? "the server is not answering" : "";
}

}  // namespace

ClientRun::ClientRun(const cli::Program& program, const cli::RunOptions& options, ClientSetup setup)
    : Run(setup.server.is_rollback
              ? program
              : replicated_program(program,
                                   [this](App& app, const OnlineGame& game) { connect_for_replication(app, game); }),
          for_a_client(options, setup)),
      asked_(options),
      setup_(std::move(setup)) {}

cli::Program ClientRun::replicated_program(cli::Program program, std::function<void(App&, const OnlineGame&)> connect) {
    Game game = *first_online(std::as_const(program).games());
    if (!program.main_game) program.title += ": " + game.name;
    program.plugins.clear();
    program.main_game = Game{.name = game.name,
                             .build = [connect = std::move(connect),
                                       online = *game.extension<OnlineGame>()](App& app) { connect(app, online); },
                             .view = game.view,
                             .stats = game.stats,
                             .extensions = game.extensions};
    return program;
}

void ClientRun::connect_for_replication(App& app, const OnlineGame& game) {
    joined_ = join(app, game.protocol, setup_.client);
    if (!joined_) return;
    if (game.client) game.client(app);
    app.world().set_singleton(LinkConditions()).add_to(app.settings());
}

Status ClientRun::check_usage() {
    if (!joined_) return joined_;
    if (setup_.server.is_rollback && !app().world().has_singleton<RollbackOptions>())
        return Error{"the server plays '" + setup_.server.game + "' by rollback, which this program cannot"};
    if (const Status valid = check_server_settings(app(), setup_.server); !valid)
        return Error{"the server runs another build of '" + setup_.server.game + "': " + valid.error().message};
    app().world().singleton<LinkConditions>().seed = static_cast<int>(asked_.seed.value_or(0) % INT32_MAX);
    for (const Assignment& setting : asked_.settings) {
        if (is_client_setting(setting) || !setup_.hosting_notice.empty() || may_set(setting)) continue;
        return Error{setting.name.substr(0, 100) +
                     " is not a client's to set: the simulation's settings are the server's"};
    }
    return {};
}

bool ClientRun::may_set(const Assignment& setting) {
    const Result<const Settings::Entry*> entry = app().settings().find(setting.name);
    // A rollback client has all of the game's settings, so an unknown one is a slip, for the usual error to name.
    if (!entry) return setup_.server.is_rollback;
    if (setup_.server.is_rollback && (*entry)->at_start_only) return true;
    return (*entry)->name != "app.tick_rate" && !(*entry)->is_state_of(app().world());
}

Status ClientRun::before_first_tick() {
    World& world = app().world();
    if (setup_.server.is_rollback) {
        if (Status joining = join_rollback(app(), setup_.client); !joining) return joining;
        add_status_line(connection_line);
    }
    world.singleton<LinkConditions>().seed ^= setup_.number;
    const auto role = setup_.hosting_notice.empty() ? OnlineMenu::State::guest : OnlineMenu::State::host;
    world.set_singleton(OnlineMenu{.state = role, .notice = setup_.hosting_notice, .name = setup_.client.name});
    if (!asked_.headless && !is_on_screen())
        warn("no display, so the computer plays; --headless would spare the drawing");
    app().after_each_tick([this, &world](double /*seconds*/) {
        ticks_played_ += world.singleton<Client>().state() == Client::State::playing ? 1 : 0;
        if (has_played_enough()) world.singleton<Quit>().requested = true;
    });
    return {};
}

void ClientRun::follow_connection() {
    if (has_left_) return;
    World& world = app().world();
    auto& client = world.singleton<Client>();
    for (const Peer& self : world.singleton<const Peers>().all) peer_id_ = self.id;
    if (const Client::State before = std::exchange(connection_, client.state()); before != connection_) {
        const std::string label = setup_.is_bot ? setup_.client.name + ": " : "";
        if (connection_ == Client::State::reconnecting) warn(label + client.reason() + "; reconnecting");
        if (connection_ == Client::State::closed) warn(label + client.reason());
        if (connection_ == Client::State::playing && before == Client::State::reconnecting) warn(label + "reconnected");
    }
    const auto* const session = world.try_singleton<const RollbackStatus>();
    if (!setup_.is_bot && session && session->is_in_lobby && !std::exchange(has_told_of_waiting_, true))
        warn(client.reason());
    if (has_failed()) seconds_since_failure_ += world.singleton<Frame>().dt;
    const bool shows_why = is_on_screen() && has_played() && seconds_since_failure_ < disconnect_notice_seconds;
    bool& quits = world.singleton<Quit>().requested;
    quits = quits || (has_failed() && !shows_why) || (connection_ == Client::State::playing && has_played_enough()) ||
            world.singleton<const OnlineMenu>().request == OnlineMenu::Request::leave;
    // A bot leaves at once, as the others may play on. A lone client keeps its connection for its screenshot.
    has_left_ = quits && setup_.is_bot;
    if (has_left_) client.leave();
}

}  // namespace shoal::detail::net_runner
