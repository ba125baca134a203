#pragma once

#include <shoal/net/secret.hpp>

#include <optional>

#include "net/transport/types.hpp"

// Encryption and key exchange: every use of libsodium. Each connection has new X25519 keys (crypto_kx), which BLAKE2b
// binds to the shared secret. Packets are *sealed*, that is encrypted and authenticated, with ChaCha20-Poly1305 under a
// nonce that counts them.
namespace shoal::detail::net {

using Key = std::array<std::uint8_t, 32>;

/// The symmetric keys of one end of a connection, one for each direction.
struct SessionKeys {
    static constexpr std::size_t tag_bytes = 16;

    /// One side's ephemeral X25519 key pair.
    struct KeyPair {
        static KeyPair make();

        Key public_key;
        Key secret_key;
    };

    /// Derives the session keys from a key exchange. Empty if `theirs` is no valid public key. If the two sides have
    /// different secrets, neither can decrypt the other's packets.
    static std::optional<SessionKeys> derive(const KeyPair& own, const Key& theirs, const Secret& secret,
                                             bool as_server);

    /// Encrypts `plain`, and appends it with its tag to `packet`. `delivery` and `number` form the nonce, so no pair of
    /// them may be used twice.
    void seal(Delivery delivery, std::uint64_t number, std::string_view plain, std::string& packet) const;
    /// Decrypts `sealed` into `plain`. Returns false if the packet is forged or damaged, or had another nonce.
    bool open(Delivery delivery, std::uint64_t number, std::string_view sealed, std::string& plain) const;

    Key sending;
    Key receiving;
};

/// Makes an identity for a client whose options give none.
std::string random_identity();
/// The token by which a server recognizes a returning client. It is a hash that includes the server's address, so one
/// server cannot use it to pose as that client to another.
Key identity_token(std::string_view identity, std::string_view address);
/// Compares two identity tokens in constant time.
bool same_token(const Key& a, const Key& b);

}  // namespace shoal::detail::net
