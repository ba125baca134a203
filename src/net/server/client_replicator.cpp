#include "net/server/client_replicator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shoal::detail::net {
namespace {

/// A client keeps an entity out to this multiple of its range, so that nothing flickers at the edge.
constexpr float range_hysteresis = 1.1F;
/// At this share of its range, an entity is sent half as often as one at the viewpoint.
constexpr float halving_range = 0.3F;
/// An entity that is new to a client gets the priority of one that has waited this many ticks.
constexpr Tick head_start = 30;
constexpr std::size_t max_packets_in_flight = 256;
constexpr std::size_t max_spare_buffers = 8;

/// The bytes that a snapshot packet takes beside its records.
constexpr double overhead_bytes = transport_overhead_bytes + SecureChannel::seal_bytes + 20;

/// Prefetches a baseline, which has long left the cache by the time that its client's next snapshot is due.
void prefetch(const Sample& sample) {
    __builtin_prefetch(&sample);
    __builtin_prefetch(reinterpret_cast<const char*>(&sample + 1) - 1);
}

double bits_for_records(double budget_bytes) {
    const double packets = std::ceil(budget_bytes / (max_payload + overhead_bytes));
    return 8 * std::min(budget_bytes - packets * overhead_bytes, max_snapshot_bytes);
}

}  // namespace

[[gnu::always_inline]] inline ClientReplicator::Priority ClientReplicator::prioritize(
    const ReplicationTable::Summary& summary, SlotState& state, bool is_predicted, const Request& request) const {
    const Tick tick = request.header.tick;
    const bool is_known = state.phase == Phase::replicated && state.id == summary.id;
    vec3 offset = summary.position - request.viewpoint;
    if (const float period = protocol_.period(); period > 0) offset -= period * glm::round(offset / period);
    const float relative_distance = glm::length(offset) / summary.range;
    if (summary.id == 0 || (relative_distance > (is_known ? range_hysteresis : 1) && !is_predicted)) {
        if (state.cost == 0) state.phase = Phase::absent;
        if (state.phase == Phase::absent) return 0;
        if (state.phase == Phase::replicated) state = {0, Phase::removing, false, 8, tick};
        return tick - state.sent_at < request.loss_timeout ? 0 : highest_priority - 1;
    }

    // An entity that stops being predicted must be resent as urgently as one that starts to be.
    const bool layout_changed = is_known && state.exact != is_predicted;
    if (!is_known || layout_changed) {
        const std::uint16_t cost = state.cost > 0 ? new_entity_cost_ : 0;
        state = {summary.id, Phase::replicated, is_predicted, cost, tick, layout_changed ? never : tick - head_start};
    }
    if (is_predicted) return highest_priority;
    if (state.acked_tick >= summary.changed_at) return 0;
    const Tick waited = tick - state.sent_at;
    if (state.sent_at >= std::max(summary.changed_at, state.since) && waited < request.loss_timeout) return 0;

    // The bits of a float are nearly its logarithm, which turns the score into a Priority.
    const float score = summary.importance * static_cast<float>(waited) / (halving_range + relative_distance);
    constexpr int priority_of_one = 100;
    const int quarter_octaves = (std::bit_cast<std::int32_t>(score) - std::bit_cast<std::int32_t>(1.0F)) >> 21;
    return static_cast<Priority>(score > 0 ? std::clamp(priority_of_one + quarter_octaves, 1, highest_priority - 2)
                                           : 1);
}

// Selection needs no sort. A histogram of the cost of each priority gives the lowest priority that the budget reaches.
// The records then go out in the order of their slots, which makes slot numbers cheap to encode and memory quick to
// read.
void ClientReplicator::select_slots(std::span<const ReplicationTable::Summary> summaries, const Request& request,
                                    double budget) {
    states_.resize(summaries.size());
    baselines_.resize(summaries.size());
    priorities_.assign(summaries.size(), 0);
    for (const PredictedRow& row : request.predicted->rows) priorities_[slot_of(row.id)] = highest_priority;
    SlotState* const states = states_.data();
    Priority* const priorities = priorities_.data();
    const auto cost_of = [fresh = new_entity_cost_](const SlotState& state) {
        return state.cost > 0 ? state.cost : fresh;
    };
    std::array<std::uint64_t, highest_priority + 1> costs{};
    const Request own = request;  // A local copy, which the stores below cannot alias.
    for (std::size_t slot = 0; slot < summaries.size(); ++slot) {
        const Priority priority = priorities[slot] =
            prioritize(summaries[slot], states[slot], priorities[slot] != 0, own);
        costs[priority] += cost_of(states[slot]);
    }
    // However much is predicted, the rest keeps a quarter of the snapshot. One that is over budget delays the next.
    const auto predicted_cost = static_cast<std::int64_t>(costs[highest_priority]);
    std::int64_t left = std::max(static_cast<std::int64_t>(budget) - predicted_cost, predicted_cost / 3);
    Priority lowest = highest_priority - 1;
    for (; lowest > 1 && std::cmp_less_equal(costs[lowest], left); --lowest)
        left -= static_cast<std::int64_t>(costs[lowest]);

    // This loop is branchless, since which slots are due is as good as random.
    selected_.resize(summaries.size() + 1);
    std::uint32_t* next = selected_.data();
    for (std::uint32_t slot = 0; slot < summaries.size(); ++slot) {
        const int is_last_in = int{priorities[slot] == lowest} & int{left > 0};
        left -= is_last_in * std::int64_t{cost_of(states[slot])};
        *next = slot;
        next += int{priorities[slot] > lowest} | is_last_in;
    }
    selected_.resize(next - selected_.data());
}

void ClientReplicator::write(const ReplicationTable& table, const Request& request, SecureChannel& channel, double now,
                             std::vector<std::string>& out) {
    const double budget = bits_for_records(request.budget_bytes);
    select_slots(table.summaries(), request, budget);
    const std::span<const PredictedRow> predicted = request.predicted->rows;
    const auto append = [&](std::uint32_t slot, const PredictedRow* row) {
        while (!write_record(table, slot, row, request)) {
            end_packet(channel, now, out);
            begin_packet(request.header, row ? std::optional(predicted.size()) : std::nullopt, channel, now);
        }
    };
    // The client needs all the predicted rows of a tick at once, so they share as few datagrams as they can.
    begin_packet(request.header, predicted.size(), channel, now);
    for (const PredictedRow& row : predicted) append(slot_of(row.id), &row);
    records_.end_predicted_run(packet_);

    // A hard limit on the snapshot's bits. It leaves records out only where their costs were estimated far too low.
    double hard_limit = 2 * budget + 8 * max_payload;
    for (std::size_t i = 0; i < selected_.size() && hard_limit > 0; ++i) {
        prefetch(baselines_[selected_[std::min(i + prefetch_distance, selected_.size() - 1)]]);
        const std::uint32_t slot = selected_[i];
        if (priorities_[slot] == highest_priority) continue;
        append(slot, nullptr);
        hard_limit -= states_[slot].cost;
    }
    end_packet(channel, now, out);
}

void ClientReplicator::write_empty(const SnapshotHeader& header, SecureChannel& channel, double now,
                                   std::vector<std::string>& out) {
    begin_packet(header, std::nullopt, channel, now);
    end_packet(channel, now, out);
}

bool ClientReplicator::write_record(const ReplicationTable& table, std::uint32_t slot, const PredictedRow* predicted,
                                    const Request& request) {
    const Tick tick = request.header.tick;
    SlotState& state = states_[slot];
    UninitializedVector<Word>& sent = open_packet_.records;
    if (state.phase == Phase::removing) {
        if (!records_.write(packet_, {slot, true}, nullptr, nullptr)) return false;
        state.sent_at = tick;
        std::ranges::copy(std::array<Word, 3>{slot}, sent.extend(3));
        return true;
    }

    const ReplicationTable::Entry& entry = table.entry(slot);
    const LayoutId id = layout_id(entry.kind, state.exact);
    const RowLayout& layout = protocol_.layouts()[id];
    const Word* const row = predicted ? predicted->words.data() : entry.row.data();
    const Tick age = tick - state.acked_tick;
    const Sample* const baseline = age <= max_baseline_age ? &baselines_[slot] : nullptr;
    Word expected[RowLayout::max_columns];
    extrapolate_row(layout, baseline, tick, expected);
    const std::size_t start = packet_.size();
    RecordHeader header{slot, false, id, baseline ? static_cast<std::uint32_t>(age) : 0, entry.generation};
    if (predicted) {
        header.is_avatar = predicted->id == request.predicted->avatar;
        if (predicted->spawn.tick != never)
            header.spawn_ticks = static_cast<std::uint32_t>(std::min(tick - predicted->spawn.tick + 1, history_ticks));
        header.spawn_key = predicted->spawn.key;
    }
    if (!records_.write(packet_, header, row, expected)) return false;
    state.sent_at = tick;
    state.cost = static_cast<std::uint16_t>(packet_.size() - start);
    if (!baseline) new_entity_cost_ = static_cast<std::uint16_t>((3 * new_entity_cost_ + state.cost + 3) / 4);

    Word* const noted = sent.extend(3 + 2 * layout.size());
    noted[0] = slot;
    noted[1] = make_sample(layout, row, baseline, tick, noted + 3);
    noted[2] = static_cast<Word>(2 * layout.size());
    return true;
}

void ClientReplicator::begin_packet(const SnapshotHeader& header, std::optional<std::size_t> predicted_count,
                                    SecureChannel& channel, double now) {
    open_packet_.number = channel.begin_datagram(packet_, now);
    open_packet_.tick = header.tick;
    write_snapshot_header(packet_, header);
    records_.begin(packet_, predicted_count);
}

void ClientReplicator::end_packet(SecureChannel& channel, double now, std::vector<std::string>& out) {
    records_.finish(packet_);
    out.push_back(channel.seal_datagram(packet_, now));
    if (open_packet_.records.size() == 0) return;
    if (in_flight_.size() == max_packets_in_flight) in_flight_.pop_front();
    in_flight_.push_back(std::exchange(open_packet_, {}));
    if (spare_buffers_.empty()) return;
    open_packet_.records = std::move(spare_buffers_.back());
    spare_buffers_.pop_back();
}

void ClientReplicator::acknowledge(const AckWindow& acks, Tick tick) {
    for (SentPacket& sent : in_flight_) {
        if (sent.number > acks.newest) break;
        // An acknowledgement that is too old does not count: the client keeps possible baselines only for
        // `history_ticks`.
        const bool counts = tick - sent.tick < history_ticks;
        if (counts && acks.has(sent.number)) apply_ack(sent);
        if (!counts || acks.has(sent.number) || !acks.covers(sent.number)) recycle(sent);
    }
    while (!in_flight_.empty() && in_flight_.front().records.size() == 0) in_flight_.pop_front();
}

void ClientReplicator::drop_packets_in_flight() {
    in_flight_.clear();
    spare_buffers_.clear();
}

void ClientReplicator::apply_ack(const SentPacket& sent) {
    const auto after = [](std::span<const Word> rest) { return rest.empty() ? rest : rest.subspan(3 + rest[2]); };
    std::span<const Word> ahead = sent.records.all();
    for (std::size_t i = 0; i < prefetch_distance; ++i) ahead = after(ahead);
    for (std::span<const Word> rest = sent.records.all(); !rest.empty(); rest = after(rest), ahead = after(ahead)) {
        if (!ahead.empty()) {
            __builtin_prefetch(&states_[ahead[0]]);
            prefetch(baselines_[ahead[0]]);
        }
        SlotState& state = states_[rest[0]];
        if (sent.tick < state.since || sent.tick <= state.acked_tick) continue;
        if (state.phase != Phase::replicated) {
            state = {};
            continue;
        }
        Sample& baseline = baselines_[rest[0]];
        baseline.tick = state.acked_tick = sent.tick;
        baseline.trend_ticks = rest[1];
        baseline.words.resize(rest[2]);
        std::copy_n(rest.data() + 3, rest[2], baseline.words.data());
    }
}

void ClientReplicator::recycle(SentPacket& sent) {
    if (sent.records.size() == 0) return;
    UninitializedVector<Word> records = std::exchange(sent.records, {});
    records.shorten(records.size());
    if (spare_buffers_.size() < max_spare_buffers) spare_buffers_.push_back(std::move(records));
}

}  // namespace shoal::detail::net
