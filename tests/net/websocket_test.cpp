#include <arpa/inet.h>
#include <unistd.h>

#include <deque>
#include <thread>

#include "net/match.hpp"
#include "net/packets/limits.hpp"
#include "net/transport/websocket.hpp"

namespace {

using namespace field;

/// A server's endpoint on loopback, and bare TCP connections to it that say what a browser would, or would not.
class WebSocketServer : public testing::Test {
protected:
    struct Caller {
        explicit Caller(const std::string& address) {
            const auto port = static_cast<std::uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
            const sockaddr_in to{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
            EXPECT_EQ(connect(socket, reinterpret_cast<const sockaddr*>(&to), sizeof to), 0);
        }
        Caller(const Caller&) = delete;
        Caller& operator=(const Caller&) = delete;
        ~Caller() { close(socket); }

        void read() {
            std::array<char, 65536> buffer{};
            const ssize_t got = recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
            if (got > 0) heard.append(buffer.data(), got);
            is_closed = is_closed || got == 0 || (got < 0 && errno != EAGAIN);
        }

        int socket = ::socket(AF_INET, SOCK_STREAM, 0);
        std::string heard;
        bool is_closed = false;
    };

    void listen(const WebSocketOptions& options = {}) {
        server = *websocket_transport(options)->listen("127.0.0.1:0", 2);
    }

    void poll_until(FunctionRef<bool()> condition) {
        for (int round = 0; round < 3000 && !condition(); ++round) {
            server->poll(0, [&](Transport::Event& event) { events.push_back(std::move(event)); });
            for (Caller& each : callers) each.read();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        EXPECT_TRUE(condition());
    }

    void say(Caller& caller, std::string_view bytes) {
        poll_until([&] {
            const ssize_t sent = send(caller.socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
            if (sent > 0) bytes.remove_prefix(sent);
            return bytes.empty() || caller.is_closed;
        });
    }

    /// Returns whether a page from this origin gets its WebSocket.
    bool upgrades(const std::string& origin) {
        Caller& caller = callers.emplace_back(server->local_address());
        say(caller, "GET / HTTP/1.1\r\nHost: game\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nOrigin: " + origin +
                        "\r\nSec-WebSocket-Key: c2hvYWwgc2hvYWwgc2hvYQ==\r\nSec-WebSocket-Version: 13\r\n"
                        "Sec-WebSocket-Protocol: shoal\r\n\r\n");
        poll_until([&] { return caller.is_closed || !caller.heard.empty(); });
        return caller.heard.starts_with("HTTP/1.1 101");
    }

    /// A client's frame, whose mask is all zeros. `first` has the final bit and the opcode.
    static std::string frame(int first, const std::string& payload) {
        const bool is_long = payload.size() > 125;
        std::string bytes{static_cast<char>(first), static_cast<char>(0x80 | (is_long ? 127 : payload.size()))};
        for (int shift = 56; is_long && shift >= 0; shift -= 8) bytes += static_cast<char>(payload.size() >> shift);
        return bytes + std::string(4, '\0') + payload;
    }

    std::unique_ptr<Transport::Endpoint> server;
    std::deque<Caller> callers;
    std::vector<Transport::Event> events;
};

TEST_F(WebSocketServer, TakesOnlyLocalPagesByDefault) {
    listen();
    for (const char* origin : {"http://localhost:8000", "https://127.0.0.1"}) EXPECT_TRUE(upgrades(origin)) << origin;
    for (const char* origin : {"https://example.org", "http://localhost.example.org", "null", "file://localhost"})
        EXPECT_FALSE(upgrades(origin)) << origin;
    EXPECT_EQ(events.size(), 2U);
}

TEST_F(WebSocketServer, TakesOnlyTheOriginsThatItIsGiven) {
    listen({.origins = {"https://Example.org:443/", "http://games.test:8080"}});
    for (const char* origin : {"https://example.org", "http://games.test:8080"})
        EXPECT_TRUE(upgrades(origin)) << origin;
    for (const char* origin :
         {"http://example.org", "https://example.org.test", "http://games.test", "http://localhost"})
        EXPECT_FALSE(upgrades(origin)) << origin;
}

TEST_F(WebSocketServer, JoinsTheFragmentsOfAMessage) {
    listen();
    ASSERT_TRUE(upgrades("http://localhost"));
    say(callers[0], frame(0x02, "\1he") + frame(0x89, "ping") + frame(0x80, "llo"));
    poll_until([&] { return events.size() == 2; });
    EXPECT_EQ(events.back().kind, Transport::Event::Kind::unreliable);
    EXPECT_EQ(events.back().bytes, "hello");
}

TEST_F(WebSocketServer, EndsAConnectionThatSendsWhatShoalWouldNot) {
    listen();
    const std::string half(Transport::max_reliable_bytes / 2 + 1, '\0');
    for (const std::string& wrong : {frame(0x81, "\1text"), frame(0x82, "\2kind"), frame(0x82, "\1"),
                                     frame(0x82, "\1" + half), frame(0x02, half) + frame(0x00, half)}) {
        events.clear();
        ASSERT_TRUE(upgrades("http://localhost"));
        say(callers.back(), wrong);
        poll_until([&] { return events.size() == 2; });
        EXPECT_EQ(events.back().kind, Transport::Event::Kind::disconnected);
    }
}

TEST_F(WebSocketServer, SpeaksOnlyWebSocketAndLimitsTheConnectionsOfAHost) {
    listen();
    for (const char* request :
         {"GET /index.html HTTP/1.1\r\nHost: game\r\n\r\n", "CONNECT game:1 HTTP/1.1\r\nHost: game\r\n\r\n",
          "GET / HTTP/1.1\r\nHost: game\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABk\r\n\r\n"}) {
        say(callers.emplace_back(server->local_address()), request);
        poll_until([&] { return callers.back().is_closed; });
        EXPECT_EQ(callers.back().heard, "") << request;
    }
    for (std::size_t i = 0; i < shoal::detail::net::connections_per_host(2); ++i)
        EXPECT_TRUE(upgrades("http://localhost"));
    EXPECT_FALSE(upgrades("http://localhost"));
}

TEST_F(WebSocketServer, KeepsLittleOfAFlood) {
    listen();
    ASSERT_TRUE(upgrades("http://localhost"));
    std::string flood;
    for (int i = 0; i < 4000; ++i) flood += frame(0x82, "\1x");
    say(callers[0], flood + frame(0x82, std::string("\0end", 4)));
    poll_until([&] { return events.back().bytes == "end"; });
    EXPECT_LT(events.size(), 1000U);
}

TEST_F(WebSocketServer, KeepsNoStalePacketsForAReaderThatHasStopped) {
    listen();
    ASSERT_TRUE(upgrades("http://localhost"));
    const std::string packet(Transport::max_unreliable_bytes, 'x');
    for (int i = 0; i < 20'000; ++i) {
        server->send(events[0].connection, Transport::Delivery::unreliable, packet);
        if (i % 16 == 0) server->flush();
    }
    server->send(events[0].connection, Transport::Delivery::reliable, "the end");
    EXPECT_EQ(server->backlog(events[0].connection), 7U);
    poll_until([&] { return callers[0].heard.ends_with("the end"); });
    EXPECT_LT(callers[0].heard.size(), 10'000 * packet.size());
}

TEST(WebSocketTransport, NamesWhatIsWrongWithItsOptions) {
    const auto listening = [](const WebSocketOptions& options) {
        return websocket_transport(options)->listen("127.0.0.1:0", 1);
    };
    for (const char* origin : {"example.org", "*", "https://example.org/game", "https://"})
        EXPECT_ERROR(listening({.origins = {origin}}), origin, "no origin");
    EXPECT_ERROR(listening({.certificate_file = "a.pem"}), "both a certificate and its key");
    EXPECT_ERROR(listening({.certificate_file = "absent.pem", .key_file = "key.pem"}), "absent.pem");
    EXPECT_ERROR(listening({.certificate_file = __FILE__, .key_file = __FILE__}), "PEM");
    EXPECT_ERROR(websocket_transport()->resolve("wss://127.0.0.1:7777"), "for browsers");
}

}  // namespace
