#pragma once

#include <shoal/net/transport.hpp>

// The short names by which the rest of the module knows the types of the transport seam.
namespace shoal::detail::net {

using ConnectionId = Transport::ConnectionId;
using Delivery = Transport::Delivery;
using TransportEvent = Transport::Event;

/// The kind of event as which a packet arrives.
constexpr TransportEvent::Kind event_kind(Delivery delivery) {
    return delivery == Delivery::reliable ? TransportEvent::Kind::reliable : TransportEvent::Kind::unreliable;
}

}  // namespace shoal::detail::net
