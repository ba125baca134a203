#include "net/packets/handshake_codec.hpp"

#include "net/security/sanitize_text.hpp"

namespace shoal::detail::net {
namespace {

/// The magic number "Shoa", which tells Shoal's clients from those of other programs.
constexpr std::uint32_t hello_magic = 0x616F6853;
constexpr std::size_t max_name_bytes = 4 * max_name_characters;

BitWriter begin_plain_packet(PacketType type) {
    BitWriter out;
    out.bits(static_cast<unsigned>(type), 8);
    return out;
}

BitReader read_plain_packet(PacketType type, std::string_view packet) {
    BitReader in(packet);
    if (static_cast<PacketType>(in.bits(8)) != type) in.fail();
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

void write_info(BitWriter& out, const ServerInfo& info) {
    out.text(info.game);
    out.flag(info.is_rollback);
    out.u64(info.seed);
    out.golomb(static_cast<std::uint32_t>(info.settings.size()));
    for (const Assignment& setting : info.settings) {
        out.text(setting.name);
        out.text(setting.value);
    }
}

ServerInfo read_info(BitReader& in) {
    constexpr std::size_t max_characters = 200;
    const auto text = [&] { return sanitize_text(in.text(CompiledProtocol::max_manifest_text_bytes), max_characters); };
    ServerInfo info{text(), in.flag(), in.u64()};
    for (std::size_t count = in.golomb_below(CompiledProtocol::max_manifest_entries + 1); count > 0 && in.ok(); --count)
        info.settings.push_back({text(), text()});
    return info;
}

}  // namespace

BitWriter begin_payload(PayloadType type) {
    BitWriter out;
    out.bits(static_cast<unsigned>(type), 8);
    return out;
}

std::string write_hello(const Hello& hello) {
    BitWriter out = begin_plain_packet(PacketType::hello);
    out.u32(hello_magic);
    out.u32(hello.version);
    out.flag(hello.has_secret);
    write_key(out, hello.key);
    return std::string(out.bytes());
}

std::optional<Hello> read_hello(std::string_view packet) {
    BitReader in = read_plain_packet(PacketType::hello, packet);
    if (in.u32() != hello_magic) return std::nullopt;
    Hello hello{in.u32()};
    if (in.ok() && hello.version != wire_version) return hello;
    hello.has_secret = in.flag();
    hello.key = read_key(in);
    return if_finished(in, hello);
}

std::string write_challenge(const Key& key) {
    BitWriter out = begin_plain_packet(PacketType::challenge);
    write_key(out, key);
    return std::string(out.bytes());
}

std::optional<Key> read_challenge(std::string_view packet) {
    BitReader in = read_plain_packet(PacketType::challenge, packet);
    return if_finished(in, read_key(in));
}

std::string write_refusal(std::string_view reason) {
    BitWriter out = begin_plain_packet(PacketType::refusal);
    out.text(sanitize_text(reason, max_reason_characters));
    return std::string(out.bytes());
}

std::optional<std::string> read_refusal(std::string_view packet) {
    BitReader in = read_plain_packet(PacketType::refusal, packet);
    return read_disconnect(in);
}

BitWriter write_join_request(const JoinRequest& join_request) {
    BitWriter out = begin_payload(PayloadType::join_request);
    write_key(out, join_request.token);
    out.text(join_request.name);
    out.golomb(static_cast<std::uint32_t>(join_request.manifest.size()));
    for (const ManifestEntry& entry : join_request.manifest) {
        out.text(entry.subject);
        out.text(entry.description);
        out.flag(entry.is_optional);
    }
    out.golomb(static_cast<std::uint32_t>(join_request.role));
    return out;
}

std::optional<JoinRequest> read_join_request(BitReader& in) {
    JoinRequest join_request{read_key(in), in.text(max_name_bytes), {}};
    for (std::size_t count = in.golomb_below(CompiledProtocol::max_manifest_entries + 1); count > 0 && in.ok(); --count)
        join_request.manifest.push_back({in.text(CompiledProtocol::max_manifest_text_bytes),
                                         in.text(CompiledProtocol::max_manifest_text_bytes), in.flag()});
    join_request.role = static_cast<Role>(in.golomb_below(static_cast<std::size_t>(Role::query) + 1));
    return if_finished(in, std::move(join_request));
}

BitWriter write_welcome(const Welcome& welcome) {
    BitWriter out = begin_payload(PayloadType::welcome);
    out.golomb(welcome.id);
    out.text(welcome.name);
    out.u64(welcome.tick);
    out.u32(std::bit_cast<std::uint32_t>(welcome.dt));
    out.golomb(welcome.interval);
    out.u32(std::bit_cast<std::uint32_t>(welcome.timeout));
    write_info(out, welcome.info);
    return out;
}

std::optional<Welcome> read_welcome(BitReader& in) {
    Welcome welcome{static_cast<int>(in.golomb_below(4096)),
                    in.text(max_name_bytes),
                    static_cast<Tick>(in.u64()),
                    std::bit_cast<float>(in.u32()),
                    static_cast<int>(in.golomb_below(256)),
                    std::bit_cast<float>(in.u32()),
                    read_info(in)};
    const bool sound = check_name(welcome.name) && welcome.tick >= 0 && welcome.tick < Tick{1} << 48 &&
                       welcome.dt >= 0.999F / max_tick_rate && welcome.dt <= 1 && welcome.interval > 0 &&
                       welcome.timeout > 0 && welcome.timeout <= 60;
    return sound ? if_finished(in, std::move(welcome)) : std::nullopt;
}

BitWriter write_disconnect(std::string_view reason) {
    BitWriter out = begin_payload(PayloadType::disconnect);
    out.text(sanitize_text(reason, max_reason_characters));
    return out;
}

std::optional<std::string> read_disconnect(BitReader& in) {
    return if_finished(in, sanitize_text(in.text(4 * max_reason_characters), max_reason_characters));
}

}  // namespace shoal::detail::net
