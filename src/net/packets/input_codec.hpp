#pragma once

#include "net/packets/limits.hpp"
#include "net/protocol/compiled_protocol.hpp"

// Encodes and decodes the datagram that a client sends: after SecureChannel's acknowledgements, its recent inputs.
namespace shoal::detail::net {

/// The size on the wire of a clock epoch: the count of how often a client has reset its clock. Inputs and
/// acknowledgements of an earlier epoch are void.
inline constexpr unsigned epoch_bits = 6;

/// What a server tells a client, in each snapshot, about the arrival of that client's inputs.
struct InputAck {
    std::uint32_t epoch = 0;
    /// The tick of the newest input received. The client need not resend that input or any earlier one.
    Tick newest = never;
    /// The fewest ticks by which an input arrived early since the last InputAck; negative if one was late.
    std::optional<int> slack = {};
};

/// A client's input for one tick.
struct TickInput {
    /// `delay` is counted in this many steps to a tick.
    static constexpr int delay_steps = 8;

    Tick tick = never;
    Row row;
    /// For lag compensation: how far behind `tick` the client was showing other entities, in `delay_steps`.
    std::uint32_t delay = 0;
};

/// The contents of one input datagram. Unacknowledged inputs are sent redundantly, so a lost datagram costs nothing.
struct InputBatch {
    static constexpr std::size_t max_inputs = 64;

    std::uint32_t epoch = 0;
    /// The entity that the client believes it controls.
    NetId avatar = 0;
    /// The inputs of consecutive ticks, the newest first.
    std::vector<TickInput> inputs = {};
};

/// Encodes a batch of inputs, leaving out the oldest if they do not fit in the datagram.
void write_inputs(BitWriter& out, const InputBatch& batch, const CompiledProtocol& protocol);
/// Decodes a batch of inputs for ticks close to `near`. Returns false unless the rest of the packet is one valid batch.
bool read_inputs(BitReader& in, InputBatch& batch, const CompiledProtocol& protocol, Tick near);

}  // namespace shoal::detail::net
