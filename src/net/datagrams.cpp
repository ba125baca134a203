#include "net/datagrams.hpp"

namespace shoal::detail::net {
namespace {

/// Further from the present, it matters not how far.
constexpr Tick furthest = 1 << 16;

void write_offset(BitWriter& out, Tick offset) {
    out.number(zigzag(static_cast<std::uint32_t>(std::clamp(offset, -furthest, furthest))), 2);
}

int read_offset(BitReader& in) { return static_cast<int>(unzigzag(in.number_under(2 * furthest + 1, 2))); }

}  // namespace

void write_snapshot_head(BitWriter& out, const SnapshotHead& head) {
    out.word(static_cast<std::uint32_t>(head.tick));
    out.bits(head.inputs.epoch, epoch_bits);
    write_offset(out, head.inputs.newest - head.tick);
    out.flag(head.inputs.slack.has_value());
    if (head.inputs.slack) write_offset(out, *head.inputs.slack);
}

SnapshotHead read_snapshot_head(BitReader& in, Tick near) {
    SnapshotHead head{widen(in.word(), near)};
    head.inputs.epoch = static_cast<std::uint32_t>(in.bits(epoch_bits));
    head.inputs.newest = head.tick + read_offset(in);
    if (in.flag()) head.inputs.slack = read_offset(in);
    if (head.tick < 0) in.fail();
    return head;
}

// Each input is sent as its difference from the next newer, which is mostly none.
void write_inputs(BitWriter& out, const InputBatch& batch, const Contract& contract) {
    out.bits(batch.epoch, epoch_bits);
    out.word(batch.avatar);
    const TickInput blank{.row = contract.default_input()};
    const std::size_t most_bits = (blank.row.size() + 2) * BitWriter::longest_number;
    const TickInput* newer = &blank;
    for (const TickInput& input : batch.inputs) {
        if (out.size() + most_bits > 8 * max_payload) break;
        out.flag(true);
        if (newer == &blank) out.word(static_cast<std::uint32_t>(input.tick));
        out.number(zigzag(input.delay - newer->delay));
        out.flag(input.row != newer->row);
        for (std::size_t i = 1; i < input.row.size() && input.row != newer->row; ++i)
            out.number(zigzag(input.row[i] - newer->row[i]));
        newer = &input;
    }
    out.flag(false);
}

bool read_inputs(BitReader& in, InputBatch& batch, const Contract& contract, Tick near) {
    batch.epoch = static_cast<std::uint32_t>(in.bits(epoch_bits));
    batch.avatar = in.word();
    batch.inputs.clear();
    TickInput input{.row = contract.default_input()};
    while (in.flag()) {
        if (batch.inputs.size() == InputBatch::max_inputs) return false;
        input.tick = batch.inputs.empty() ? widen(in.word(), near) : input.tick - 1;
        input.delay += unzigzag(in.number());
        const bool differs = in.flag();
        for (std::size_t i = 1; i < input.row.size() && differs; ++i) input.row[i] += unzigzag(in.number());
        batch.inputs.push_back(input);
    }
    return in.finished();
}

}  // namespace shoal::detail::net
