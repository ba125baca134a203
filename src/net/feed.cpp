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
constexpr std::size_t max_spares = 32;

/// What a packet takes beside its records.
constexpr double overhead_bytes = carrier_bytes + Line::seal_bytes + 20;

double bits_for_records(double budget_bytes) {
    const double packets = std::ceil(budget_bytes / (max_payload + overhead_bytes));
    return 8 * std::min(budget_bytes - packets * overhead_bytes, max_snapshot_bytes);
}

}  // namespace

Feed::Urgency Feed::assess(const Ledger::Spot& spot, Standing& standing, const Request& request) const {
    const Tick tick = request.head.tick;
    const bool is_avatar = spot.id == request.avatar;
    const bool is_known = standing.phase == Phase::shown && standing.id == spot.id;
    const float remoteness = glm::distance(spot.position, request.viewpoint) / spot.range;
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
void Feed::write(const Ledger& ledger, const Request& request, Line& line, double now, std::vector<std::string>& out) {
    const std::span<const Ledger::Spot> spots = ledger.spots();
    standings_.resize(spots.size());
    baselines_.resize(spots.size());
    urgencies_.resize(spots.size());
    std::array<std::uint32_t, highest_urgency + 1> costs{};
    for (std::size_t slot = 0; slot < spots.size(); ++slot) {
        Standing& standing = standings_[slot];
        const Urgency urgency = urgencies_[slot] = assess(spots[slot], standing, request);
        costs[urgency] += standing.cost > 0 ? standing.cost : fresh_cost_;
    }
    const double budget = bits_for_records(request.budget_bytes);
    double left = budget - costs[highest_urgency];
    Urgency lowest = highest_urgency - 1;
    for (; lowest > 1 && costs[lowest] <= left; --lowest) left -= costs[lowest];

    // Only where costs have been guessed far too low does this leave any out, and then they are known next time.
    double overdraft = 2 * budget + 8 * max_payload;
    begin_packet(request.head, line, now);
    for (std::uint32_t slot = 0; slot < spots.size(); ++slot) {
        const Urgency urgency = urgencies_[slot];
        if (urgency < lowest || (urgency == lowest && left <= 0) || (overdraft <= 0 && urgency != highest_urgency))
            continue;
        while (!write_record(ledger, slot, request)) {
            end_packet(line, now, out);
            begin_packet(request.head, line, now);
        }
        overdraft -= standings_[slot].cost;
        if (urgency == lowest) left -= standings_[slot].cost;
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
    std::vector<Word>& flight = boarding_.records;
    if (standing.phase == Phase::leaving) {
        if (!records_.write(packet_, {slot, true}, nullptr, nullptr)) return false;
        standing.sent = tick;
        flight.insert(flight.end(), {slot, 0, 0});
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

    sample_.assign(tick, layout, row, baseline);
    flight.insert(flight.end(), {slot, sample_.span, static_cast<Word>(sample_.words.size())});
    flight.insert(flight.end(), sample_.words.begin(), sample_.words.end());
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
    if (boarding_.records.empty()) return;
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
    while (!flights_.empty() && flights_.front().records.empty()) flights_.pop_front();
}

void Feed::land(const Flight& flight) {
    for (std::span rest(flight.records); !rest.empty(); rest = rest.subspan(3 + rest[2])) {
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
    std::vector<Word> records = std::exchange(flight.records, {});
    records.clear();
    if (records.capacity() > 0 && spare_.size() < max_spares) spare_.push_back(std::move(records));
}

}  // namespace shoal::detail::net
