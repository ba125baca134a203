#include "net/side.hpp"

#include <shoal/jobs/timeline.hpp>
#include <shoal/net/client.hpp>
#include <shoal/transform/plugin.hpp>

namespace shoal::detail::net {
namespace {

/// An app that is alone may slow down when its frames are long. One that others keep time with should catch up.
constexpr float longest_frame_seconds = 0.25F;

}  // namespace

Side::Side(App& app, const Protocol& protocol, Socket socket)
    : app_(app), world_(app.world()), contract_(protocol), link_(std::move(socket)) {
    SHOAL_REQUIRE(!world_.has_singleton<Peers>(), "this app is a server or a client already. To be both, make two");
    app.add_plugin(TransformPlugin{});
    world_.set_singleton(Peers());
    world_.set_singleton(NetStats{.shares = contract_.empty_shares()});
    if (!world_.has_singleton<LinkConditions>()) world_.set_singleton(LinkConditions());
    app.schedule().add_group(groups::replicas).standalone();
    app.add_system("net.receive",
                   [this](World& world) {
                       in_frame_ = true;
                       receive(world.singleton<const Frame>().dt);
                   })
        .in(groups::initialization);
}

void Side::before_tick() {
    if (!in_frame_) receive(dt());
    timed([&] { prepare_tick(); });
}

void Side::between_ticks() {
    timed([&] { finish_tick(); });
    if (!in_frame_) send();
}

void Side::before_presentation() {
    if (std::exchange(in_frame_, false)) send();
}

void Side::receive(double seconds) {
    now_ += seconds;
    app_.allow_ticks_per_frame(static_cast<int>(longest_frame_seconds / dt()));
    timed([&] {
        link_.poll(world_.singleton<const LinkConditions>(), now_, [&](Delivery& delivery) { take(delivery); });
        after_receiving();
    });
}

void Side::send() {
    timed([&] {
        const Activity activity(world_.jobs().timeline(), "net.send");
        before_sending();
        link_.flush();
        stats().bytes_sent = link_.socket().bytes_sent();
        stats().bytes_received = link_.socket().bytes_received();
        after_sending();
    });
}

}  // namespace shoal::detail::net
