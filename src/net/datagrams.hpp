#pragma once

#include "net/contract.hpp"
#include "net/limits.hpp"

// What datagrams say after their acknowledgements. A server's have a SnapshotHead and then records; a client's, inputs.
namespace shoal::detail::net {

/// A client counts the times that it has set its clock anew. What was said of an earlier count is void.
inline constexpr unsigned epoch_bits = 6;

/// How a client's inputs have been arriving.
struct InputReport {
    std::uint32_t epoch = 0;
    /// It need not send this one again, nor any before.
    Tick newest = never;
    /// Since the last report: the fewest ticks by which one was early.
    std::optional<int> slack = {};
};

struct SnapshotHead {
    Tick tick = 0;
    InputReport inputs = {};
};

void write_snapshot_head(BitWriter& out, const SnapshotHead& head);
SnapshotHead read_snapshot_head(BitReader& in, Tick near);

struct TickInput {
    /// Parts of a tick in which `delay` is counted.
    static constexpr int delay_steps = 8;

    Tick tick = never;
    Row row;
    /// How far behind this tick the client showed the other entities.
    std::uint32_t delay = 0;
};

struct InputBatch {
    static constexpr std::size_t max_inputs = 64;

    std::uint32_t epoch = 0;
    /// What the client believes that it controls.
    NetId avatar = 0;
    /// Of consecutive ticks, the newest first.
    std::vector<TickInput> inputs = {};
};

/// It leaves out the oldest, if they do not fit.
void write_inputs(BitWriter& out, const InputBatch& batch, const Contract& contract);
/// Returns whether the rest of the packet was just that.
bool read_inputs(BitReader& in, InputBatch& batch, const Contract& contract, Tick near);

}  // namespace shoal::detail::net
