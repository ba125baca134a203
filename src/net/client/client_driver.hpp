#pragma once

#include <shoal/net/client.hpp>

#include "net/client/clock_sync.hpp"
#include "net/client/connector.hpp"
#include "net/driver.hpp"

namespace shoal::detail::net {

/// What a client does in either mode: it connects, reconnects and leaves, and keeps its clock ahead of the server's.
class ClientDriver : public NetDriver {
public:
    using State = Client::State;

    ~ClientDriver() override { leave(); }

    State state() const { return state_; }
    const std::string& reason() const { return reason_; }
    /// Sends a disconnect packet, and leaves it to the server to close the connection. Closing it here could lose
    /// packets that the server has yet to read.
    void leave();
    Status rejoin(const ClientOptions& options);

    // These two fail a check unless the client is one of replication.
    virtual void set_source(const TypeInfo& type, Function<void(World&, void*)>&& source);
    virtual Status send_message(const TypeInfo& type, const void* value);

protected:
    /// The state that lasts for one connection to the server.
    struct Session {
        ConnectionId connection;
        SecureChannel channel;
        Welcome welcome;
        ClockSync clock{welcome.dt, welcome.interval};
    };

    /// `more_manifest` is what the handshake compares beside the protocol.
    ClientDriver(App& app, const Protocol& protocol, const ClientOptions& options, Connector::Route route,
                 std::span<const ManifestEntry> more_manifest = {});

    /// Called when the server has welcomed the client, and `session_` is new.
    virtual void begin_session() = 0;
    // An error from these two completes "the server sent", and closes the client.
    virtual Status read_payload(PayloadType type, BitReader& in) = 0;
    virtual Status read_datagram(SecureChannel::Datagram& datagram) = 0;

    /// Ends a session that was left or has timed out, and goes on connecting if there is none.
    void after_receiving() override;

    bool is_connected() const { return session_ && !has_left_; }
    bool is_playing() const { return state_ == State::playing && session_; }
    void set_state(State state, std::string reason = {});
    /// Ends the connection for good.
    void close(std::string reason);
    void close_for_fault(const Error& sent);
    void send_reliable(const BitWriter& payload);
    /// Steers the clock before a frame's ticks, of which `next` is the first. If the clock is reset, returns the tick
    /// that comes first instead.
    std::optional<Tick> steer_clock(Tick next);

    std::unique_ptr<Session> session_;

private:
    void handle_event(TransportEvent& event) final;
    void receive_reliable(std::string_view packet);
    void receive_datagram(std::string_view packet);
    std::unique_ptr<Connector> make_connector(ClientOptions options, const std::string& address);
    void disconnect();
    void reconnect(std::string reason);

    std::vector<ManifestEntry> manifest_;
    State state_ = State::connecting;
    std::string reason_;
    const std::string own_identity_ = random_identity();
    std::unique_ptr<Connector> connector_;
    /// Whether `leave` has been called. `session_` then ends after the next poll, when the world may be changed.
    bool has_left_ = false;
};

}  // namespace shoal::detail::net
