#include "net/driver.hpp"

#include <shoal/jobs/timeline.hpp>

#include <utility>

namespace shoal::detail::net {
namespace {

/// A frame of up to this length runs all its ticks. An offline app may slow down instead, but peers keep time with this
/// one.
constexpr float longest_frame_seconds = 0.25F;

}  // namespace

NetDriver::NetDriver(App& app, const Protocol& protocol, OwnedEndpoint endpoint)
    : app_(app), world_(app.world()), protocol_(protocol), link_(std::move(endpoint)) {
    SHOAL_REQUIRE(!world_.has_singleton<Peers>(), "this app is a server or a client already. To be both, make two");
    world_.set_singleton(Peers());
    world_.set_singleton(NetStats{.shares = protocol_.empty_shares()});
    if (!world_.has_singleton<LinkConditions>()) world_.set_singleton(LinkConditions());
    app.add_system("net.receive",
                   [this](World& world) {
                       in_frame_ = true;
                       receive(world.singleton<const Frame>().dt);
                   })
        .in(groups::initialization);
}

void NetDriver::before_tick() {
    if (!in_frame_) receive(dt());
    timed([&] { prepare_tick(); });
}

void NetDriver::between_ticks() {
    timed([&] { finish_tick(); });
    if (!in_frame_) send();
}

void NetDriver::before_presentation() {
    if (std::exchange(in_frame_, false)) send();
}

void NetDriver::receive(double seconds) {
    now_ += seconds;
    app_.allow_ticks_per_frame(static_cast<int>(longest_frame_seconds / dt()));
    timed([&] {
        link_.poll(world_.singleton<const LinkConditions>(), now_, [&](TransportEvent& event) { handle_event(event); });
        after_receiving();
    });
}

void NetDriver::send() {
    timed([&] {
        const Activity activity(world_.jobs().timeline(), "net.send");
        before_sending();
        link_.flush();
        const Transport::Traffic traffic = link_.traffic();
        stats().bytes_sent = traffic.sent;
        stats().bytes_received = traffic.received;
        after_sending();
    });
}

}  // namespace shoal::detail::net
