#include "net/packets/input_codec.hpp"

namespace shoal::detail::net {

// Each input is delta-encoded against the next newer one, from which it seldom differs.
void write_inputs(BitWriter& out, const InputBatch& batch, const CompiledProtocol& protocol) {
    out.bits(batch.epoch, epoch_bits);
    out.u32(batch.avatar);
    const TickInput blank{.row = protocol.default_input()};
    const std::size_t most_bits = (blank.row.size() + 2) * BitWriter::max_golomb_bits;
    const TickInput* newer = &blank;
    for (const TickInput& input : batch.inputs) {
        if (out.size() + most_bits > 8 * max_payload) break;
        out.flag(true);
        if (newer == &blank) out.u32(static_cast<std::uint32_t>(input.tick));
        out.golomb(zigzag(input.delay - newer->delay));
        out.flag(input.row != newer->row);
        for (std::size_t i = 1; i < input.row.size() && input.row != newer->row; ++i)
            out.golomb(zigzag(input.row[i] - newer->row[i]));
        newer = &input;
    }
    out.flag(false);
}

bool read_inputs(BitReader& in, InputBatch& batch, const CompiledProtocol& protocol, Tick near) {
    batch.epoch = static_cast<std::uint32_t>(in.bits(epoch_bits));
    batch.avatar = in.u32();
    batch.inputs.clear();
    TickInput input{.row = protocol.default_input()};
    while (in.flag()) {
        if (batch.inputs.size() == InputBatch::max_inputs) return false;
        input.tick = batch.inputs.empty() ? unwrap_counter(in.u32(), near) : input.tick - 1;
        input.delay += unzigzag(in.golomb());
        const bool differs = in.flag();
        for (std::size_t i = 1; i < input.row.size() && differs; ++i) input.row[i] += unzigzag(in.golomb());
        batch.inputs.push_back(input);
    }
    return in.finished();
}

}  // namespace shoal::detail::net
