#include "net/lobby.hpp"

#include "net/plain_text.hpp"

namespace shoal::detail::net {
namespace {

constexpr double parting_seconds = 2;

}  // namespace

std::optional<Lobby::Applicant> Lobby::take(const Delivery& delivery, double now) {
    const ConnectionId connection = delivery.connection;
    if (delivery.kind == Delivery::Kind::opened) {
        // A client that is dropped without a word tries again.
        if (const std::uint32_t host = link_.socket().address_of(connection).host; has_room_for(host, now)) {
            callers_.emplace(connection, Caller{now + handshake_seconds, host});
        } else {
            link_.socket().drop(connection);
        }
        return std::nullopt;
    }
    const auto found = callers_.find(connection);
    if (found == callers_.end()) return std::nullopt;
    Caller& caller = found->second;
    if (delivery.kind == Delivery::Kind::closed) {
        callers_.erase(found);
    } else if (delivery.kind == Delivery::Kind::reliable && !caller.leaving) {
        if (caller.line) return examine(connection, caller, delivery.bytes, now);
        greet(connection, caller, delivery.bytes, now);
    }
    return std::nullopt;
}

bool Lobby::has_room_for(std::uint32_t host, double now) {
    const auto is_its = [&](const auto& entry) { return entry.second.host == host; };
    if (callers_.size() >= max_pending ||
        std::cmp_greater_equal(std::ranges::count_if(callers_, is_its), max_pending / 2))
        return false;
    if (handshakes_.left(now) < 1) return false;
    return shares_.try_emplace(host, 16, 128).first->second.take(1, now) && handshakes_.take(1, now);
}

void Lobby::greet(ConnectionId connection, Caller& caller, std::string_view packet, double now) {
    const auto refuse_openly = [&](std::string_view reason) {
        turn_away(connection, write_refusal(reason), reason, now);
    };
    const std::optional<Hello> hello = read_hello(packet);
    if (!hello) return refuse_openly("the greeting was malformed");
    if (hello->version != wire_version) {
        return refuse_openly(concat({"the server speaks version ", wire_version,
                                     " of Shoal's protocol, and the client version ", hello->version}));
    }
    if (hello->has_secret != static_cast<bool>(secret_))
        return refuse_openly(secret_ ? "the server needs a secret"
                                     : "the server has no secret, and the client has one");
    const Keys::Offer offer = Keys::Offer::make();
    const std::optional<Keys> keys = Keys::agree(offer, hello->key, secret_, true);
    if (!keys) return refuse_openly("the greeting was malformed");
    caller.line = std::make_unique<Line>(*keys, now);
    caller.challenged_at = now;
    link_.send(connection, Channel::reliable, write_challenge(offer.shown));
}

std::optional<Lobby::Applicant> Lobby::examine(ConnectionId connection, Caller& caller, std::string_view packet,
                                               double now) {
    std::optional<BitReader> in = caller.line->open_reliable(packet, now);
    if (!in) {
        const std::string_view reason = secret_ ? "the secret is wrong" : "the handshake was damaged";
        turn_away(connection, write_refusal(reason), reason, now);
        return std::nullopt;
    }
    const std::optional<Application> application =
        read_letter(*in) == Letter::application ? read_application(*in) : std::nullopt;
    Applicant applicant{connection, std::move(*caller.line), application.value_or(Application())};
    applicant.line.set_round_trip(std::min(now - caller.challenged_at, 1.0));
    callers_.erase(connection);

    const Status named = check_name(applicant.application.name);
    const std::string fault = !application ? "the handshake was malformed"
                              : !named     ? named.error().message
                                           : differences(contract_.clauses(), application->clauses);
    if (fault.empty()) return applicant;
    refuse(applicant, fault, now);
    return std::nullopt;
}

void Lobby::refuse(Applicant& applicant, std::string_view reason, double now) {
    turn_away(applicant.connection, applicant.line.seal_reliable(write_farewell(reason).bytes()), reason, now);
}

void Lobby::turn_away(ConnectionId connection, std::string_view packet, std::string_view reason, double now) {
    send_event(world_, PeerEvent{.kind = PeerEvent::Kind::refused,
                                 .address = link_.socket().address_of(connection).text(),
                                 .reason = std::string(reason)});
    link_.send(connection, Channel::reliable, packet);
    see_off(connection, now);
}

void Lobby::see_off(ConnectionId connection, double now) {
    callers_[connection] = {now + parting_seconds, link_.socket().address_of(connection).host, true};
}

void Lobby::end_overdue(double now) {
    for (auto share = shares_.begin(); share != shares_.end();)
        share = share->second.is_full(now) ? shares_.erase(share) : std::next(share);
    std::erase_if(callers_, [&](const auto& entry) {
        if (now <= entry.second.deadline) return false;
        link_.socket().drop(entry.first);
        return true;
    });
}

}  // namespace shoal::detail::net
