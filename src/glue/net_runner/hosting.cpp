#include "glue/net_runner/hosting.hpp"

#include <shoal/core/warning.hpp>
#include <shoal/net.hpp>
#include <shoal/runner/paths.hpp>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "glue/net_runner/join.hpp"
#include "glue/net_runner/serve.hpp"

namespace shoal::detail::net_runner {
namespace {

/// A listen server's thread sleeps so that it runs at most 250 frames a second.
constexpr std::chrono::milliseconds shortest_server_frame(4);

/// A ServerRun on a thread of its own. It writes the save and the recording, and the player's client the other outputs.
class ServerThread {
public:
    ServerThread() = default;
    ServerThread(const ServerThread&) = delete;
    ServerThread& operator=(const ServerThread&) = delete;
    ~ServerThread() { should_stop_ = true; }

    /// Waits until the server listens, and returns its address. After an error it may be called again.
    Result<std::string> start(const cli::Program& program, const cli::RunOptions& options,
                              const OnlineOptions& online) {
        std::promise<Result<std::string>> listening;
        std::future<Result<std::string>> address = listening.get_future();
        exit_ =
            std::async(std::launch::async, [this, &program, options, online, report = std::move(listening)]() mutable {
                ServerRun server(program, options, online);
                try {
                    if (const std::optional<cli::Exit> refused = server.start()) {
                        report.set_value(Error{refused->message});
                        return *refused;
                    }
                } catch (...) {
                    report.set_exception(std::current_exception());
                    throw;
                }
                report.set_value(server.app().world().singleton<Server>().address());
                run_until_stopped(server);
                return server.write_outputs();
            });
        return address.get();
    }

    /// Stops a server that has started, and waits for its outputs.
    cli::Exit stop() {
        should_stop_ = true;
        return exit_.get();
    }

private:
    void run_until_stopped(ServerRun& server) const {
        // The game waits for its first player, who would otherwise arrive in the middle of it.
        server.app().set_paused(true);
        EventReader<PeerEvent> events(server.app().world());
        while (!should_stop_) {
            const auto frame_start = std::chrono::steady_clock::now();
            if (!server.frame()) return;
            if (std::ranges::count(events.read(), PeerEvent::Kind::joined, &PeerEvent::kind) > 0)
                server.app().set_paused(false);
            std::this_thread::sleep_until(frame_start + shortest_server_frame);
        }
    }

    std::atomic<bool> should_stop_ = false;
    /// Declared last, since its destructor waits for the thread.
    std::future<cli::Exit> exit_;
};

class HostingTask final : public cli::Task {
public:
    HostingTask(const cli::Program& program, cli::RunOptions options, OnlineOptions online)
        : program_(program),
          options_(std::move(options)),
          online_(std::move(online)),
          offline_(std::make_unique<cli::Run>(program_, options_)) {}

    std::optional<cli::Exit> start() override {
        if (online_.host && !options_.list_settings && !options_.print_scene) return host_at_once();
        if (std::optional<cli::Exit> exit = offline_->start()) return exit;
        const Game* const game = first_online(offline_->games());
        const bool can_host = game && !online_.rollback ? game->extension<OnlineGame>()->can_host
                                                        : offline_->app().world().has_singleton<RollbackOptions>();
        if (can_host && offline_->is_on_screen() && !options_.replay) offer_hosting();
        return std::nullopt;
    }

    bool frame() override {
        if (client_) return client_->frame();
        const bool goes_on = offline_->frame();
        if (address_.empty()) return goes_on;
        client_refusal_ = start_client();
        return !client_refusal_;
    }

    cli::Exit finish() override {
        if (!client_) return offline_->finish();
        const cli::Exit played = client_refusal_ ? *client_refusal_ : client_->finish();
        client_.reset();
        const cli::Exit served = server_.stop();
        return played.status == 0 ? served : played;
    }

    bool is_real_time() const override { return client_ || offline_->is_real_time(); }
    App& app() override { return client_ ? client_->app() : offline_->app(); }

private:
    std::optional<cli::Exit> host_at_once() {
        if (options_.replay || options_.sync_test)
            return cli::Exit::usage({"--host cannot go with --replay or --sync-test"});
        if (const Status started = start_server(); !started) return cli::Exit::failure(started.error());
        return start_client();
    }

    /// The offline run ends with no outputs, and closes its window before the client opens another.
    std::optional<cli::Exit> start_client() {
        offline_.reset();
        client_ = make_client();
        return client_->start();
    }

    void offer_hosting() {
        offline_->app().world().set_singleton(HostingMenu{.is_offered = true});
        const auto answer = [this](HostingMenu& menu, Quit& quit) {
            if (!std::exchange(menu.requested, false)) return;
            const Status started = start_server();
            quit.requested = quit.requested || started;
            if (!started) warn(menu.notice = started.error().message);
        };
        offline_->app().add_system("shoal.hosting", answer).in(groups::initialization).on_main_thread();
    }

    Status start_server() {
        if (Status named = check_player_name(online_.name); !named) return named;
        cli::RunOptions own = options_;
        if (!online_.host) own.parsed_scene = offline_->scene();
        own.threads = 1;
        own.ticks.reset();
        own.screenshot.reset();
        own.dump.reset();
        own.trace.reset();
        own.sync_test = {};
        std::erase_if(own.settings, is_client_setting);
        const Result<std::string> address = server_.start(program_, own, online_);
        if (!address) return address.error();
        address_ = *address;
        return {};
    }

    std::unique_ptr<cli::Task> make_client() const {
        const std::string port = address_.substr(std::min(address_.find(':'), address_.size()));
        const bool on_every_address = address_.starts_with("0.0.0.0:");
        OnlineOptions online = online_;
        online.address = on_every_address ? "127.0.0.1" + port : address_;
        cli::RunOptions own = options_;
        own.load.reset();
        own.save.reset();
        own.record.reset();
        own.sync_test = {};
        if (cli::extension_of(own.scene) == ".toml") online.scene = own.scene;
        return make_join_task(program_, own, online,
                              "hosting: " + program_.name + " join " +
                                  (on_every_address ? "THIS-MACHINE" + port : address_) +
                                  (address_.starts_with("127.") ? "\n(this machine only; see --listen)" : ""));
    }

    const cli::Program& program_;
    cli::RunOptions options_;
    OnlineOptions online_;
    ServerThread server_;
    /// Where the listen server listens. Empty until it has started.
    std::string address_;
    /// The run with which the task begins. Null once the client has taken over.
    std::unique_ptr<cli::Run> offline_;
    std::unique_ptr<cli::Task> client_;
    /// Why the client could not start.
    std::optional<cli::Exit> client_refusal_;
};

}  // namespace

std::unique_ptr<cli::Task> make_hosting_task(const cli::Program& program, cli::RunOptions options,
                                             OnlineOptions online) {
    return std::make_unique<HostingTask>(program, std::move(options), std::move(online));
}

}  // namespace shoal::detail::net_runner
