#include "glue/net_runner/hosting.hpp"

#include <shoal/core/detail/platform.hpp>
#include <shoal/core/path.hpp>
#include <shoal/core/warning.hpp>
#include <shoal/net.hpp>
#include <shoal/runner/paths.hpp>

#include "glue/net_runner/credentials.hpp"
#include "glue/net_runner/join.hpp"
#include "glue/net_runner/server_thread.hpp"

namespace shoal::detail::net_runner {
namespace {

/// The ":7777" of an address, or nothing.
std::string port_of(const std::string& address) { return address.substr(std::min(address.find(':'), address.size())); }

/// Has either an offline run or a client at any time. The one closes its window before the other opens its own.
class HostingTask final : public cli::Task {
public:
    HostingTask(const cli::Program& program, cli::RunOptions options, OnlineOptions online)
        : program_(program), options_(std::move(options)), flags_(std::move(online)), menu_{.name = flags_.name} {}

    std::optional<cli::Exit> start() override {
        if (!flags_.host || options_.list_settings || options_.print_scene) return start_offline();
        if (options_.replay || options_.sync_test)
            return cli::Exit::usage({"--host cannot go with --replay or --sync-test"});
        if (const Status named = check_player_name(flags_.name); !named) return cli::Exit::failure(named.error());
        if (const Status started = host(flags_); !started) return cli::Exit::failure(started.error());
        return refusal_;
    }

    bool frame() override {
        if (client_) return follow_client(client_->frame());
        if (!offline_->frame()) return false;
        auto* const menu = offline_->app().world().try_singleton<OnlineMenu>();
        if (const Status answered = menu ? answer(*menu) : Status(); !answered) {
            query_.reset();
            warn(menu->notice = answered.error().message);
            menu->state = OnlineMenu::State::offline;
        }
        return !refusal_;
    }

    cli::Exit finish() override {
        const cli::Exit played = refusal_ ? *refusal_ : current().finish();
        const cli::Exit served = end_session();
        return played.status != 0 ? played : served.status != 0 ? served : earlier_;
    }

    bool is_real_time() const override { return client_ || offline_->is_real_time(); }
    App& app() override { return current().app(); }

private:
    cli::Task& current() { return client_ ? *client_ : *offline_; }

    std::optional<cli::Exit> start_offline() {
        offline_ = std::make_unique<cli::Run>(program_, options_);
        if (std::optional<cli::Exit> exit = offline_->start()) return exit;
        options_.parsed_scene = offline_->scene();
        World& world = offline_->app().world();
        const Game* const game = flags_.rollback ? nullptr : first_online(offline_->games());
        menu_.can_host = !platform::is_web && (!game || game->extension<OnlineGame>()->can_host);
        if ((game || world.has_singleton<RollbackOptions>()) && offline_->is_on_screen() && !options_.replay)
            world.set_singleton(menu_);
        return std::nullopt;
    }

    /// On success the offline run may be gone, and the menu with it.
    Status answer(OnlineMenu& menu) {
        using Request = OnlineMenu::Request;
        const Request request = std::exchange(menu.request, Request::none);
        if (request == Request::none) return query_ ? await_server(*query_) : Status();
        query_.reset();
        menu.state = OnlineMenu::State::offline;
        menu.notice.clear();
        if (request == Request::leave) return {};

        menu_ = menu;
        Result<OnlineOptions> online = options_from_menu(request);
        if (!online) return online.error();
        if (request == Request::host) return host(*online);
        Result<ServerQuery> query = ServerQuery::start({.address = online->address,
                                                        .secret = online->secret.value_or(Secret()),
                                                        .transport = transport_of(program_)});
        if (!query) return query.error();
        query_ = *std::move(query);
        joining_ = *std::move(online);
        menu.state = OnlineMenu::State::joining;
        return {};
    }

    Result<OnlineOptions> options_from_menu(OnlineMenu::Request request) const {
        OnlineOptions online = flags_;
        online.name = menu_.name;
        if (Status named = check_player_name(online.name); !named) return named.error();
        const Result<Secret> secret = menu_.secret.empty() ? find_secret(online) : Secret::parse(menu_.secret);
        if (!secret) return secret.error();
        online.secret = *secret;
        if (request == OnlineMenu::Request::join && !menu_.address.empty()) {
            const bool lacks_port = port_of(menu_.address).empty() && !transport_of(program_);
            online.address = menu_.address + (lacks_port ? port_of(flags_.address) : "");
        } else if (request == OnlineMenu::Request::host && menu_.is_open_to_network) {
            if (!*secret) return Error{"a game that is open to the network needs a password"};
            online.address = "0.0.0.0" + port_of(flags_.address);
        }
        return online;
    }

    /// The offline run goes on until the server has answered, so that a wrong address or secret costs no game.
    Status await_server(ServerQuery& query) {
        const Result<std::optional<ServerInfo>> server = query.poll(offline_->app().world().singleton<Frame>().dt);
        if (!server) return server.error();
        if (!*server) return {};
        query_.reset();
        if (options_.save || options_.record) remember(offline_->write_outputs());
        start_client(joining_, {});
        return {};
    }

    /// The server's recording is about to take the file of `--record`, so that of the offline game goes beside it.
    Status keep_offline_recording() {
        if (!offline_ || !options_.record) return {};
        std::filesystem::path path = native_path(*options_.record);
        if (std::error_code ignored; std::filesystem::is_other(path, ignored)) return {};  // A pipe takes only one.
        path.replace_extension(native_path("offline" + path_text(path.extension())));
        const Status written = offline_->write_recording(path_text(path));
        if (written) warn("the offline game's recording is in '" + path_text(path) + "'");
        return written;
    }

    Status host(OnlineOptions online) {
        if (platform::is_web) return Error{"a browser cannot host, since it cannot listen for players"};
        if (Status kept = keep_offline_recording(); !kept) return kept;
        cli::RunOptions own = options_;
        own.threads = 1;
        own.ticks.reset();
        own.screenshot.reset();
        own.dump.reset();
        own.trace.reset();
        own.sync_test = {};
        std::erase_if(own.settings, is_client_setting);
        own.settings.insert(own.settings.end(), menu_.settings.begin(), menu_.settings.end());
        const Result<std::string> address = server_.start(program_, own, online);
        if (!address) return address.error();
        is_hosting_ = true;

        const bool on_every_address = address->starts_with("0.0.0.0:");
        online.address = on_every_address ? "127.0.0.1" + port_of(*address) : *address;
        start_client(online,
                     "Others join at " +
                         (on_every_address ? "this machine's address, port " + port_of(*address).substr(1) : *address) +
                         (address->starts_with("127.") ? ", from this machine only" : ""));
        return {};
    }

    void start_client(OnlineOptions online, const std::string& hosting_notice) {
        // The save and the recording are the server's, or have been written, so no later run may replace them.
        options_.load.reset();
        options_.save.reset();
        options_.record.reset();
        cli::RunOptions own = options_;
        own.parsed_scene.reset();
        own.sync_test = {};
        if (!is_hosting_) std::erase_if(own.settings, std::not_fn(is_client_setting));
        if (cli::extension_of(own.scene) == ".toml") online.scene = own.scene;
        was_offline_ = offline_ != nullptr;
        offline_.reset();
        client_ = make_join_task(program_, own, online, hosting_notice);
        refusal_ = client_->start();
    }

    /// After each frame of the client: goes back to the offline game if the player has left, or if a game that was
    /// reached from there has failed. Returns whether to go on.
    bool follow_client(bool goes_on) {
        const World& world = client_->app().world();
        const auto* const menu = world.try_singleton<OnlineMenu>();
        const auto* const client = world.try_singleton<Client>();
        const bool has_left = menu && menu->request == OnlineMenu::Request::leave;
        const bool has_failed = client ? client->state() == Client::State::closed : !goes_on;
        if (!has_left && !(has_failed && was_offline_)) return goes_on;
        menu_.notice = has_left ? "" : client ? client->reason() : client_->finish().message;
        remember(end_session());
        refusal_ = start_offline();
        return !refusal_;
    }

    cli::Exit end_session() {
        client_.reset();
        return std::exchange(is_hosting_, false) ? server_.stop() : cli::Exit();
    }

    void remember(const cli::Exit& exit) { earlier_ = exit.status != 0 ? exit : earlier_; }

    const cli::Program& program_;
    cli::RunOptions options_;
    /// What the command line says, and what the menu last asked for.
    OnlineOptions flags_;
    OnlineMenu menu_;

    ServerThread server_;
    bool is_hosting_ = false;
    std::optional<ServerQuery> query_;
    OnlineOptions joining_;

    std::unique_ptr<cli::Run> offline_;
    std::unique_ptr<cli::Task> client_;
    /// Whether the client was reached from an offline run.
    bool was_offline_ = false;
    /// Why the present run could not start, and the failure of any earlier one to write its outputs.
    std::optional<cli::Exit> refusal_;
    cli::Exit earlier_;
};

}  // namespace

std::unique_ptr<cli::Task> make_hosting_task(const cli::Program& program, cli::RunOptions options,
                                             OnlineOptions online) {
    return std::make_unique<HostingTask>(program, std::move(options), std::move(online));
}

}  // namespace shoal::detail::net_runner
