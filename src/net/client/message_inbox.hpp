#pragma once

#include <deque>
#include <string>

#include "net/client/replica_table.hpp"

namespace shoal::detail::net {

/// Holds a message that a client has received until the entities that it names are shown, or half a second has passed.
/// Later messages wait behind it, to keep their order.
class MessageInbox {
public:
    /// Queues the decrypted payload of a message, including its PayloadType byte.
    void add(std::string_view payload, double now);
    /// Sends a `Received` event for each message that is ready. A malformed or invalid message is an error.
    Status deliver(const CompiledProtocol& protocol, const ReplicaTable& replicas, World& world, double now);

private:
    struct Entry {
        std::string payload;
        double deadline;
    };

    std::deque<Entry> waiting_;
    std::size_t bytes_ = 0;
};

}  // namespace shoal::detail::net
