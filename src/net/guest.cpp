#include "net/guest.hpp"

#include <cmath>

#include "net/handshake.hpp"
#include "net/rows.hpp"

namespace shoal::detail::net {
namespace {

constexpr double stand_in_seconds = 0.5;
/// A client that is silent for this long gets no entities until it speaks again. They would only pile up.
constexpr double stalled_seconds = 0.5;

/// A client sends one in each frame that has a tick, and its clock may run fast for a while.
Allowance datagram_allowance(const Guest::House& house) {
    const double rate = 2 / double{house.dt} + 2 / keep_alive_seconds;
    return {rate, rate * (house.options.timeout + 1)};
}

}  // namespace

Guest::Guest(const House& house, ConnectionId connection, Line line)
    : house_(house),
      connection_(connection),
      line_(std::move(line)),
      feed_(house.contract),
      inputs_(house.contract, static_cast<Tick>(stand_in_seconds / house.dt) + 1),
      bandwidth_(house.options.bandwidth, 1.25 * house.options.bandwidth * house.interval * house.dt),
      datagrams_(datagram_allowance(house)),
      messages_(message_allowance(house.options.timeout + 1)) {}

Status Guest::take_datagram(std::string_view packet, double now, std::uint64_t& rejected) {
    std::optional<Line::Datagram> datagram =
        packet.size() <= max_payload + Line::seal_bytes ? line_.open_datagram(packet, now) : std::nullopt;
    if (!datagram) {
        ++rejected;
        return {};
    }
    if (!datagrams_.take(1, now)) return Error{"it sent packets too fast"};
    const Tick tick = house_.ledger.tick();
    if (!read_inputs(datagram->in, batch_, house_.contract, tick)) return Error{"it sent a malformed packet"};
    if (batch_.avatar != 0 && std::ranges::count(charges_, batch_.avatar, &Charge::id) == 0)
        return Error{"it sent input for an entity that is not its own"};
    // A newer one has said all that this does.
    if (!datagram->is_newest) return {};
    if (const Status valid = inputs_.take(batch_, tick); !valid)
        return Error{concat({"it sent an input that is out of range: ", valid.error().message})};
    feed_.acknowledge(datagram->acknowledged, tick);
    return {};
}

Status Guest::take_reliable(std::string_view packet, double now, World& world, int id) {
    // ENet has acknowledged it, so the true one will not come again.
    std::optional<BitReader> in = line_.open_reliable(packet, now);
    if (!in) return Error{"a packet from it was forged or damaged"};
    const Letter letter = read_letter(*in);
    has_left_ = letter == Letter::farewell;
    if (has_left_) return Error{"it said goodbye"};
    if (letter != Letter::message) return Error{"it sent a malformed packet"};
    if (!messages_.take(message_cost(in->left() / 8), now)) return Error{"it sent messages too fast"};
    const Status valid = house_.contract.deliver_message(
        *in, world, id, [&](NetId named) { return house_.ledger.entity_of(named); }, [] { return true; });
    return valid ? valid : Error{concat({"it sent a wrong message: ", valid.error().message})};
}

bool Guest::has_room_for(const BitWriter& letter) const {
    return house_.link.socket().backlog(connection_) + letter.bytes().size() <= max_backlog;
}

bool Guest::send_letter(const BitWriter& letter) {
    if (!has_room_for(letter)) return false;
    const std::string packet = line_.seal_reliable(letter.bytes());
    letter_debt_ =
        std::min<double>(letter_debt_ + static_cast<double>(packet.size() + carrier_bytes), house_.options.bandwidth);
    house_.link.send(connection_, Channel::reliable, packet);
    return true;
}

void Guest::note_charge(NetId avatar, double now) {
    // Until a client acknowledges that an entity is no longer its own, it may well go on naming it.
    std::erase_if(charges_, [&](const Charge& charge) {
        return charge.id == avatar || (charge.id != batch_.avatar && now - charge.told_at > 2 * house_.options.timeout);
    });
    if (avatar != 0) charges_.push_back({avatar, now});
}

void Guest::write_snapshot(const World& world, Entity avatar, vec3 viewpoint, double now) {
    const Ledger& ledger = house_.ledger;
    if (now - line_.heard_at() > stalled_seconds) return feed_.give_up_flights();
    if (bandwidth_.left(now) < 0) return;
    // However many messages there are, the world keeps half.
    const double repaid = std::min(letter_debt_, bandwidth_.left(now) / 2);
    letter_debt_ -= repaid;
    bandwidth_.owe(repaid);
    const double budget = bandwidth_.left(now);

    Word exact[Layout::max_lanes];
    const NetId id = ledger.id_of(avatar);
    note_charge(id, now);
    if (id != 0) {
        const Layout& layout = house_.contract.layouts()[layout_id(ledger.entry(slot_of(id)).kind, true)];
        take_row(world, avatar, layout, exact, [&](Entity other) { return ledger.id_of(other); });
        exact[0] |= Layout::moving;
        viewpoint = ledger.spots()[slot_of(id)].position;
    }
    const auto patience = static_cast<Tick>(std::ceil(1.25 * line_.round_trip() / house_.dt)) + house_.interval + 2;
    feed_.write(ledger, {{ledger.tick(), inputs_.report()}, viewpoint, id, exact, budget, patience}, line_, now,
                outbox_);
}

void Guest::keep_alive(double now) {
    const double pause =
        std::min(keep_alive_seconds + house_.interval * double{house_.dt}, house_.options.timeout / 4.0);
    if (now - line_.spoke_at() >= pause)
        feed_.write_empty({house_.ledger.tick(), inputs_.report()}, line_, now, outbox_);
}

bool Guest::post() {
    for (const std::string& packet : outbox_) {
        bandwidth_.owe(static_cast<double>(packet.size() + carrier_bytes));
        house_.link.send(connection_, Channel::datagram, packet);
    }
    const bool any = !outbox_.empty();
    outbox_.clear();
    return any;
}

}  // namespace shoal::detail::net
