#include "glue/net_runner/join.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/ecs/untyped.hpp>
#include <shoal/net.hpp>

#include <deque>

#include "glue/net_runner/credentials.hpp"

namespace shoal::detail::net_runner {
namespace {

/// For how long a window stays open to show why its connection has ended.
constexpr double disconnect_notice_seconds = 5;

/// What differs between the clients of one process.
struct ClientSetup {
    ClientOptions client;
    /// The client's number in this process, from 0, which varies the seed of its simulated link.
    int number = 0;
    bool is_bot = false;
    std::string hosting_notice = {};
};

/// One client: a run in real time whose world comes from the server.
class ClientRun final : public cli::Run {
public:
    ClientRun(const cli::Program& program, const Game& game, const cli::RunOptions& options, ClientSetup setup)
        : Run(client_program(program, game, [this](App& app) { connect(app); }), for_a_client(options)),
          game_(*game.extension<OnlineGame>()),
          asked_(options),
          setup_(std::move(setup)) {}

    /// After each frame: reports changes of the connection, and quits when there is no more to do.
    void follow_connection() {
        if (has_left_) return;
        World& world = app().world();
        auto& client = world.singleton<Client>();
        for (const Peer& self : world.singleton<const Peers>().all) peer_id_ = self.id;
        if (const Client::State before = std::exchange(connection_, client.state()); before != connection_) {
            const std::string label = setup_.is_bot ? setup_.client.name + ": " : "";
            if (connection_ == Client::State::reconnecting) warn(label + client.reason() + "; reconnecting");
            if (connection_ == Client::State::closed) warn(label + client.reason());
            if (connection_ == Client::State::playing && before == Client::State::reconnecting)
                warn(label + "reconnected");
        }
        if (has_failed()) seconds_since_failure_ += world.singleton<Frame>().dt;
        const bool shows_why = is_on_screen() && has_played() && seconds_since_failure_ < disconnect_notice_seconds;
        bool& quits = world.singleton<Quit>().requested;
        quits = quits || (has_failed() && !shows_why) || (connection_ == Client::State::playing && has_played_enough());
        // A bot leaves at once, as the others may play on. A lone client keeps its connection for its screenshot.
        has_left_ = quits && setup_.is_bot;
        if (has_left_) client.leave();
    }

    bool has_quit() { return app().world().singleton<const Quit>().requested; }
    bool has_failed() const { return connection_ == Client::State::closed; }
    bool has_played() const { return tick_count() > 0; }
    /// The number by which the server's log names this client.
    Stat player_number() const { return {game_.player_noun, peer_id_ + 1}; }

private:
    /// A program of just the client's side of `game`, with no scene.
    static cli::Program client_program(cli::Program program, const Game& game, std::function<void(App&)> build) {
        if (!program.main_game) program.title += ": " + game.name;
        program.plugins.clear();
        program.main_game = Game{.name = game.name, .build = std::move(build), .view = game.view, .stats = game.stats};
        return program;
    }

    /// `--seed` is for the simulated link, and `--ticks` counts only once the client is connected.
    static cli::RunOptions for_a_client(cli::RunOptions options) {
        options.scene.clear();
        options.real_time = true;
        options.seed.reset();
        options.ticks.reset();
        return options;
    }

    void connect(App& app) {
        joined_ = join(app, game_.protocol, setup_.client);
        if (!joined_) return;
        if (game_.client) game_.client(app);
        auto& link = app.world().set_singleton(LinkConditions());
        link.add_to(app.settings());
        link.seed = static_cast<int>(asked_.seed.value_or(0) % INT32_MAX);
    }

    Status check_usage() override {
        if (!joined_) return joined_;
        for (const Assignment& setting : asked_.settings) {
            if (is_client_setting(setting) || is_local(setting.name)) continue;
            return Error{setting.name.substr(0, 100) +
                         " is not a client's to set: the simulation's settings are the server's"};
        }
        return {};
    }

    /// Whether the client has this setting, and its variable is no part of the simulation's state, as a volume is not.
    bool is_local(std::string_view name) {
        const Result<const Settings::Entry*> setting = app().settings().find(name);
        const auto holds_it = [&](const untyped::Singleton& each) {
            return !each.type->transient && (*setting)->lies_in(*each.type, each.value);
        };
        return setting && (*setting)->name != "app.tick_rate" &&
               std::ranges::none_of(untyped::singletons(app().world()), holds_it);
    }

    Status before_first_tick() override {
        World& world = app().world();
        world.singleton<LinkConditions>().seed ^= setup_.number;
        if (!setup_.hosting_notice.empty()) world.set_singleton(HostingMenu{.notice = setup_.hosting_notice});
        if (!asked_.headless && !is_on_screen())
            warn("no display, so the computer plays; --headless would spare the drawing");
        app().after_each_tick([this, &world](double /*seconds*/) {
            ++ticks_played_;
            if (has_played_enough()) world.singleton<Quit>().requested = true;
        });
        return {};
    }

    bool has_played_enough() const { return asked_.ticks && ticks_played_ >= *asked_.ticks; }

    const OnlineGame& game_;
    cli::RunOptions asked_;
    ClientSetup setup_;
    /// What `join` said of the client's options.
    Status joined_;
    Client::State connection_ = Client::State::connecting;
    int peer_id_ = 0;
    std::int64_t ticks_played_ = 0;
    double seconds_since_failure_ = 0;
    bool has_left_ = false;
};

class JoinTask final : public cli::Task {
public:
    JoinTask(const cli::Program& program, const Game& game, cli::RunOptions options, OnlineOptions online,
             std::string hosting_notice)
        : program_(program),
          game_(game),
          options_(std::move(options)),
          online_(std::move(online)),
          hosting_notice_(std::move(hosting_notice)) {}

    std::optional<cli::Exit> start() override {
        const Result<Secret> secret = find_secret(online_);
        if (!secret) return cli::Exit::failure(secret.error());
        const bool are_bots = online_.bots > 0;
        options_.headless = options_.headless || are_bots;
        if (are_bots && options_.threads == 0) options_.threads = 1;
        const OnlineGame& online_game = *game_.extension<OnlineGame>();
        const std::string identity = options_.list_settings ? "" : identity_for(online_.name, online_game);

        for (int number = 0; number < std::max(online_.bots, 1); ++number) {
            const std::string suffix = are_bots ? ' ' + std::to_string(number + 1) : "";
            const ClientOptions client{.address = online_.address,
                                       .secret = *secret,
                                       .name = (are_bots && online_.name.empty() ? "Bot" : online_.name) + suffix,
                                       .identity = identity.empty() ? identity : identity + suffix,
                                       .transport = online_game.server_options.transport};
            ClientRun& run = clients_.emplace_back(program_, game_, options_,
                                                   ClientSetup{client, number, are_bots, hosting_notice_});
            if (std::optional<cli::Exit> exit = run.start()) return exit;
            // Only the first client writes files.
            options_.dump.reset();
            options_.trace.reset();
        }
        return std::nullopt;
    }

    bool frame() override {
        for (ClientRun& client : clients_) client.frame();
        for (ClientRun& client : clients_) client.follow_connection();
        return !std::ranges::all_of(clients_, &ClientRun::has_quit);
    }

    cli::Exit finish() override {
        cli::Exit exit{.status = std::ranges::any_of(clients_, &ClientRun::has_failed) ? 1 : 0};
        const auto players = std::ranges::count_if(clients_, &ClientRun::has_played);
        if (exit.status != 0 && players == 0) return exit;
        for (ClientRun& client : clients_) exit.status = std::max(exit.status, client.write_outputs().status);
        std::vector<Stat> stats{clients_.front().player_number()};
        if (online_.bots > 0) stats.emplace_back("bots", players);
        clients_.front().print_summary(stats);
        return exit;
    }

    bool is_real_time() const override { return true; }
    App& app() override { return clients_.front().app(); }

private:
    const cli::Program& program_;
    const Game& game_;
    cli::RunOptions options_;
    OnlineOptions online_;
    std::string hosting_notice_;
    std::deque<ClientRun> clients_;
};

}  // namespace

std::unique_ptr<cli::Task> make_join_task(const cli::Program& program, const Game& game, cli::RunOptions options,
                                          OnlineOptions online, std::string hosting_notice) {
    return std::make_unique<JoinTask>(program, game, std::move(options), std::move(online), std::move(hosting_notice));
}

}  // namespace shoal::detail::net_runner
