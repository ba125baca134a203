#pragma once

#include <shoal/net/secret.hpp>

#include <optional>

// Every use of libsodium. Each connection has new X25519 keys (crypto_kx), which BLAKE2b binds to the secret. Packets
// are sealed with ChaCha20-Poly1305, under a nonce that counts them.
namespace shoal::detail::net {

using Key = std::array<std::uint8_t, 32>;

/// Counts its packets apart.
enum class Channel : std::uint8_t { reliable, datagram };

/// Of one connection.
struct Keys {
    static constexpr std::size_t tag_bytes = 16;

    /// One side's part of an exchange.
    struct Offer {
        static Offer make();

        Key shown;
        Key hidden;
    };

    /// Empty if `theirs` is no key. With different secrets, neither side can open what the other seals.
    static std::optional<Keys> agree(const Offer& own, const Key& theirs, const Secret& secret, bool as_server);

    /// Appends to `packet`. No number may be used twice on one channel.
    void seal(Channel channel, std::uint64_t number, std::string_view plain, std::string& packet) const;
    bool open(Channel channel, std::uint64_t number, std::string_view sealed, std::string& plain) const;

    Key sending;
    Key receiving;
};

std::string random_identity();
/// What a server knows a client by.
Key ticket_for(std::string_view identity, std::string_view address);
bool same_ticket(const Key& a, const Key& b);

}  // namespace shoal::detail::net
