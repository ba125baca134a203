#pragma once

#include <shoal/app.hpp>

#include <atomic>
#include <future>

#include "command_line.hpp"
#include "runner/exit.hpp"

namespace tool {

/// A game that a player hosts from the title: a server on a thread of its own, so that a slow picture holds nobody else
/// up, and then a client like any other.
class Hosting {
public:
    /// What the server's thread shares with the player's.
    class Duty {
    public:
        /// Exactly once: where it listens, or why it cannot.
        void report(shoal::Result<std::string> address) { address_.set_value(std::move(address)); }
        bool is_over() const { return is_over_; }

    private:
        friend class Hosting;

        std::promise<shoal::Result<std::string>> address_;
        std::atomic<bool> is_over_ = false;
    };

    /// Runs a server with these options until its duty is over.
    using Serve = shoal::Function<Exit(const WorldOptions&, Duty&)>;

    /// `options` are those of the `shoal run`.
    Hosting(WorldOptions options, Serve serve) : options_(std::move(options)), serve_(std::move(serve)) {}
    Hosting(const Hosting&) = delete;
    Hosting& operator=(const Hosting&) = delete;
    ~Hosting() { duty_.is_over_ = true; }

    /// Lets the player of an app ask for it. The app quits once the server is listening.
    void offer(shoal::App& app);
    bool has_started() const { return !address_.empty(); }

    /// Joins the server in a new window, and stops it when that closes.
    Exit play();

private:
    shoal::Status start();

    WorldOptions options_;
    Serve serve_;
    Duty duty_;
    std::string address_;
    /// Last, since its end waits for the thread.
    std::future<Exit> server_;
};

}  // namespace tool
