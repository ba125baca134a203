#pragma once

#include <shoal/app/app.hpp>

#include "net/contract.hpp"
#include "net/link.hpp"

namespace shoal::detail::net {

/// What a server and a client have in common. Each receives at the start of a frame, and sends before it is drawn. Its
/// only clock is the sum of its frames, so a test can run one faster than life. A tick outside a frame counts as one.
class Side : public AppObserver {
protected:
    Side(App& app, const Protocol& protocol, Socket socket);

    virtual void take(Delivery& delivery) = 0;
    virtual void after_receiving() = 0;
    virtual void prepare_tick() = 0;
    virtual void finish_tick() = 0;
    virtual void before_sending() = 0;
    virtual void after_sending() {}

    /// Around all of those.
    virtual void timed(FunctionRef<void()> work) { work(); }

    bool in_frame() const { return in_frame_; }
    float dt() const { return world_.singleton<const Time>().dt; }
    NetStats& stats() const { return world_.singleton<NetStats>(); }

    App& app_;
    World& world_;
    const Contract contract_;
    Link link_;
    /// In seconds.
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
