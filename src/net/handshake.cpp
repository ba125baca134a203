#include "net/handshake.hpp"

#include "net/plain_text.hpp"

namespace shoal::detail::net {
namespace {

/// "Shoa", which tells our clients from those of other games on ENet.
constexpr std::uint32_t hello_magic = 0x616F6853;
constexpr std::size_t max_name_bytes = 4 * max_name_characters;

BitWriter begin_envelope(Envelope envelope) {
    BitWriter out;
    out.bits(static_cast<unsigned>(envelope), 8);
    return out;
}

BitReader open_envelope(Envelope envelope, std::string_view packet) {
    BitReader in(packet);
    if (static_cast<Envelope>(in.bits(8)) != envelope) in.fail();
    return in;
}

void write_key(BitWriter& out, const Key& key) {
    for (const std::uint8_t byte : key) out.bits(byte, 8);
}

Key read_key(BitReader& in) {
    Key key;
    for (std::uint8_t& byte : key) byte = static_cast<std::uint8_t>(in.bits(8));
    return key;
}

template <class T>
std::optional<T> if_finished(const BitReader& in, T value) {
    return in.finished() ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace

BitWriter begin_letter(Letter letter) {
    BitWriter out;
    out.bits(static_cast<unsigned>(letter), 8);
    return out;
}

std::string write_hello(const Hello& hello) {
    BitWriter out = begin_envelope(Envelope::hello);
    out.word(hello_magic);
    out.word(hello.version);
    out.flag(hello.has_secret);
    write_key(out, hello.key);
    return std::string(out.bytes());
}

std::optional<Hello> read_hello(std::string_view packet) {
    BitReader in = open_envelope(Envelope::hello, packet);
    if (in.word() != hello_magic) return std::nullopt;
    Hello hello{in.word()};
    if (in.ok() && hello.version != wire_version) return hello;
    hello.has_secret = in.flag();
    hello.key = read_key(in);
    return if_finished(in, hello);
}

std::string write_challenge(const Key& key) {
    BitWriter out = begin_envelope(Envelope::challenge);
    write_key(out, key);
    return std::string(out.bytes());
}

std::optional<Key> read_challenge(std::string_view packet) {
    BitReader in = open_envelope(Envelope::challenge, packet);
    return if_finished(in, read_key(in));
}

std::string write_refusal(std::string_view reason) {
    BitWriter out = begin_envelope(Envelope::refusal);
    out.text(plain_text(reason, max_reason_characters));
    return std::string(out.bytes());
}

std::optional<std::string> read_refusal(std::string_view packet) {
    BitReader in = open_envelope(Envelope::refusal, packet);
    return read_farewell(in);
}

BitWriter write_application(const Application& application) {
    BitWriter out = begin_letter(Letter::application);
    write_key(out, application.ticket);
    out.text(application.name);
    out.number(static_cast<std::uint32_t>(application.clauses.size()));
    for (const Clause& clause : application.clauses) {
        out.text(clause.subject);
        out.text(clause.terms);
    }
    return out;
}

std::optional<Application> read_application(BitReader& in) {
    Application application{read_key(in), in.text(max_name_bytes), {}};
    for (std::size_t count = in.number_under(Contract::max_clauses + 1); count > 0 && in.ok(); --count)
        application.clauses.push_back({in.text(Contract::max_clause_bytes), in.text(Contract::max_clause_bytes)});
    return if_finished(in, std::move(application));
}

BitWriter write_welcome(const Welcome& welcome) {
    BitWriter out = begin_letter(Letter::welcome);
    out.number(welcome.id);
    out.text(welcome.name);
    out.wide(welcome.tick);
    out.word(std::bit_cast<std::uint32_t>(welcome.dt));
    out.number(welcome.interval);
    out.word(std::bit_cast<std::uint32_t>(welcome.timeout));
    return out;
}

std::optional<Welcome> read_welcome(BitReader& in) {
    Welcome welcome{static_cast<int>(in.number_under(4096)),
                    in.text(max_name_bytes),
                    static_cast<Tick>(in.wide()),
                    std::bit_cast<float>(in.word()),
                    static_cast<int>(in.number_under(256)),
                    std::bit_cast<float>(in.word())};
    const bool sound = check_name(welcome.name) && welcome.tick >= 0 && welcome.tick < Tick{1} << 48 &&
                       welcome.dt >= 0.999F / max_tick_rate && welcome.dt <= 1 && welcome.interval > 0 &&
                       welcome.timeout > 0 && welcome.timeout <= 60;
    return sound ? if_finished(in, std::move(welcome)) : std::nullopt;
}

BitWriter write_farewell(std::string_view reason) {
    BitWriter out = begin_letter(Letter::farewell);
    out.text(plain_text(reason, max_reason_characters));
    return out;
}

std::optional<std::string> read_farewell(BitReader& in) {
    return if_finished(in, plain_text(in.text(4 * max_reason_characters), max_reason_characters));
}

}  // namespace shoal::detail::net
