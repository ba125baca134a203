#include <fstream>
#include <set>

#include "net/match.hpp"
#include "net/protocol/row_access.hpp"
#include "net/readers.hpp"
#include "net/security/sanitize_text.hpp"
#include "net/transport/link_simulator.hpp"
#include "support/temp_folder.hpp"

namespace {

using namespace field;
namespace net = shoal::detail::net;

TEST(Bits, AgreeWithAListOfSingleBits) {
    Random random(1);
    net::BitWriter out;
    std::vector<bool> plain;
    std::vector<std::pair<std::uint32_t, unsigned>> numbers;
    for (int i = 0; i < 3000; ++i) {
        const auto value =
            i % 50 == 0 ? UINT32_MAX : static_cast<std::uint32_t>(random.bits() >> (32 + random.below(32)));
        const unsigned order = random.below(32);
        numbers.emplace_back(value, order);
        out.golomb(value, order);
        const std::uint64_t biased = value + (std::uint64_t{1} << order);
        const auto width = static_cast<unsigned>(std::bit_width(biased)) - 1;
        plain.resize(plain.size() + width - order);
        plain.push_back(true);
        for (unsigned bit = 0; bit < width; ++bit) plain.push_back((biased >> bit & 1) != 0);
    }
    ASSERT_EQ(out.size(), plain.size());
    for (std::size_t i = 0; i < plain.size(); ++i) ASSERT_EQ((out.bytes()[i / 8] >> i % 8 & 1) != 0, plain[i]) << i;
    net::BitReader in(out.bytes());
    for (const auto& [value, order] : numbers) ASSERT_EQ(in.golomb(order), value);
    EXPECT_TRUE(in.finished());
    in.bits(8);
    EXPECT_FALSE(in.ok());
}

/// The two ends of one connection.
std::pair<net::SecureChannel, net::SecureChannel> two_channels(std::int64_t start = 0, const Secret& clients = {},
                                                               const Secret& servers = {}) {
    const auto client = net::SessionKeys::KeyPair::make();
    const auto server = net::SessionKeys::KeyPair::make();
    return {
        net::SecureChannel(
            net::SessionKeys::derive(client, server.public_key, clients, false).value_or(net::SessionKeys()), 0, start),
        net::SecureChannel(
            net::SessionKeys::derive(server, client.public_key, servers, true).value_or(net::SessionKeys()), 0, start)};
}

std::string datagram_from(net::SecureChannel& channel, std::string_view text = "") {
    net::BitWriter out;
    channel.begin_datagram(out, 0);
    while (out.size() % 8 != 4) out.flag(false);  // So that a short text starts on a byte.
    out.text(text);
    return channel.seal_datagram(out, 0);
}

TEST(SecureChannel, OpensEachDatagramOnceInAnyOrderAndAcrossTheWrap) {
    for (const std::int64_t start : {std::int64_t{0}, std::int64_t{65'400}, (std::int64_t{1} << 32) - 150}) {
        auto [sender, receiver] = two_channels(start);
        Random random(2);
        std::vector<std::string> sent;
        std::set<int> opened;
        for (int i = 0; i < 300; ++i) {
            sent.push_back(datagram_from(sender));
            for (int attempt = 0; attempt < 2; ++attempt) {
                const int index = i - static_cast<int>(random.below(std::min(i + 1, attempt == 0 ? 4 : 90)));
                const bool in_time = opened.empty() || *opened.rbegin() - index <= 64;
                ASSERT_EQ(receiver.open_datagram(sent[index], 0).has_value(), in_time && opened.insert(index).second);
            }
        }
        const std::optional<net::SecureChannel::Datagram> reply = sender.open_datagram(datagram_from(receiver), 0);
        const net::AckWindow told = reply ? reply->acknowledged : net::AckWindow();
        for (int index = *opened.rbegin() - 64; index < 300; ++index)
            EXPECT_EQ(told.has(start + 1 + index), opened.contains(index)) << index;
    }
}

TEST(SecureChannel, HidesItsContentsAndRefusesEveryChange) {
    auto [sender, receiver] = two_channels();
    const std::string datagram = datagram_from(sender, "herring");
    const std::string reliable = sender.seal_reliable("herring");
    EXPECT_EQ((datagram + reliable).find("herring"), std::string::npos);
    for (std::size_t bit = 0; bit < 8 * datagram.size(); ++bit) {
        const auto flipped = [&](std::string packet) {
            packet[bit / 8 % packet.size()] = static_cast<char>(packet[bit / 8 % packet.size()] ^ 1 << bit % 8);
            return packet;
        };
        EXPECT_FALSE(receiver.open_datagram(flipped(datagram), 0) || receiver.open_reliable(flipped(reliable), 0));
        EXPECT_FALSE(receiver.open_datagram(datagram.substr(0, bit / 8), 0));
    }
    EXPECT_FALSE(sender.open_datagram(datagram, 0) || sender.open_reliable(reliable, 0)) << "reflected";
    EXPECT_FALSE(two_channels().second.open_datagram(datagram, 0)) << "from another connection";
    EXPECT_TRUE(receiver.open_datagram(datagram, 0) && receiver.open_reliable(reliable, 0));
    EXPECT_FALSE(receiver.open_datagram(datagram, 0) || receiver.open_reliable(reliable, 0)) << "replayed";
}

TEST(SecureChannel, RefusesAReliablePacketOverTheLimitWhateverTheTransportLetsThrough) {
    for (const std::size_t excess : {0, 1}) {
        auto [sender, receiver] = two_channels();
        const std::size_t size = Transport::max_reliable_bytes - 1 - net::SessionKeys::tag_bytes + excess;
        EXPECT_EQ(receiver.open_reliable(sender.seal_reliable(std::string(size, 'x')), 0).has_value(), excess == 0);
    }
}

TEST(Secrets, AreTheSameHoweverAnEditorSavesThem) {
    const support::TempFolder folder;
    std::ofstream(folder.path("secret"), std::ios::binary) << "\xEF\xBB\xBF two words\r\n";
    auto [client, server] = two_channels(0, *Secret::read(folder.path("secret")), *Secret::parse("two words"));
    EXPECT_TRUE(server.open_reliable(client.seal_reliable("hello"), 0));
    EXPECT_ERROR(Secret::parse(" \r\n"), "empty");
    EXPECT_ERROR(Secret::parse("\xFF\xFEx"), "UTF-16");
    EXPECT_ERROR(Secret::parse(std::string(5000, 'x')), "4096 bytes");
    EXPECT_ERROR(Secret::read(folder.path("missing")), "missing");
}

TEST(PlainText, KeepsEveryScriptAndNoControl) {
    for (const char* name : {"", "Ada", "%s{0}##\"'\\", "Žofie 鯨 🐋", "حوت"})
        EXPECT_TRUE(net::check_name(name)) << name;
    for (const char* name : {"a\nb", "\x1b[2J", "\x7f", "\xC2\x9B", "\xC0\xAF", "\xED\xA0\x80", "\xE9",
                             "\xF4\x90\x80\x80", "\xE2\x80\xA8"})
        EXPECT_ERROR(net::check_name(name), "UTF-8", "?");
    std::string long_name;
    for (int i = 0; i < 32; ++i) long_name += "鯨";
    EXPECT_TRUE(net::check_name(long_name));
    EXPECT_ERROR(net::check_name(long_name + "a"), "longer than 32");
}

TEST(PlainText, ReplacesEachByteOfWhatItRefuses) {
    // Each pair is the last character that is kept and the first that is not, or the other way round.
    EXPECT_EQ(net::sanitize_text("\x1F ~\x7F\xC2\x9F\xC2\xA0", 99), "? ~???\xC2\xA0");
    EXPECT_EQ(net::sanitize_text("\xE2\x80\xA7\xE2\x80\xA8", 99), "\xE2\x80\xA7???");
    EXPECT_EQ(net::sanitize_text("\xF4\x8F\xBF\xBF\xF4\x90\x80\x80", 99), "\xF4\x8F\xBF\xBF????");
    EXPECT_EQ(net::sanitize_text("\xE9\xAFx\xE9\xAF", 99), "??x??") << "cut short";
    EXPECT_EQ(net::sanitize_text("鯨\xFF鯨", 2), "鯨?");
}

TEST(LinkSimulator, DoesWhatItsConditionsSay) {
    const LinkConditions conditions{100, 20, 0.2F, 0.1F, 0.05F};
    net::LinkSimulator simulator(0);
    constexpr int count = 5000;
    std::vector<int> reliables;
    std::map<int, int> copies;
    int held_up = 0;
    for (int ms = 0; ms < 10 * count + 3000; ++ms) {
        for (const auto kind : {net::TransportEvent::Kind::unreliable, net::TransportEvent::Kind::reliable}) {
            if (ms % 10 == 0 && ms < 10 * count) simulator.add({kind, 1, std::to_string(ms)}, conditions, ms / 1000.0);
        }
        simulator.release(ms / 1000.0, [&](const net::TransportEvent& event) {
            const int sent = std::stoi(event.bytes);
            EXPECT_GE(ms - sent, 30);
            if (event.kind == net::TransportEvent::Kind::reliable) return reliables.push_back(sent);
            ++copies[sent];
            held_up += ms - sent > 71 ? 1 : 0;
        });
    }
    EXPECT_EQ(reliables.size(), std::size_t{count});
    EXPECT_TRUE(std::ranges::is_sorted(reliables));
    EXPECT_NEAR(static_cast<double>(copies.size()), 0.8 * count, 100);
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(copies, [](auto one) { return one.second == 2; })),
                0.08 * count, 70);
    EXPECT_NEAR(held_up, 0.04 * count, 50);
}

TEST(Readers, TakeValidPacketsAndSurviveDamagedOnes) {
    const loaders::ValidPackets packets;
    Random random(3);
    const auto check = [&](const std::string& whole, int (*read)(std::string_view), int count) {
        EXPECT_EQ(read(whole), count);
        int refused = 0;
        for (int attempt = 0; attempt < 400; ++attempt) {
            std::string damaged = whole;
            for (int i = 0; i <= attempt % 4; ++i)
                damaged[random.below(static_cast<std::uint32_t>(whole.size()))] = static_cast<char>(random.bits());
            refused += read(damaged) < count ? 1 : 0;
        }
        EXPECT_GT(refused, 100);
    };
    check(packets.snapshots, loaders::snapshots, 8);
    check(packets.inputs, loaders::inputs, 4);
    check(packets.letters, loaders::letters, 7);
}

TEST(Readers, LeaveOutASharedValueThatHoldsANaN) {
    net::RowLayout layout;
    layout.add(net::sent_type<Brand>(), {}, true);
    World world;
    const Entity entity = world.spawn(Brand{2});
    const net::Word row[] = {net::RowLayout::present(0), std::bit_cast<net::Word>(NAN)};
    net::apply_row(world, entity, layout, row, 0, nullptr, [](net::NetId) { return Entity(); });
    EXPECT_EQ(world.get<Brand>(entity).size, 2);
}

TEST(Protocols, NameTheirMistakes) {
    const auto lay_out = [](const Protocol& wrong) { const net::CompiledProtocol protocol(wrong); };
    EXPECT_CHECK(lay_out(Protocol("").entities<Runner>().with<Runner>({{"sped"}})), "Runner", "did you mean 'speed'");
    EXPECT_CHECK(lay_out(Protocol("").entities<Paint>()), "Paint.recipe", "message");
    EXPECT_CHECK(lay_out(Protocol("").entities<Runner>().with<Position>({{.step = -1}})), "Position", "step");
    EXPECT_CHECK(lay_out(Protocol("").entities<Runner>({.importance = 0})), "importance of Runner");
    EXPECT_CHECK(Protocol("").with<Runner>(), "must follow entities");
}

}  // namespace
