#pragma once

#include <shoal/core/function.hpp>
#include <shoal/core/result.hpp>

#include <memory>

#include "net/keys.hpp"

namespace shoal::detail::net {

/// In IPv4, with the host in the network's byte order.
struct Address {
    std::uint32_t host = 0;
    std::uint16_t port = 0;

    /// From "HOST:PORT". A name is looked up, which may take a while.
    static Result<Address> resolve(std::string_view text);
    std::string text() const;
};

/// Never used twice by one socket. A call with one that has ended does nothing.
using ConnectionId = std::uint64_t;

struct Delivery {
    enum class Kind : std::uint8_t { opened, closed, reliable, datagram };

    Kind kind = Kind::closed;
    ConnectionId connection = 0;
    std::string bytes = {};
};

/// Every use of ENet: connections over one UDP socket, each with packets that arrive once and in order, and datagrams
/// that may not. It never waits.
class Socket {
public:
    static Result<Socket> listen(const Address& address, std::size_t max_clients);
    /// For a client. It takes no connection but its own.
    static Result<Socket> open();

    Socket(Socket&& other) noexcept;
    Socket& operator=(Socket&& other) noexcept;
    ~Socket();

    Address address() const;
    Address address_of(ConnectionId connection) const;

    /// It is `opened` when the other side has answered. Any earlier one ends.
    ConnectionId connect(const Address& address);
    /// Ends it now. Packets that the other side has not yet taken from its own socket are lost.
    void drop(ConnectionId connection);

    /// It leaves with the next `flush` or `poll`.
    void send(ConnectionId connection, Channel channel, std::string_view bytes);
    void flush();
    /// Does a bounded amount of work, however much has come.
    void poll(double now, FunctionRef<void(Delivery&)> take);

    /// The bytes of reliable packets that are on their way.
    std::size_t backlog(ConnectionId connection) const;
    /// With the headers of UDP and IP.
    std::uint64_t bytes_sent() const;
    std::uint64_t bytes_received() const;

private:
    struct Host;

    explicit Socket(std::unique_ptr<Host> host);

    std::unique_ptr<Host> host_;
};

}  // namespace shoal::detail::net
