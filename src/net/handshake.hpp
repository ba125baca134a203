#pragma once

#include "net/contract.hpp"
#include "net/keys.hpp"
#include "net/limits.hpp"

// The reliable packets. A connection starts with these, of which the last two are sealed:
//
//     client: Hello      server: Challenge      client: Application      server: Welcome
//
// The client proves first that it has the secret, so a stranger gets nothing to try guesses on. In place of its turn
// the server may say why it refuses. Every version must start a Hello, and write a refusal, as this one does.
namespace shoal::detail::net {

/// The first byte of a packet.
enum class Envelope : std::uint8_t { hello, challenge, refusal, sealed };
/// The first byte within a sealed one.
enum class Letter : std::uint8_t { application, welcome, farewell, message };

inline bool is_in(Envelope envelope, std::string_view packet) {
    return packet.starts_with(static_cast<char>(envelope));
}
inline Letter read_letter(BitReader& in) { return static_cast<Letter>(in.bits(8)); }
BitWriter begin_letter(Letter letter);

struct Hello {
    std::uint32_t version = wire_version;
    bool has_secret = false;
    Key key = {};
};

struct Application {
    Key ticket = {};
    std::string name;
    std::vector<Clause> clauses;
};

struct Welcome {
    int id = 0;
    std::string name;
    Tick tick = 0;
    float dt = 0;
    /// Ticks between snapshots, and the seconds of silence that end the connection.
    int interval = 1;
    float timeout = 0;
};

// Each reader returns nothing for what is malformed. Those of letters start after the first byte.

std::string write_hello(const Hello& hello);
/// Of another version, it reads only the number.
std::optional<Hello> read_hello(std::string_view packet);

std::string write_challenge(const Key& key);
std::optional<Key> read_challenge(std::string_view packet);

std::string write_refusal(std::string_view reason);
std::optional<std::string> read_refusal(std::string_view packet);

BitWriter write_application(const Application& application);
std::optional<Application> read_application(BitReader& in);

BitWriter write_welcome(const Welcome& welcome);
std::optional<Welcome> read_welcome(BitReader& in);

BitWriter write_farewell(std::string_view reason);
std::optional<std::string> read_farewell(BitReader& in);

}  // namespace shoal::detail::net
