#include "net/dialer.hpp"

#include "net/plain_text.hpp"

namespace shoal::detail::net {
namespace {

/// For a server that does not answer, and for one that is too busy to talk. ENet's own resending slows down too much.
constexpr double redial_seconds = 2;
constexpr double busy_seconds = 0.5;

}  // namespace

Dialer::Dialer(Link& link, const Address& address, const ClientOptions& options, const Contract& contract)
    : link_(link),
      address_(address),
      secret_(options.secret),
      patience_(options.patience),
      application_{ticket_for(options.identity, address.text()),
                   options.name,
                   {contract.clauses().begin(), contract.clauses().end()}} {}

Result<Address> Dialer::check(const ClientOptions& options) {
    if (const Status named = check_name(options.name); !named) return named.error();
    if (!(options.patience > 0)) return Error{"a client's patience must be over 0 seconds"};
    Result<Address> address = Address::resolve(options.address);
    if (!address) return address.error();
    if (address->host == 0 || address->port == 0)
        return Error{
            concat({"'", options.address, "' is no place to connect to: name the server's own host and port"})};
    return address;
}

void Dialer::hang_up() {
    link_.socket().drop(std::exchange(connection_, 0));
    line_.reset();
}

Status Dialer::keep_trying(double now) {
    if (!deadline_) deadline_ = now + patience_;
    if (now > *deadline_) return Error{concat({"no answer from ", address_.text(), " in ", patience_, " seconds"})};
    if (now < next_attempt_) return {};
    hang_up();
    connection_ = link_.socket().connect(address_);
    next_attempt_ = now + redial_seconds;
    return {};
}

Result<std::optional<Dialer::Success>> Dialer::take(const Delivery& delivery, double now) {
    const std::optional<Success> not_yet;
    if (delivery.connection != connection_) return not_yet;
    if (delivery.kind == Delivery::Kind::reliable) return take_reply(delivery.bytes, now);
    if (delivery.kind == Delivery::Kind::closed) next_attempt_ = now + busy_seconds;
    if (delivery.kind == Delivery::Kind::opened) {
        next_attempt_ = now + handshake_seconds;
        offer_ = Keys::Offer::make();
        link_.send(connection_, Channel::reliable,
                   write_hello({wire_version, static_cast<bool>(secret_), offer_.shown}));
    }
    return not_yet;
}

Result<std::optional<Dialer::Success>> Dialer::take_reply(std::string_view packet, double now) {
    if (is_in(Envelope::refusal, packet)) return refusal(read_refusal(packet));
    if (!line_) {
        const std::optional<Key> theirs = read_challenge(packet);
        const std::optional<Keys> keys = theirs ? Keys::agree(offer_, *theirs, secret_, false) : std::nullopt;
        if (!keys) return refusal(std::nullopt);
        line_ = std::make_unique<Line>(*keys, now);
        link_.send(connection_, Channel::reliable, line_->seal_reliable(write_application(application_).bytes()));
        applied_at_ = now;
        return std::optional<Success>();
    }
    std::optional<BitReader> in = line_->open_reliable(packet, now);
    if (!in) return Error{concat({"the answer from ", address_.text(), " was forged or damaged"})};
    const Letter letter = read_letter(*in);
    if (letter == Letter::farewell) return refusal(read_farewell(*in));
    const std::optional<Welcome> welcome = letter == Letter::welcome ? read_welcome(*in) : std::nullopt;
    if (!welcome) return refusal(std::nullopt);
    deadline_.reset();
    next_attempt_ = 0;
    line_->set_round_trip(std::min(now - applied_at_, 1.0));
    return std::optional(Success{std::exchange(connection_, 0), std::move(*std::exchange(line_, nullptr)), *welcome});
}

Error Dialer::refusal(const std::optional<std::string>& reason) const {
    return {reason ? concat({"refused by ", address_.text(), ": ", *reason})
                   : concat({"the answer from ", address_.text(), " was malformed"})};
}

}  // namespace shoal::detail::net
