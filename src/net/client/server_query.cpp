#include <shoal/net/server_query.hpp>

#include "net/client/connector.hpp"

namespace shoal {

struct ServerQuery::State {
    State(detail::net::Connector::Route route, const ClientOptions& options)
        : link(std::move(route.endpoint)), connector(link, route.address, options, {}, detail::net::Role::query) {}

    detail::net::SimulatedLink link;
    detail::net::Connector connector;
    double now = 0;
    Result<std::optional<ServerInfo>> outcome = std::optional<ServerInfo>();
};

Result<ServerQuery> ServerQuery::start(const ClientOptions& options) {
    Result<detail::net::Connector::Route> route = detail::net::Connector::open(options);
    if (!route) return route.error();
    return ServerQuery(std::make_unique<State>(*std::move(route), options));
}

ServerQuery::ServerQuery(std::unique_ptr<State> state) : state_(std::move(state)) {}
ServerQuery::ServerQuery(ServerQuery&& other) noexcept = default;
ServerQuery& ServerQuery::operator=(ServerQuery&& other) noexcept = default;
ServerQuery::~ServerQuery() = default;

Result<std::optional<ServerInfo>> ServerQuery::poll(double seconds) {
    State& state = *state_;
    const auto is_open = [&] { return state.outcome && !*state.outcome; };
    state.now += seconds;
    state.link.poll({}, state.now, [&](const Transport::Event& event) {
        if (!is_open()) return;
        const auto answer = state.connector.handle_event(event, state.now);
        if (!answer) {
            state.outcome = answer.error();
        } else if (const std::optional<detail::net::Connector::Joined>& joined = *answer) {
            state.outcome = std::optional(joined->welcome.info);
            state.link.endpoint().close(joined->connection);
        }
    });
    if (const Status trying = is_open() ? state.connector.update(state.now) : Status(); !trying)
        state.outcome = trying.error();
    state.link.flush();
    return state.outcome;
}

}  // namespace shoal
