#pragma once

#include <atomic>
#include <future>

#include "glue/net_runner/online_options.hpp"

namespace shoal::detail::net_runner {

/// A ServerRun on a thread of its own. It writes the save and the recording, and the player's client the other outputs.
class ServerThread {
public:
    ServerThread() = default;
    ServerThread(const ServerThread&) = delete;
    ServerThread& operator=(const ServerThread&) = delete;
    ~ServerThread() { should_stop_ = true; }

    /// Waits until the server listens, and returns its address. After an error or `stop` it may be called again.
    Result<std::string> start(const cli::Program& program, const cli::RunOptions& options, const OnlineOptions& online);
    /// Stops a server that has started, and waits for its outputs.
    cli::Exit stop();

private:
    std::atomic<bool> should_stop_ = false;
    /// Declared last, since its destructor waits for the thread.
    std::future<cli::Exit> exit_;
};

}  // namespace shoal::detail::net_runner
