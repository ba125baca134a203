#include "net/records.hpp"

#include <algorithm>

namespace shoal::detail::net {
namespace {

/// Over a longer time, a trend says nothing.
constexpr Tick longest_trend = 64;
constexpr int fraction_bits = 12;
/// In bits.
constexpr std::size_t longest_record = (Layout::max_lanes + 6) * BitWriter::longest_number;
static_assert(longest_record < 8 * (max_payload - 64));

/// How a record's head differs from the last. The first is the commonest, and the shortest.
enum class Novelty : std::uint8_t { none, age, layout, removal };

void write_novelty(BitCursor& out, Novelty novelty) {
    const auto zeros = static_cast<unsigned>(novelty);
    novelty == Novelty::removal ? out.bits(0, zeros) : out.bits(1U << zeros, zeros + 1);
}

Novelty read_novelty(BitReader& in) {
    unsigned zeros = 0;
    while (zeros < static_cast<unsigned>(Novelty::removal) && !in.flag()) ++zeros;
    return static_cast<Novelty>(zeros);
}

}  // namespace

std::uint32_t take_sample(const Layout& layout, const Word* row, const Sample* baseline, Tick tick, Word* words) {
    const std::size_t size = layout.size();
    const bool has_trend = baseline && (row[0] & Layout::moving) != 0 && tick - baseline->tick <= longest_trend;
    const Word* const before = has_trend ? baseline->words.data() : row;
    for (std::size_t i = 0; i < size; ++i) {
        words[i] = row[i];
        words[size + i] = (row[i] - before[i]) & layout.blend_masks()[i];
    }
    return has_trend ? static_cast<std::uint32_t>(tick - baseline->tick) : 0;
}

void forecast(const Layout& layout, const Sample* baseline, Tick tick, Word* row) {
    const std::size_t size = layout.size();
    if (!baseline) {
        std::fill_n(row, size, 0);
        return;
    }
    const Tick age = tick - baseline->tick;
    const std::int64_t ratio = baseline->span > 0 && age <= longest_trend
                                   ? (static_cast<std::uint32_t>(age) << fraction_bits) / baseline->span
                                   : 0;
    const Word* const words = baseline->words.data();
    for (std::size_t i = 0; i < size; ++i) {
        const std::int64_t further = static_cast<std::int32_t>(words[size + i]) * ratio + (1 << fraction_bits) / 2;
        row[i] = words[i] + static_cast<Word>(further >> fraction_bits);
    }
}

RecordContext::RecordContext(const Contract& contract) : contract_(contract) {
    for (const Layout& layout : contract.layouts()) stride_ = std::max(stride_, layout.groups().size());
    usage_.resize(contract.layouts().size() * stride_);
    levels_.resize(2 * usage_.size());
}

void RecordContext::reset() {
    last_ = {};
    next_slot_ = 0;
    last_changes_ = 0;
    std::ranges::fill(levels_, Level());
}

void RecordContext::count(const std::size_t* by_group, std::size_t bits) {
    Usage* const usage = &usage_[last_.layout * stride_];
    const std::span<const Group> groups = contract_.layouts()[last_.layout].groups();
    std::uint32_t part = UINT32_MAX;
    // The first group says which components there are, so it counts with the head.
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
    for (LayoutId id = 0; id < contract_.layouts().size(); ++id) {
        const std::span<const Group> groups = contract_.layouts()[id].groups();
        const std::size_t first = contract_.kinds()[kind_of_layout(id)].first_share;
        for (std::size_t i = 0; i < groups.size(); ++i) {
            const Usage usage = std::exchange(usage_[id * stride_ + i], {});
            NetStats::Share& share = shares[first + (i == 0 ? 0 : 1 + groups[i].part)];
            share.bits += usage.bits;
            share.updates += usage.updates;
        }
    }
}

bool RecordWriter::write(BitWriter& packet, const RecordHead& head, const Word* row, const Word* expected) {
    BitCursor out = packet.cursor(longest_record);
    const auto fits = [&] {
        if (out.size() + 8 > 8 * max_payload) return false;
        packet.keep(out);
        return true;
    };
    const std::size_t start = out.size();
    out.number(head.slot - std::exchange(next_slot_, head.slot + 1) + 1, 1);
    const Novelty novelty = head.removal                  ? Novelty::removal
                            : head.layout != last_.layout ? Novelty::layout
                            : head.age != last_.age       ? Novelty::age
                                                          : Novelty::none;
    write_novelty(out, novelty);
    if (head.removal) return fits();
    if (novelty == Novelty::layout) out.number(head.layout);
    if (novelty != Novelty::none) out.number(head.age, 4);
    if (head.age == 0) out.number(head.generation, 1);
    last_ = head;

    const Layout& layout = contract_.layouts()[head.layout];
    const std::span<const Group> groups = layout.groups();
    std::uint64_t changes = 0;
    for (std::size_t i = 0; i < layout.size(); ++i) changes |= row[i] != expected[i] ? layout.group_bits()[i] : 0;
    out.bits(changes != last_changes_ ? 1 : 0, 1);
    if (std::exchange(last_changes_, changes) != changes) {
        for (std::size_t g = 0; g < groups.size(); ++g) out.bits(changes >> g & 1, 1);
    }

    Level* const levels = levels_for(head);
    std::size_t spent[Layout::max_groups];
    for (; changes != 0; changes &= changes - 1) {
        const auto g = static_cast<std::size_t>(std::countr_zero(changes));
        const std::size_t before = out.size();
        Level level = levels[g];
        for (std::size_t i = groups[g].first, end = i + groups[g].count; i < end; ++i) {
            const std::uint32_t code = zigzag(row[i] - expected[i]);
            out.number(code, level.order());
            level.note(code);
        }
        levels[g] = level;
        spent[g] = out.size() - before;
    }
    if (!fits()) return false;
    count(spent, out.size() - start);
    return true;
}

bool RecordReader::read(BitReader& in, RecordHead& head, Word* differences) {
    const std::size_t start = in.position();
    const std::uint32_t step = in.number_under(max_slots - next_slot_ + 1, 1);
    if (step == 0) return false;
    next_slot_ += step;
    const Novelty novelty = read_novelty(in);
    head = {next_slot_ - 1, novelty == Novelty::removal, last_.layout, last_.age};
    if (head.removal) return in.ok();
    if (novelty == Novelty::layout) head.layout = in.number();
    if (novelty != Novelty::none) head.age = in.number_under(max_baseline_age + 1, 4);
    if (head.age == 0) head.generation = in.number_under(1U << generation_bits, 1);
    if (head.layout >= contract_.layouts().size()) in.fail();
    if (!in.ok()) return false;
    last_ = head;

    const Layout& layout = contract_.layouts()[head.layout];
    const std::span<const Group> groups = layout.groups();
    if (in.flag()) {
        last_changes_ = 0;
        for (std::size_t g = 0; g < groups.size(); ++g) last_changes_ |= in.bits(1) << g;
    }
    if (static_cast<std::size_t>(std::bit_width(last_changes_)) > groups.size()) in.fail();
    if (!in.ok()) return false;

    std::fill_n(differences, layout.size(), 0);
    Level* const levels = levels_for(head);
    std::size_t spent[Layout::max_groups];
    for (std::uint64_t changes = last_changes_; changes != 0; changes &= changes - 1) {
        const auto g = static_cast<std::size_t>(std::countr_zero(changes));
        const std::size_t before = in.position();
        for (std::size_t i = groups[g].first; i < groups[g].first + groups[g].count; ++i) {
            const std::uint32_t code = in.number(levels[g].order());
            levels[g].note(code);
            differences[i] = unzigzag(code);
        }
        if (!in.ok()) return false;
        spent[g] = in.position() - before;
    }
    count(spent, in.position() - start);
    return true;
}

}  // namespace shoal::detail::net
