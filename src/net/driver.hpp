#pragma once

#include <shoal/app/app.hpp>

#include "net/protocol/compiled_protocol.hpp"
#include "net/transport/link_simulator.hpp"

namespace shoal::detail::net {

/// The base of ServerDriver and ClientDriver, which hooks the network into an App's loop: it receives at the start of a
/// frame, and sends before the frame is drawn. A tick outside a frame counts as a frame. The only clock is the sum of
/// the frames' times, so a test can run faster than real time.
class NetDriver : public AppObserver {
protected:
    NetDriver(App& app, const Protocol& protocol, OwnedEndpoint endpoint);

    /// Handles one event from the transport. In a frame, the steps from this one to `after_sending` run as listed.
    virtual void handle_event(TransportEvent& event) = 0;
    virtual void after_receiving() = 0;
    virtual void prepare_tick() = 0;
    virtual void finish_tick() = 0;
    virtual void before_sending() = 0;
    virtual void after_sending() {}

    /// Runs each step of the network's work, so that a server can measure its time.
    virtual void timed(FunctionRef<void()> work) { work(); }

    bool in_frame() const { return in_frame_; }
    float dt() const { return world_.singleton<const Time>().dt; }
    NetStats& stats() const { return world_.singleton<NetStats>(); }

    App& app_;
    World& world_;
    const CompiledProtocol protocol_;
    SimulatedLink link_;
    /// The network's clock: the sum of all frames' times, in seconds.
    double now_ = 0;

private:
    void before_tick() final;
    void between_ticks() final;
    void before_presentation() final;

    void receive(double seconds);
    void send();

    bool in_frame_ = false;
};

}  // namespace shoal::detail::net
