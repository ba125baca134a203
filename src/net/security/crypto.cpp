#include "net/security/crypto.hpp"

#include <shoal/core/input_file.hpp>

#include <sodium.h>

#include <cstring>

namespace shoal {
namespace {

using detail::net::Delivery;
using detail::net::Key;
using detail::net::SessionKeys;

static_assert(static_cast<int>(Delivery::reliable) == 0 && static_cast<int>(Delivery::unreliable) == 1,
              "these numbers are part of each nonce, and so of the wire format");
static_assert(sizeof(Key) == crypto_kx_PUBLICKEYBYTES);
static_assert(sizeof(Key) == crypto_aead_chacha20poly1305_ietf_KEYBYTES);
static_assert(SessionKeys::tag_bytes == crypto_aead_chacha20poly1305_ietf_ABYTES);

/// Initializes libsodium. Any thread may call this, any number of times.
void start_sodium() { SHOAL_REQUIRE(sodium_init() >= 0, "libsodium cannot start"); }

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

Key keyed_hash(const unsigned char* message, std::size_t size, const Key& key) {
    Key hash;
    crypto_generichash(hash.data(), hash.size(), message, size, key.data(), key.size());
    return hash;
}

auto nonce_for(Delivery delivery, std::uint64_t number) {
    std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES> nonce{static_cast<unsigned char>(delivery)};
    std::memcpy(&nonce[4], &number, sizeof(number));
    return nonce;
}

}  // namespace

Result<Secret> Secret::parse(std::string_view text) {
    if (text.size() > max_bytes) return Error{detail::concat({"a secret may have ", max_bytes, " bytes at most"})};
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        return Error{"the secret is in UTF-16; save it as UTF-8"};
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    constexpr std::string_view space = " \t\r\n";
    if (text.find_first_not_of(space) == std::string_view::npos) return Error{"the secret is empty"};
    text.remove_prefix(text.find_first_not_of(space));
    text = text.substr(0, text.find_last_not_of(space) + 1);

    start_sodium();
    Secret secret;
    secret.given_ = true;
    // Argon2id's costs are spelt out, since both sides must derive the same key with any version of libsodium.
    constexpr std::string_view salt = "shoal net secret";
    static_assert(salt.size() == crypto_pwhash_SALTBYTES);
    if (crypto_pwhash(secret.key_.data(), secret.key_.size(), text.data(), text.size(), bytes_of(salt), 2,
                      std::size_t{64} << 20, crypto_pwhash_ALG_ARGON2ID13) != 0)
        return Error{"there is not enough memory to make a key of the secret"};
    return secret;
}

Result<Secret> Secret::read(std::string_view path) {
    const Result<std::string> text = read_file(path, max_bytes);
    if (!text) return text.error();
    const Result<Secret> secret = parse(*text);
    return secret ? secret : Error{detail::concat({path, ": ", secret.error().message})};
}

namespace detail::net {

SessionKeys::KeyPair SessionKeys::KeyPair::make() {
    start_sodium();
    KeyPair key_pair;
    crypto_kx_keypair(key_pair.public_key.data(), key_pair.secret_key.data());
    return key_pair;
}

std::optional<SessionKeys> SessionKeys::derive(const KeyPair& own, const Key& theirs, const Secret& secret,
                                               bool as_server) {
    SessionKeys keys;
    const auto exchange = as_server ? crypto_kx_server_session_keys : crypto_kx_client_session_keys;
    if (exchange(keys.receiving.data(), keys.sending.data(), own.public_key.data(), own.secret_key.data(),
                 theirs.data()) != 0)
        return std::nullopt;
    for (Key* const key : {&keys.receiving, &keys.sending}) *key = keyed_hash(key->data(), key->size(), secret.key_);
    return keys;
}

void SessionKeys::seal(Delivery delivery, std::uint64_t number, std::string_view plain, std::string& packet) const {
    const std::size_t start = packet.size();
    packet.resize(start + plain.size() + tag_bytes);
    crypto_aead_chacha20poly1305_ietf_encrypt(reinterpret_cast<unsigned char*>(&packet[start]), nullptr,
                                              bytes_of(plain), plain.size(), nullptr, 0, nullptr,
                                              nonce_for(delivery, number).data(), sending.data());
}

bool SessionKeys::open(Delivery delivery, std::uint64_t number, std::string_view sealed, std::string& plain) const {
    if (sealed.size() < tag_bytes) return false;
    plain.resize(sealed.size() - tag_bytes);
    return crypto_aead_chacha20poly1305_ietf_decrypt(reinterpret_cast<unsigned char*>(plain.data()), nullptr, nullptr,
                                                     bytes_of(sealed), sealed.size(), nullptr, 0,
                                                     nonce_for(delivery, number).data(), receiving.data()) == 0;
}

std::string random_identity() {
    start_sodium();
    std::string identity(sizeof(Key), '\0');
    randombytes_buf(identity.data(), identity.size());
    return identity;
}

Key identity_token(std::string_view identity, std::string_view address) {
    start_sodium();
    return keyed_hash(bytes_of(address), address.size(), keyed_hash(bytes_of(identity), identity.size(), {}));
}

bool same_token(const Key& a, const Key& b) { return sodium_memcmp(a.data(), b.data(), a.size()) == 0; }

}  // namespace detail::net
}  // namespace shoal
