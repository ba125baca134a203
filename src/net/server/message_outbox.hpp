#pragma once

#include <optional>
#include <vector>

#include "net/server/replication_table.hpp"

namespace shoal::detail::net {

/// Holds a server's message that names an entity with no network id yet, until the next tick has given it one. Later
/// messages wait behind it, to keep their order.
class MessageOutbox {
public:
    /// An encoded message that has yet to be sent.
    struct Message {
        /// The peer id of the recipient, or empty for a broadcast.
        std::optional<int> to;
        BitWriter payload;
        /// The entities that had no network id, each with the bit position in `payload` at which its id belongs.
        std::vector<std::pair<Entity, std::size_t>> unresolved = {};
    };

    static Result<Message> encode(const CompiledProtocol& protocol, const ReplicationTable& table,
                                  std::optional<int> to, const TypeInfo& type, const void* value);

    bool must_wait(const Message& message) const { return !message.unresolved.empty() || !waiting_.empty(); }
    void add(Message message) { waiting_.push_back(std::move(message)); }
    /// Fills in the missing ids, and passes every waiting message to `send`. Call it after each update of the table.
    void release(const ReplicationTable& table, FunctionRef<void(const Message&)> send);

private:
    std::vector<Message> waiting_;
};

}  // namespace shoal::detail::net
