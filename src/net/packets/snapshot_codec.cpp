#include "net/packets/snapshot_codec.hpp"

#include <algorithm>
#include <utility>

namespace shoal::detail::net {
namespace {

/// Over more ticks than this, a trend predicts nothing, so none is measured or extrapolated.
constexpr Tick max_trend_ticks = 64;
constexpr int fraction_bits = 12;
/// The most bits that one record can take.
constexpr std::size_t max_record_bits = (RowLayout::max_columns + 8) * BitWriter::max_golomb_bits;
static_assert(max_record_bits < 8 * (max_payload - 64));

/// How a record's header differs from that of the record before. In unary code: `none` is commonest, and shortest.
enum class HeaderChange : std::uint8_t { none, age, layout, removal };

void write_header_change(BitCursor& out, HeaderChange change) {
    const auto zeros = static_cast<unsigned>(change);
    change == HeaderChange::removal ? out.bits(0, zeros) : out.bits(1U << zeros, zeros + 1);
}

HeaderChange read_header_change(BitReader& in) {
    unsigned zeros = 0;
    while (zeros < static_cast<unsigned>(HeaderChange::removal) && !in.flag()) ++zeros;
    return static_cast<HeaderChange>(zeros);
}

/// Tick offsets in a snapshot's header are clamped to this, beyond which their exact size does not matter.
constexpr Tick max_tick_offset = 1 << 16;

void write_offset(BitWriter& out, Tick offset) {
    out.golomb(zigzag(static_cast<std::uint32_t>(std::clamp(offset, -max_tick_offset, max_tick_offset))), 2);
}

int read_offset(BitReader& in) { return static_cast<int>(unzigzag(in.golomb_below(2 * max_tick_offset + 1, 2))); }

}  // namespace

void write_snapshot_header(BitWriter& out, const SnapshotHeader& header) {
    out.u32(static_cast<std::uint32_t>(header.tick));
    out.bits(header.inputs.epoch, epoch_bits);
    write_offset(out, header.inputs.newest - header.tick);
    out.flag(header.inputs.slack.has_value());
    if (header.inputs.slack) write_offset(out, *header.inputs.slack);
}

SnapshotHeader read_snapshot_header(BitReader& in, Tick near) {
    SnapshotHeader header{unwrap_counter(in.u32(), near)};
    header.inputs.epoch = static_cast<std::uint32_t>(in.bits(epoch_bits));
    header.inputs.newest = header.tick + read_offset(in);
    if (in.flag()) header.inputs.slack = read_offset(in);
    if (header.tick < 0) in.fail();
    return header;
}

std::uint32_t make_sample(const RowLayout& layout, const Word* row, const Sample* baseline, Tick tick, Word* words) {
    const std::size_t size = layout.size();
    const bool has_trend = baseline && (row[0] & RowLayout::moving) != 0 && tick - baseline->tick <= max_trend_ticks;
    const Word* const before = has_trend ? baseline->words.data() : row;
    for (std::size_t i = 0; i < size; ++i) {
        words[i] = row[i];
        words[size + i] = (row[i] - before[i]) & layout.interpolation_masks()[i];
    }
    return has_trend ? static_cast<std::uint32_t>(tick - baseline->tick) : 0;
}

void extrapolate_row(const RowLayout& layout, const Sample* baseline, Tick tick, Word* row) {
    const std::size_t size = layout.size();
    if (!baseline) {
        std::fill_n(row, size, 0);
        return;
    }
    const Tick age = tick - baseline->tick;
    const std::int64_t ratio = baseline->trend_ticks > 0 && age <= max_trend_ticks
                                   ? (static_cast<std::uint32_t>(age) << fraction_bits) / baseline->trend_ticks
                                   : 0;
    const Word* const words = baseline->words.data();
    for (std::size_t i = 0; i < size; ++i) {
        const std::int64_t further = static_cast<std::int32_t>(words[size + i]) * ratio + (1 << fraction_bits) / 2;
        row[i] = words[i] + static_cast<Word>(further >> fraction_bits);
    }
}

RecordContext::RecordContext(const CompiledProtocol& protocol) : protocol_(protocol) {
    for (const RowLayout& layout : protocol.layouts()) stride_ = std::max(stride_, layout.groups().size());
    usage_.resize(protocol.layouts().size() * stride_);
    models_.resize(2 * usage_.size());
}

void RecordContext::reset(bool has_predicted_run) {
    in_predicted_run_ = has_predicted_run;
    last_ = {};
    next_slot_ = 0;
    last_changes_ = 0;
    std::ranges::fill(models_, GolombModel());
}

void RecordContext::count_bits(const std::size_t* by_group, std::size_t bits) {
    Usage* const usage = &usage_[last_.layout * stride_];
    const std::span<const FieldGroup> groups = protocol_.layouts()[last_.layout].groups();
    std::uint32_t part = UINT32_MAX;
    // Group 0 says which components are present, so its bits count as part of the record's header.
    for (std::uint64_t changes = last_changes_ & ~std::uint64_t{1}; changes != 0; changes &= changes - 1) {
        const int g = std::countr_zero(changes);
        usage[g].bits += by_group[g];
        usage[g].updates += std::exchange(part, groups[g].part) != groups[g].part ? 1 : 0;
        bits -= by_group[g];
    }
    usage[0].bits += bits;
    ++usage[0].updates;
}

void RecordContext::report(std::vector<NetStats::Share>& shares) {
    for (LayoutId id = 0; id < protocol_.layouts().size(); ++id) {
        const std::span<const FieldGroup> groups = protocol_.layouts()[id].groups();
        const std::size_t first = protocol_.kinds()[kind_of_layout(id)].first_share;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            const Usage usage = std::exchange(usage_[id * stride_ + i], {});
            NetStats::Share& share = shares[first + (i == 0 ? 0 : 1 + groups[i].part)];
            share.bits += usage.bits;
            share.updates += usage.updates;
        }
    }
}

void RecordWriter::begin(BitWriter& packet, std::optional<std::size_t> predicted_count) {
    packet.golomb(predicted_count ? static_cast<std::uint32_t>(*predicted_count) + 1 : 0);
    reset(predicted_count.has_value());
}

void RecordWriter::end_predicted_run(BitWriter& packet) {
    if (!in_predicted_run_) return;
    packet.golomb(0, 1);
    begin_second_run();
}

void RecordWriter::finish(BitWriter& packet) {
    end_predicted_run(packet);
    packet.golomb(0, 1);
}

bool RecordWriter::write(BitWriter& packet, const RecordHeader& header, const Word* row, const Word* expected) {
    BitCursor out = packet.cursor(max_record_bits);
    const auto fits = [&] {
        if (out.size() + 8 > 8 * max_payload) return false;
        packet.commit(out);
        return true;
    };
    const std::size_t start = out.size();
    out.golomb(header.slot - std::exchange(next_slot_, header.slot + 1) + 1, 1);
    const HeaderChange change = header.removal                  ? HeaderChange::removal
                                : header.layout != last_.layout ? HeaderChange::layout
                                : header.age != last_.age       ? HeaderChange::age
                                                                : HeaderChange::none;
    write_header_change(out, change);
    if (header.removal) return fits();
    if (change == HeaderChange::layout) out.golomb(header.layout);
    if (change != HeaderChange::none) out.golomb(header.age, 4);
    if (header.age == 0) out.golomb(header.generation, 1);
    if (in_predicted_run_) out.bits(header.is_avatar ? 1 : 0, 1);
    if (in_predicted_run_ && header.age == 0) {
        out.golomb(header.spawn_ticks);
        if (header.spawn_ticks > 0) out.golomb(header.spawn_key);
    }
    last_ = header;

    const RowLayout& layout = protocol_.layouts()[header.layout];
    const std::span<const FieldGroup> groups = layout.groups();
    std::uint64_t changes = 0;
    for (std::size_t i = 0; i < layout.size(); ++i) changes |= row[i] != expected[i] ? layout.group_bits()[i] : 0;
    out.bits(changes != last_changes_ ? 1 : 0, 1);
    if (std::exchange(last_changes_, changes) != changes) {
        for (std::size_t g = 0; g < groups.size(); ++g) out.bits(changes >> g & 1, 1);
    }

    GolombModel* const models = models_for(header);
    std::size_t spent[RowLayout::max_groups];
    for (; changes != 0; changes &= changes - 1) {
        const auto g = static_cast<std::size_t>(std::countr_zero(changes));
        const std::size_t before = out.size();
        GolombModel model = models[g];
        for (std::size_t i = groups[g].first, end = i + groups[g].count; i < end; ++i) {
            const std::uint32_t code = zigzag(row[i] - expected[i]);
            out.golomb(code, model.order());
            model.update(code);
        }
        models[g] = model;
        spent[g] = out.size() - before;
    }
    if (!fits()) return false;
    count_bits(spent, out.size() - start);
    return true;
}

std::optional<std::size_t> RecordReader::begin(BitReader& in) {
    const std::uint32_t code = in.golomb_below(max_predicted_rows + 2);
    reset(code > 0);
    return code > 0 ? std::optional<std::size_t>(code - 1) : std::nullopt;
}

bool RecordReader::read(BitReader& in, RecordHeader& header, Word* deltas) {
    const std::size_t start = in.position();
    const std::uint32_t step = in.golomb_below(max_slots - next_slot_ + 1, 1);
    if (step == 0 && in_predicted_run_) {
        begin_second_run();
        return read(in, header, deltas);
    }
    if (step == 0) return false;
    next_slot_ += step;
    const HeaderChange change = read_header_change(in);
    header = {next_slot_ - 1, change == HeaderChange::removal, last_.layout, last_.age};
    if (header.removal && in_predicted_run_) in.fail();
    if (header.removal) return in.ok();
    if (change == HeaderChange::layout) header.layout = in.golomb();
    if (change != HeaderChange::none) header.age = in.golomb_below(max_baseline_age + 1, 4);
    if (header.age == 0) header.generation = in.golomb_below(1U << generation_bits, 1);
    header.is_avatar = in_predicted_run_ && in.flag();
    if (in_predicted_run_ && header.age == 0) header.spawn_ticks = in.golomb_below(history_ticks + 1);
    if (header.spawn_ticks > 0) header.spawn_key = in.golomb();
    if (header.layout >= protocol_.layouts().size() || is_exact(header.layout) != in_predicted_run_) in.fail();
    if (!in.ok()) return false;
    last_ = header;

    const RowLayout& layout = protocol_.layouts()[header.layout];
    const std::span<const FieldGroup> groups = layout.groups();
    if (in.flag()) {
        last_changes_ = 0;
        for (std::size_t g = 0; g < groups.size(); ++g) last_changes_ |= in.bits(1) << g;
    }
    if (static_cast<std::size_t>(std::bit_width(last_changes_)) > groups.size()) in.fail();
    if (!in.ok()) return false;

    std::fill_n(deltas, layout.size(), 0);
    GolombModel* const models = models_for(header);
    std::size_t spent[RowLayout::max_groups];
    for (std::uint64_t changes = last_changes_; changes != 0; changes &= changes - 1) {
        const auto g = static_cast<std::size_t>(std::countr_zero(changes));
        const std::size_t before = in.position();
        for (std::size_t i = groups[g].first; i < groups[g].first + groups[g].count; ++i) {
            const std::uint32_t code = in.golomb(models[g].order());
            models[g].update(code);
            deltas[i] = unzigzag(code);
        }
        if (!in.ok()) return false;
        spent[g] = in.position() - before;
    }
    count_bits(spent, in.position() - start);
    return true;
}

}  // namespace shoal::detail::net
