#include "glue/net_runner/join.hpp"

#include <chrono>
#include <deque>

#include "glue/net_runner/client_run.hpp"
#include "glue/net_runner/credentials.hpp"

namespace shoal::detail::net_runner {
namespace {

class JoinTask final : public cli::Task {
public:
    JoinTask(const cli::Program& program, cli::RunOptions options, OnlineOptions online, std::string hosting_notice)
        : program_(program),
          options_(std::move(options)),
          online_(std::move(online)),
          hosting_notice_(std::move(hosting_notice)) {}

    std::optional<cli::Exit> start() override {
        const Result<Secret> secret = find_secret(online_);
        if (!secret) return cli::Exit::failure(secret.error());
        client_ = {.address = online_.address,
                   .secret = *secret,
                   .name = online_.name,
                   .transport = transport_of(program_),
                   .spectator = online_.spectate};
        if (options_.list_settings) return start_clients({.is_rollback = !first_online(program_.games())});
        Result<ServerQuery> query = ServerQuery::start(client_);
        if (!query) return cli::Exit::usage(query.error());
        query_ = *std::move(query);
        return std::nullopt;
    }

    bool frame() override {
        if (query_) {
            early_exit_ = poll(*query_);
            if (!clients_.empty()) query_.reset();
            return !early_exit_;
        }
        for (ClientRun& client : clients_) client.frame();
        for (ClientRun& client : clients_) client.follow_connection();
        return !std::ranges::all_of(clients_, &ClientRun::has_quit);
    }

    cli::Exit finish() override {
        if (early_exit_ || clients_.empty()) return early_exit_.value_or(cli::Exit());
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
    App& app() override { return clients_.empty() || early_exit_ ? idle_app_ : clients_.front().app(); }

private:
    using Clock = std::chrono::steady_clock;

    /// Starts the clients once the server has answered.
    std::optional<cli::Exit> poll(ServerQuery& query) {
        const Clock::time_point now = Clock::now();
        const Result<std::optional<ServerInfo>> answer =
            query.poll(std::chrono::duration<double>(now - std::exchange(polled_at_, now)).count());
        if (!answer) return cli::Exit::failure(answer.error());
        const std::optional<ServerInfo>& server = *answer;
        return server ? start_clients(*server) : std::nullopt;
    }

    /// Finds the game that a server plays, and returns the scene to build. The name is the server's, and so is never
    /// taken for a path.
    Result<std::string> scene_for(const ServerInfo& server) const {
        const auto is_played = [&](const Game& game) { return game.name == server.game && !game.scene.empty(); };
        const bool is_known = server.is_rollback
                                  ? program_.main_game || std::ranges::any_of(program_.plugins, is_played)
                                  : first_online(program_.games()) != nullptr;
        if (!is_known) return Error{"the server plays '" + server.game + "', which this program cannot"};
        if (!server.is_rollback) return std::string();
        return online_.scene.empty() && !program_.main_game ? server.game : online_.scene;
    }

    std::optional<cli::Exit> start_clients(const ServerInfo& server) {
        const Result<std::string> scene = scene_for(server);
        if (!scene) return cli::Exit::failure(scene.error());
        const bool are_bots = online_.bots > 0;
        options_.headless = options_.headless || are_bots;
        if (are_bots && options_.threads == 0) options_.threads = 1;
        const std::string identity = options_.list_settings ? "" : identity_for(online_.name);
        for (int number = 0; number < std::max(online_.bots, 1); ++number) {
            const std::string suffix = are_bots ? ' ' + std::to_string(number + 1) : "";
            ClientOptions client = client_;
            client.name = (are_bots && online_.name.empty() ? "Bot" : online_.name) + suffix;
            client.identity = identity.empty() ? identity : identity + suffix;
            ClientRun& run = clients_.emplace_back(
                program_, options_, ClientSetup{client, server, *scene, number, are_bots, hosting_notice_});
            if (std::optional<cli::Exit> exit = run.start()) return exit;
            // Only the first client writes files.
            options_.dump.reset();
            options_.trace.reset();
        }
        return std::nullopt;
    }

    const cli::Program& program_;
    cli::RunOptions options_;
    OnlineOptions online_;
    std::string hosting_notice_;
    ClientOptions client_;
    /// Empty once the server has answered.
    std::optional<ServerQuery> query_;
    Clock::time_point polled_at_ = Clock::now();
    /// Stands for the game's app until that exists.
    App idle_app_{{.threads = 1}};
    std::optional<cli::Exit> early_exit_;
    std::deque<ClientRun> clients_;
};

}  // namespace

std::unique_ptr<cli::Task> make_join_task(const cli::Program& program, cli::RunOptions options, OnlineOptions online,
                                          std::string hosting_notice) {
    return std::make_unique<JoinTask>(program, std::move(options), std::move(online), std::move(hosting_notice));
}

}  // namespace shoal::detail::net_runner
