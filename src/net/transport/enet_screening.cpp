#include "net/transport/enet_screening.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>

#include "net/transport/types.hpp"

namespace shoal::detail::net {
namespace {

/// Shoal's fragments fill the MTU, so a packet that claims smaller ones than this is not Shoal's.
constexpr std::size_t shortest_fragment = 1024;
/// How many sequence numbers a reliable packet may be ahead of a missing one. ENet resends any that are dropped.
constexpr std::uint16_t most_ahead = 4096;

bool is_in_window(const ENetPeer* peer, std::uint16_t sequence) {
    if (!peer || !peer->channels) return false;
    const ENetChannel& channel = peer->channels[static_cast<int>(Delivery::reliable)];
    const auto ahead = static_cast<std::uint16_t>(sequence - channel.incomingReliableSequenceNumber);
    return ahead <= most_ahead || ahead > INT16_MAX;
}

/// The size of the data that follows an ENet command, or nothing if Shoal would never send that command.
std::optional<std::size_t> payload_of(const ENetProtocol& command, const ENetPeer* peer) {
    const auto if_sound = [&](Delivery delivery, std::uint16_t length, bool sound) {
        sound = sound && length != 0 && command.header.channelID == static_cast<enet_uint8>(delivery);
        return sound ? std::optional<std::size_t>(ENET_NET_TO_HOST_16(length)) : std::nullopt;
    };
    switch (command.header.command & ENET_PROTOCOL_COMMAND_MASK) {
        case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
        case ENET_PROTOCOL_COMMAND_CONNECT:
        case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
        case ENET_PROTOCOL_COMMAND_DISCONNECT:
        case ENET_PROTOCOL_COMMAND_PING:
        case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT: return 0;
        case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
            return if_sound(Delivery::unreliable, command.sendUnsequenced.dataLength, true);
        case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
            return if_sound(Delivery::reliable, command.sendReliable.dataLength,
                            is_in_window(peer, ENET_NET_TO_HOST_16(command.header.reliableSequenceNumber)));
        case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT: {
            const ENetProtocolSendFragment& fragment = command.sendFragment;
            const std::size_t most = ENET_NET_TO_HOST_32(fragment.totalLength) / shortest_fragment + 1;
            return if_sound(Delivery::reliable, fragment.dataLength,
                            ENET_NET_TO_HOST_32(fragment.fragmentCount) <= most && most > 1 &&
                                is_in_window(peer, ENET_NET_TO_HOST_16(fragment.startSequenceNumber)));
        }
        default: return std::nullopt;
    }
}

}  // namespace

bool passes_screening(const ENetHost& host) {
    std::span<const enet_uint8> rest(host.receivedData, host.receivedDataLength);
    if (rest.size() < sizeof(ENetProtocolHeader)) return false;
    const unsigned header = rest[0] << 8 | rest[1];
    if ((header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return false;
    const std::size_t index = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    const ENetPeer* const peer = index < host.peerCount ? &host.peers[index] : nullptr;

    rest = rest.subspan((header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? 4 : 2);
    while (!rest.empty()) {
        ENetProtocol command{};
        std::memcpy(&command, rest.data(), std::min(sizeof(command), rest.size()));
        const std::optional<std::size_t> payload = payload_of(command, peer);
        const std::size_t size = payload ? enet_protocol_command_size(command.header.command) + *payload : SIZE_MAX;
        if (size > rest.size()) return false;
        rest = rest.subspan(size);
    }
    return true;
}

}  // namespace shoal::detail::net
