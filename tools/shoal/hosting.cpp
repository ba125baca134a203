#include "hosting.hpp"

#include <shoal/net.hpp>

#include <fmt/core.h>

#include <functional>

#include "join.hpp"
#include "online.hpp"
#include "whales/whales.hpp"

namespace tool {
using namespace shoal;

void Hosting::offer(App& app) {
    app.world().singleton<whales::Station>().may_host = true;
    const auto answer = [this](whales::Station& station, Quit& quit) {
        if (!std::exchange(station.asks_to_host, false)) return;
        const Status started = start();
        quit.requested = quit.requested || started;
        if (!started) remark(station.notice = started.error().message);
    };
    app.add_system("shoal.hosting", answer).in(groups::initialization).on_main_thread();
}

Status Hosting::start() {
    if (Status named = check_player_name(options_.name); !named) return named;
    WorldOptions own = options_;
    own.is_server = true;
    own.headless = true;
    own.threads = 1;
    own.ticks = std::nullopt;
    own.screenshot.reset();
    own.dump.reset();
    own.trace.reset();
    std::erase_if(own.settings, is_for_the_player);

    duty_.address_ = {};
    std::future<Result<std::string>> report = duty_.address_.get_future();
    server_ = std::async(std::launch::async, [this, own] { return serve_(own, duty_); });
    // A server that ends without a report has thrown, and `get` then passes that on.
    while (report.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) {
        if (server_.valid() && server_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) server_.get();
    }
    const Result<std::string> address = report.get();
    if (!address) return address.error();
    address_ = *address;
    return {};
}

Exit Hosting::play() {
    const std::string port = address_.substr(address_.find(':'));
    const bool on_every_address = address_.starts_with("0.0.0.0:");
    WorldOptions own = options_;
    own.is_client = true;
    own.address = on_every_address ? fmt::format("127.0.0.1{}", port) : address_;
    own.save.reset();
    own.record.reset();
    std::erase_if(own.settings, std::not_fn(is_for_the_player));

    const Exit played =
        join(own, fmt::format("hosting: shoal join {}{}", on_every_address ? "THIS-MACHINE" + port : address_,
                              address_.starts_with("127.") ? "\n(this machine only; see --listen)" : ""));
    duty_.is_over_ = true;
    const Exit served = server_.valid() ? server_.get() : Exit::success;
    return played == Exit::success ? served : played;
}

}  // namespace tool
