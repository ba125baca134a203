#pragma once

#include <shoal/net.hpp>

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

namespace field {

/// The base of a suite whose tests run once over each of Shoal's transports. Sockets use loopback only.
class OnEachTransport : public testing::TestWithParam<std::string> {
protected:
    static bool has_sockets() { return GetParam() != "memory"; }

    /// Returns a server's options with this test's transport.
    shoal::ServerOptions with_transport(shoal::ServerOptions options = {}) const {
        options.transport = transport;
        options.address = has_sockets() ? "127.0.0.1:0" : "match";
        return options;
    }

    /// Lets a moment of real time pass if the transport needs that: ENet paces and resends fragments by the real clock.
    static void let_transport_work() {
        if (has_sockets()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }

    const std::shared_ptr<shoal::Transport> transport = GetParam() == "enet" ? shoal::enet_transport()
                                                        : has_sockets()      ? shoal::websocket_transport()
                                                                             : shoal::memory_transport();
};

}  // namespace field

#define RUN_ON_EACH_TRANSPORT(suite)                                                  \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("enet", "websocket", "memory"), \
                             [](const auto& run) { return run.param; })
