#include "net/transport/link_simulator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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
/// With this many packets delayed, further datagrams are lost, as in a router whose queue is full.
constexpr std::size_t max_held_back = 1 << 15;
constexpr int max_resends = 20;
/// A tolerance in seconds, so that frames which add up to a delay do not miss it by a rounding error.
constexpr double due_slack = 1e-9;

}  // namespace

bool LinkSimulator::is_transparent(const LinkConditions& conditions) const {
    return waiting_.empty() && !(conditions.round_trip_ms > 0 || conditions.jitter_ms > 0 || conditions.loss > 0 ||
                                 conditions.duplication > 0 || conditions.reordering > 0);
}

void LinkSimulator::add(TransportEvent event, const LinkConditions& conditions, double now) {
    if (std::exchange(seed_, conditions.seed) != conditions.seed) random_ = Random(conditions.seed, stream_);
    const auto happens = [&](float chance) { return random_.uniform() < chance; };
    const auto arrival = [&] {
        const double ms = conditions.round_trip_ms / 2 + random_.uniform(-conditions.jitter_ms, conditions.jitter_ms);
        return now + (ms > 0 ? ms / 1000 : 0);
    };

    if (event.kind == TransportEvent::Kind::unreliable) {
        if (happens(conditions.loss) || waiting_.size() >= max_held_back) return;
        if (happens(conditions.duplication)) waiting_.emplace(arrival(), event);
        const double due = arrival();
        waiting_.emplace(happens(conditions.reordering) ? due + overtaking_seconds : due, std::move(event));
        return;
    }
    double due = arrival();
    for (int resend = 0; resend < max_resends && conditions.loss < 1 && happens(conditions.loss); ++resend)
        due += std::fmax(conditions.round_trip_ms / 1000.0, overtaking_seconds);
    double& last = last_due_[event.connection];
    last = std::max(last, due);
    waiting_.emplace(last, std::move(event));
}

void LinkSimulator::release(double now, FunctionRef<void(TransportEvent&)> handle) {
    std::erase_if(last_due_, [&](const auto& entry) { return entry.second < now; });
    while (!waiting_.empty() && waiting_.begin()->first <= now + due_slack)
        handle(waiting_.extract(waiting_.begin()).mapped());
}

void LinkSimulator::clear() {
    waiting_.clear();
    last_due_.clear();
}

void SimulatedLink::replace_endpoint(OwnedEndpoint owned) {
    earlier_traffic_ = traffic();
    incoming_.clear();
    outgoing_.clear();
    // An assignment would end the old transport before its endpoint.
    std::swap(owned_, owned);
}

void SimulatedLink::poll(const LinkConditions& conditions, double now, FunctionRef<void(TransportEvent&)> handle) {
    conditions_ = conditions;
    now_ = now;
    endpoint().poll(now, [&](TransportEvent& event) {
        incoming_.is_transparent(conditions_) ? handle(event) : incoming_.add(std::move(event), conditions_, now);
    });
    if (conditions_.loss < 1) incoming_.release(now, handle);
}

void SimulatedLink::send(ConnectionId connection, Delivery delivery, std::string_view bytes) {
    if (outgoing_.is_transparent(conditions_)) return endpoint().send(connection, delivery, bytes);
    outgoing_.add({event_kind(delivery), connection, std::string(bytes)}, conditions_, now_);
}

void SimulatedLink::flush(bool all) {
    if (all || conditions_.loss < 1)
        outgoing_.release(all ? INFINITY : now_, [&](const TransportEvent& event) {
            const bool reliable = event.kind == TransportEvent::Kind::reliable;
            endpoint().send(event.connection, reliable ? Delivery::reliable : Delivery::unreliable, event.bytes);
        });
    endpoint().flush();
}

Transport::Traffic SimulatedLink::traffic() const {
    const Transport::Traffic present = owned_.endpoint->traffic();
    return {earlier_traffic_.sent + present.sent, earlier_traffic_.received + present.received};
}

}  // namespace detail::net
}  // namespace shoal
