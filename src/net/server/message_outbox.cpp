#include "net/server/message_outbox.hpp"

#include <utility>

#include "net/packets/handshake_codec.hpp"

namespace shoal::detail::net {

Result<MessageOutbox::Message> MessageOutbox::encode(const CompiledProtocol& protocol, const ReplicationTable& table,
                                                     std::optional<int> to, const TypeInfo& type, const void* value) {
    Message message{to, begin_payload(PayloadType::message)};
    const Status written = protocol.write_message(message.payload, Sender::server, type, value, [&](Entity entity) {
        if (entity && table.id_of(entity) == 0) message.unresolved.emplace_back(entity, message.payload.size());
        return table.id_of(entity);
    });
    return written ? Result(std::move(message)) : written.error();
}

void MessageOutbox::release(const ReplicationTable& table, FunctionRef<void(const Message&)> send) {
    for (Message& message : std::exchange(waiting_, {})) {
        for (const auto& [entity, position] : message.unresolved)
            message.payload.patch_u32(position, table.id_of(entity));
        send(message);
    }
}

}  // namespace shoal::detail::net
