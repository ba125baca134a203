#include "net/feed.hpp"

#include <cmath>

namespace shoal::detail::net {
namespace {

/// What a client has, it keeps until it is this much further than its range, so that nothing flickers at the edge.
constexpr float keeping_range = 1.1F;
/// At this share of its range, an entity is sent half as often as one at the viewpoint.
constexpr float halving_range = 0.3F;
/// A newcomer competes as if it had waited for so many ticks.
constexpr Tick head_start = 30;
constexpr std::size_t max_flights = 256;
constexpr std::size_t max_spares = 8;

/// What a packet takes beside its records.
constexpr double overhead_bytes = carrier_bytes + Line::seal_bytes + 20;

/// A client's baselines have long left the cache when its turn comes again.
void prefetch(const Sample& sample) {
    __builtin_prefetch(&sample);
    __builtin_prefetch(reinterpret_cast<const char*>(&sample + 1) - 1);
}

double bits_for_records(double budget_bytes) {
    const double packets = std::ceil(budget_bytes / (max_payload + overhead_bytes));
    return 8 * std::min(budget_bytes - packets * overhead_bytes, max_snapshot_bytes);
}

}  // namespace

[[gnu::always_inline]] inline Feed::Urgency Feed::assess(const Ledger::Spot& spot, Standing& standing,
                                                         const Request& request) const {
    const Tick tick = request.head.tick;
    const bool is_avatar = spot.id == request.avatar;
    const bool is_known = standing.phase == Phase::shown && standing.id == spot.id;
    vec3 way = spot.position - request.viewpoint;
    if (const float period = contract_.period(); period > 0) way -= period * glm::round(way / period);
    const float remoteness = glm::length(way) / spot.range;
    if (spot.id == 0 || (remoteness > (is_known ? keeping_range : 1) && !is_avatar)) {
        if (standing.cost == 0) standing.phase = Phase::absent;
        if (standing.phase == Phase::absent) return 0;
        if (standing.phase == Phase::shown) standing = {0, Phase::leaving, false, 8, tick};
        return tick - standing.sent < request.patience ? 0 : highest_urgency - 1;
    }

    // To take the avatar away is as urgent as to give it.
    const bool changes_hands = is_known && standing.exact != is_avatar;
    if (!is_known || changes_hands) {
        const std::uint16_t cost = standing.cost > 0 ? fresh_cost_ : 0;
        standing = {spot.id, Phase::shown, is_avatar, cost, tick, changes_hands ? never : tick - head_start};
    }
    if (is_avatar) return highest_urgency;
    if (standing.acknowledged >= spot.changed) return 0;
    const Tick waited = tick - standing.sent;
    if (standing.sent >= std::max(spot.changed, standing.since) && waited < request.patience) return 0;

    // The bits of a float are nearly its logarithm.
    const float priority = spot.importance * static_cast<float>(waited) / (halving_range + remoteness);
    constexpr int urgency_of_one = 100;
    const int quarter_octaves = (std::bit_cast<std::int32_t>(priority) - std::bit_cast<std::int32_t>(1.0F)) >> 21;
    return static_cast<Urgency>(priority > 0 ? std::clamp(urgency_of_one + quarter_octaves, 1, highest_urgency - 2)
                                             : 1);
}

// There is no sort. A histogram of what each urgency would cost says which is the lowest that the budget reaches, and
// the records then go out in the order of their slots, which makes those cheap to name and memory quick to read.
void Feed::choose(std::span<const Ledger::Spot> spots, const Request& request, double budget) {
    standings_.resize(spots.size());
    baselines_.resize(spots.size());
    urgencies_.resize(spots.size());
    Standing* const standings = standings_.data();
    Urgency* const urgencies = urgencies_.data();
    const auto cost_of = [fresh = fresh_cost_](const Standing& standing) {
        return standing.cost > 0 ? standing.cost : fresh;
    };
    std::array<std::uint64_t, highest_urgency + 1> costs{};
    const Request own = request;  // A copy, which no store below can change.
    for (std::size_t slot = 0; slot < spots.size(); ++slot) {
        const Urgency urgency = urgencies[slot] = assess(spots[slot], standings[slot], own);
        costs[urgency] += cost_of(standings[slot]);
    }
    auto left = static_cast<std::int64_t>(budget) - static_cast<std::int64_t>(costs[highest_urgency]);
    Urgency lowest = highest_urgency - 1;
    for (; lowest > 1 && std::cmp_less_equal(costs[lowest], left); --lowest)
        left -= static_cast<std::int64_t>(costs[lowest]);

    // With no branch, since which are due is as good as random.
    chosen_.resize(spots.size() + 1);
    std::uint32_t* next = chosen_.data();
    for (std::uint32_t slot = 0; slot < spots.size(); ++slot) {
        const int is_last_in = int{urgencies[slot] == lowest} & int{left > 0};
        left -= is_last_in * std::int64_t{cost_of(standings[slot])};
        *next = slot;
        next += int{urgencies[slot] > lowest} | is_last_in;
    }
    chosen_.resize(next - chosen_.data());
}

void Feed::write(const Ledger& ledger, const Request& request, Line& line, double now, std::vector<std::string>& out) {
    const double budget = bits_for_records(request.budget_bytes);
    choose(ledger.spots(), request, budget);
    // Only where costs have been guessed far too low does this leave any out, and then they are known next time.
    double overdraft = 2 * budget + 8 * max_payload;
    begin_packet(request.head, line, now);
    for (std::size_t i = 0; i < chosen_.size(); ++i) {
        prefetch(baselines_[chosen_[std::min(i + look_ahead, chosen_.size() - 1)]]);
        const std::uint32_t slot = chosen_[i];
        if (overdraft <= 0 && urgencies_[slot] != highest_urgency) continue;
        while (!write_record(ledger, slot, request)) {
            end_packet(line, now, out);
            begin_packet(request.head, line, now);
        }
        overdraft -= standings_[slot].cost;
    }
    end_packet(line, now, out);
}

void Feed::write_empty(const SnapshotHead& head, Line& line, double now, std::vector<std::string>& out) {
    begin_packet(head, line, now);
    end_packet(line, now, out);
}

bool Feed::write_record(const Ledger& ledger, std::uint32_t slot, const Request& request) {
    const Tick tick = request.head.tick;
    Standing& standing = standings_[slot];
    PlainVector<Word>& flight = boarding_.records;
    if (standing.phase == Phase::leaving) {
        if (!records_.write(packet_, {slot, true}, nullptr, nullptr)) return false;
        standing.sent = tick;
        std::ranges::copy(std::array<Word, 3>{slot}, flight.extend(3));
        return true;
    }

    const Ledger::Entry& entry = ledger.entry(slot);
    const LayoutId id = layout_id(entry.kind, standing.exact);
    const Layout& layout = contract_.layouts()[id];
    const Word* const row = standing.exact ? request.exact_avatar : entry.row.data();
    const Tick age = tick - standing.acknowledged;
    const Sample* const baseline = age <= max_baseline_age ? &baselines_[slot] : nullptr;
    Word expected[Layout::max_lanes];
    forecast(layout, baseline, tick, expected);
    const std::size_t start = packet_.size();
    const RecordHead head{slot, false, id, baseline ? static_cast<std::uint32_t>(age) : 0, entry.generation};
    if (!records_.write(packet_, head, row, expected)) return false;
    standing.sent = tick;
    standing.cost = static_cast<std::uint16_t>(packet_.size() - start);
    if (!baseline) fresh_cost_ = static_cast<std::uint16_t>((3 * fresh_cost_ + standing.cost + 3) / 4);

    Word* const noted = flight.extend(3 + 2 * layout.size());
    noted[0] = slot;
    noted[1] = take_sample(layout, row, baseline, tick, noted + 3);
    noted[2] = static_cast<Word>(2 * layout.size());
    return true;
}

void Feed::begin_packet(const SnapshotHead& head, Line& line, double now) {
    boarding_.number = line.begin_datagram(packet_, now);
    boarding_.tick = head.tick;
    write_snapshot_head(packet_, head);
    records_.reset();
}

void Feed::end_packet(Line& line, double now, std::vector<std::string>& out) {
    RecordWriter::finish(packet_);
    out.push_back(line.seal_datagram(packet_, now));
    if (boarding_.records.size() == 0) return;
    if (flights_.size() == max_flights) flights_.pop_front();
    flights_.push_back(std::exchange(boarding_, {}));
    if (spare_.empty()) return;
    boarding_.records = std::move(spare_.back());
    spare_.pop_back();
}

void Feed::acknowledge(const Arrivals& arrivals, Tick tick) {
    for (Flight& flight : flights_) {
        if (flight.number > arrivals.newest) break;
        // The client keeps what may become a baseline only for so long.
        const bool counts = tick - flight.tick < memory_ticks;
        if (counts && arrivals.has(flight.number)) land(flight);
        if (!counts || arrivals.has(flight.number) || !arrivals.reaches(flight.number)) retire(flight);
    }
    while (!flights_.empty() && flights_.front().records.size() == 0) flights_.pop_front();
}

void Feed::give_up_flights() {
    flights_.clear();
    spare_.clear();
}

void Feed::land(const Flight& flight) {
    const auto after = [](std::span<const Word> rest) { return rest.empty() ? rest : rest.subspan(3 + rest[2]); };
    std::span<const Word> ahead = flight.records.all();
    for (std::size_t i = 0; i < look_ahead; ++i) ahead = after(ahead);
    for (std::span<const Word> rest = flight.records.all(); !rest.empty(); rest = after(rest), ahead = after(ahead)) {
        if (!ahead.empty()) {
            __builtin_prefetch(&standings_[ahead[0]]);
            prefetch(baselines_[ahead[0]]);
        }
        Standing& standing = standings_[rest[0]];
        if (flight.tick < standing.since || flight.tick <= standing.acknowledged) continue;
        if (standing.phase != Phase::shown) {
            standing = {};
            continue;
        }
        Sample& baseline = baselines_[rest[0]];
        baseline.tick = standing.acknowledged = flight.tick;
        baseline.span = rest[1];
        baseline.words.resize(rest[2]);
        std::copy_n(rest.data() + 3, rest[2], baseline.words.data());
    }
}

void Feed::retire(Flight& flight) {
    if (flight.records.size() == 0) return;
    PlainVector<Word> records = std::exchange(flight.records, {});
    records.shorten(records.size());
    if (spare_.size() < max_spares) spare_.push_back(std::move(records));
}

}  // namespace shoal::detail::net
