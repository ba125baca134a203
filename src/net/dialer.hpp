#pragma once

#include <shoal/net/client.hpp>

#include "net/handshake.hpp"
#include "net/line.hpp"
#include "net/link.hpp"

namespace shoal::detail::net {

/// A client's part of the handshake. It tries again and again, until it is welcomed, refused or out of patience.
class Dialer {
public:
    struct Success {
        ConnectionId connection;
        Line line;
        Welcome welcome;
    };

    /// Whom the options name. The error says what is wrong with them.
    static Result<Address> check(const ClientOptions& options);

    Dialer(Link& link, const Address& address, const ClientOptions& options, const Contract& contract);

    /// After each poll, until it has ended. Its patience runs from the first call, and from the first after a Success.
    Status keep_trying(double now);
    /// Nothing until it is welcomed. Either error is why it has given up.
    Result<std::optional<Success>> take(const Delivery& delivery, double now);
    void hang_up();

private:
    Result<std::optional<Success>> take_reply(std::string_view packet, double now);
    Error refusal(const std::optional<std::string>& reason) const;

    Link& link_;
    Address address_;
    Secret secret_;
    float patience_;
    Application application_;

    std::optional<double> deadline_;
    double next_attempt_ = 0;
    ConnectionId connection_ = 0;
    Keys::Offer offer_ = {};
    /// Once it has been challenged.
    std::unique_ptr<Line> line_;
    double applied_at_ = 0;
};

}  // namespace shoal::detail::net
