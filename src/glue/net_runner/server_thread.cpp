#include "glue/net_runner/server_thread.hpp"

#include <shoal/net.hpp>

#include <chrono>
#include <thread>

#include "glue/net_runner/serve.hpp"

namespace shoal::detail::net_runner {
namespace {

/// A listen server's thread sleeps so that it runs at most 250 frames a second.
constexpr std::chrono::milliseconds shortest_server_frame(4);

void run_until(const std::atomic<bool>& should_stop, ServerRun& server) {
    // The game waits for its first player, who would otherwise arrive in the middle of it.
    server.app().set_paused(true);
    EventReader<PeerEvent> events(server.app().world());
    while (!should_stop) {
        const auto frame_start = std::chrono::steady_clock::now();
        if (!server.frame()) return;
        if (std::ranges::count(events.read(), PeerEvent::Kind::joined, &PeerEvent::kind) > 0)
            server.app().set_paused(false);
        std::this_thread::sleep_until(frame_start + shortest_server_frame);
    }
}

}  // namespace

Result<std::string> ServerThread::start(const cli::Program& program, const cli::RunOptions& options,
                                        const OnlineOptions& online) {
    should_stop_ = false;
    std::promise<Result<std::string>> listening;
    std::future<Result<std::string>> address = listening.get_future();
    exit_ = std::async(std::launch::async, [this, &program, options, online, report = std::move(listening)]() mutable {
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
        run_until(should_stop_, server);
        return server.write_outputs();
    });
    return address.get();
}

cli::Exit ServerThread::stop() {
    should_stop_ = true;
    return exit_.get();
}

}  // namespace shoal::detail::net_runner
