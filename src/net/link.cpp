#include "net/link.hpp"

#include <algorithm>
#include <cmath>

namespace shoal {

void LinkConditions::add_to(Settings& settings) {
    settings.add("link.round_trip_ms", round_trip_ms, 0, 2000, "simulated delay, there and back");
    settings.add("link.jitter_ms", jitter_ms, 0, 1000, "by which each packet may be earlier or later");
    settings.add("link.loss", loss, 0, 1, "the share of packets that are lost");
    settings.add("link.duplication", duplication, 0, 1, "the share that come twice");
    settings.add("link.reordering", reordering, 0, 1, "the share that are overtaken");
    settings.add("link.seed", seed, 0, INT32_MAX, "decides which");
}

namespace detail::net {
namespace {

constexpr double overtaking_seconds = 0.05;
/// Past this, datagrams are lost, as in a router whose queue is full.
constexpr std::size_t max_held_back = 1 << 15;
constexpr int max_resends = 20;
/// Frames that add up to a delay on paper must not miss it by a rounding error.
constexpr double due_slack = 1e-9;

}  // namespace

bool Detour::is_clear(const LinkConditions& conditions) const {
    return waiting_.empty() && !(conditions.round_trip_ms > 0 || conditions.jitter_ms > 0 || conditions.loss > 0 ||
                                 conditions.duplication > 0 || conditions.reordering > 0);
}

void Detour::add(Delivery delivery, const LinkConditions& conditions, double now) {
    if (std::exchange(seed_, conditions.seed) != conditions.seed) random_ = Random(conditions.seed, stream_);
    const auto happens = [&](float chance) { return random_.uniform() < chance; };
    const auto arrival = [&] {
        const double ms = conditions.round_trip_ms / 2 + random_.uniform(-conditions.jitter_ms, conditions.jitter_ms);
        return now + (ms > 0 ? ms / 1000 : 0);
    };

    if (delivery.kind == Delivery::Kind::datagram) {
        if (happens(conditions.loss) || waiting_.size() >= max_held_back) return;
        if (happens(conditions.duplication)) waiting_.emplace(arrival(), delivery);
        const double due = arrival();
        waiting_.emplace(happens(conditions.reordering) ? due + overtaking_seconds : due, std::move(delivery));
        return;
    }
    double due = arrival();
    for (int resend = 0; resend < max_resends && conditions.loss < 1 && happens(conditions.loss); ++resend)
        due += std::fmax(conditions.round_trip_ms / 1000.0, overtaking_seconds);
    double& last = last_due_[delivery.connection];
    last = std::max(last, due);
    waiting_.emplace(last, std::move(delivery));
}

void Detour::release(double now, FunctionRef<void(Delivery&)> take) {
    std::erase_if(last_due_, [&](const auto& entry) { return entry.second < now; });
    while (!waiting_.empty() && waiting_.begin()->first <= now + due_slack)
        take(waiting_.extract(waiting_.begin()).mapped());
}

void Link::poll(const LinkConditions& conditions, double now, FunctionRef<void(Delivery&)> take) {
    conditions_ = conditions;
    now_ = now;
    socket_.poll(now, [&](Delivery& delivery) {
        inward_.is_clear(conditions_) ? take(delivery) : inward_.add(std::move(delivery), conditions_, now);
    });
    if (conditions_.loss < 1) inward_.release(now, take);
}

void Link::send(ConnectionId connection, Channel channel, std::string_view bytes) {
    if (outward_.is_clear(conditions_)) return socket_.send(connection, channel, bytes);
    const auto kind = channel == Channel::reliable ? Delivery::Kind::reliable : Delivery::Kind::datagram;
    outward_.add({kind, connection, std::string(bytes)}, conditions_, now_);
}

void Link::flush(bool all) {
    if (all || conditions_.loss < 1)
        outward_.release(all ? INFINITY : now_, [&](const Delivery& delivery) {
            socket_.send(delivery.connection,
                         delivery.kind == Delivery::Kind::reliable ? Channel::reliable : Channel::datagram,
                         delivery.bytes);
        });
    socket_.flush();
}

}  // namespace detail::net
}  // namespace shoal
