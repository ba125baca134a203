#include "net/client/message_inbox.hpp"

#include "net/packets/handshake_codec.hpp"

namespace shoal::detail::net {
namespace {

/// The longest that a message waits for an entity that it names.
constexpr double longest_wait_seconds = 0.5;

}  // namespace

void MessageInbox::add(std::string_view payload, double now) {
    waiting_.push_back({std::string(payload), now + longest_wait_seconds});
    bytes_ += payload.size();
}

Status MessageInbox::deliver(const CompiledProtocol& protocol, const ReplicaTable& replicas, World& world, double now) {
    for (; !waiting_.empty(); waiting_.pop_front()) {
        const Entry& entry = waiting_.front();
        const bool may_wait = now < entry.deadline && bytes_ < max_backlog;
        bool waits = false;
        const auto entity_of = [&](NetId id) {
            waits = waits || (may_wait && id != 0 && !replicas.entity_of(id));
            return replicas.entity_of(id);
        };
        BitReader in(entry.payload);
        read_payload_type(in);
        if (Status read = protocol.deliver_message(in, world, -1, entity_of, [&] { return !waits; }); !read) {
            *this = {};
            return read;
        }
        if (waits) break;
        bytes_ -= entry.payload.size();
    }
    return {};
}

}  // namespace shoal::detail::net
