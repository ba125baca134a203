#pragma once

#include <shoal/net/server_query.hpp>

#include "net/packets/limits.hpp"
#include "net/protocol/compiled_protocol.hpp"
#include "net/security/crypto.hpp"

// Encodes and decodes the reliable packets that start and end a connection. The handshake has four steps, of which the
// last two are encrypted:
//
//     client: Hello      server: Challenge      client: JoinRequest      server: Welcome
//
// The client proves first that it has the secret, so a stranger gets nothing to try guesses on. In place of either of
// its steps, the server may say why it refuses. Every version must start a Hello, and write a refusal, as this one
// does. Each `read_` function returns nothing for a malformed packet.
namespace shoal::detail::net {

/// The first byte of a reliable packet. Only a `sealed` packet is encrypted.
enum class PacketType : std::uint8_t { hello, challenge, refusal, sealed };
/// The first byte of a sealed reliable packet's payload, once that is decrypted.
enum class PayloadType : std::uint8_t {
    join_request,
    welcome,
    disconnect,
    message,
    // The rest belong to rollback sessions.
    offer,
    chunk,
    roster,
    desync,
    hashes
};

inline bool has_type(PacketType type, std::string_view packet) { return packet.starts_with(static_cast<char>(type)); }
inline PayloadType read_payload_type(BitReader& in) { return static_cast<PayloadType>(in.bits(8)); }
/// Starts the payload of a sealed reliable packet with its type.
BitWriter begin_payload(PayloadType type);

/// A client's first packet, with its public key. The server's Challenge answers with the server's public key.
struct Hello {
    std::uint32_t version = wire_version;
    bool has_secret = false;
    Key key = {};
};

/// What a client has come for. One with a `query` gets a Welcome, and no seat.
enum class Role : std::uint8_t { player, spectator, query };

/// Who a client is, and which protocol it speaks.
struct JoinRequest {
    Key token = {};
    std::string name;
    std::vector<ManifestEntry> manifest;
    Role role = Role::player;
};

/// A server's acceptance of a client: its peer id and name, and the server's clock.
struct Welcome {
    int id = 0;
    std::string name;
    Tick tick = 0;
    float dt = 0;
    /// The ticks between two snapshots.
    int interval = 1;
    /// The seconds of silence that end the connection.
    float timeout = 0;
    /// Filled in only for a query.
    ServerInfo info = {};
};

std::string write_hello(const Hello& hello);
/// Decodes a Hello. If the Hello is of another wire version, only its `version` is read.
std::optional<Hello> read_hello(std::string_view packet);

std::string write_challenge(const Key& key);
std::optional<Key> read_challenge(std::string_view packet);

/// Encodes an unencrypted refusal, for a client that shares no keys with the server.
std::string write_refusal(std::string_view reason);
std::optional<std::string> read_refusal(std::string_view packet);

BitWriter write_join_request(const JoinRequest& join_request);
/// Decodes a JoinRequest. `in` must be past the PayloadType.
std::optional<JoinRequest> read_join_request(BitReader& in);

BitWriter write_welcome(const Welcome& welcome);
/// Decodes a Welcome, and checks its ranges. `in` must be past the PayloadType.
std::optional<Welcome> read_welcome(BitReader& in);

/// Encodes the payload with which either side ends a connection, and says why.
BitWriter write_disconnect(std::string_view reason);
/// Decodes and sanitizes the reason for a disconnect. `in` must be past the PayloadType.
std::optional<std::string> read_disconnect(BitReader& in);

}  // namespace shoal::detail::net
