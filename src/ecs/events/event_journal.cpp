#include <shoal/ecs/event_journal.hpp>

#include <shoal/core/value_array.hpp>

#include <algorithm>
#include <cmath>
#include <map>

#include "ecs/scheduling/schedule_state.hpp"

namespace shoal {
namespace {

/// Whether two values agree in all their fields, with some room for real numbers, which any correction shifts a little.
bool are_alike(const Schema& schema, const void* a, const void* b) {
    if (schema.kind == Schema::Kind::record) {
        return std::ranges::all_of(
            schema.fields, [&](const Field& field) { return are_alike(field.schema(), field.in(a), field.in(b)); });
    }
    if (schema.kind == Schema::Kind::list) {
        const Schema::Elements ours = schema.elements(a);
        const Schema::Elements theirs = schema.elements(b);
        const Schema& element = schema.element();
        bool alike = ours.count == theirs.count;
        for (std::size_t offset = 0; alike && offset < ours.count * element.size; offset += element.size) {
            alike = are_alike(element, static_cast<const std::byte*>(ours.first) + offset,
                              static_cast<const std::byte*>(theirs.first) + offset);
        }
        return alike;
    }
    if (same_value(schema, a, b)) return true;
    return schema.kind == Schema::Kind::real &&
           std::abs(schema.read_real(a) - schema.read_real(b)) <= std::max(1.0, std::abs(schema.read_real(a)) / 10);
}

}  // namespace

/// The events of one channel that are not confirmed yet.
class EventJournal::Log final : public detail::EventTap {
public:
    explicit Log(detail::EventChannelBase& channel) : channel_(channel), type_(channel.event_type()) {
        channel.tap = this;
    }
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;

    ~Log() {
        channel_.tap = nullptr;
        for (const std::size_t slot : channel_.readers.used_slots()) {
            if (!channel_.readers.is_diverted(slot)) continue;
            channel_.readers.set_diverted(slot, false);
            channel_.second_queue().readers.remove_reader(slot);
        }
    }

    void set_tick(std::optional<std::uint64_t> tick) { tick_ = tick; }
    void discard() { waiting_.clear(); }

    void take_back(std::uint64_t tick) {
        const auto is_taken_back = [&](const Entry& entry) { return entry.tick >= tick; };
        std::erase_if(waiting_, is_taken_back);
        const auto first = std::ranges::find_if(predicted_, is_taken_back);
        std::move(first, predicted_.end(), std::back_inserter(in_doubt_));
        predicted_.erase(first, predicted_.end());
    }

    void publish(std::uint64_t next_tick, std::uint64_t confirmed_tick) {
        if (!in_doubt_.empty()) match_recurrences();
        // An event in doubt may still recur in a tick that has yet to run.
        std::erase_if(in_doubt_, [&](const Entry& entry) {
            if (!entry.id) return true;
            const bool is_overdue = entry.tick + slack_ticks < next_tick || entry.tick > next_tick + max_lead_ticks;
            if (is_overdue) tell(entry, EventStatus::cancelled, false);
            return is_overdue;
        });
        std::erase_if(predicted_, [&](const Entry& entry) {
            if (entry.tick < confirmed_tick) tell(entry, EventStatus::confirmed, false);
            return entry.tick < confirmed_tick;
        });
        for (Entry& entry : waiting_) {
            const bool is_new = !entry.id;
            const bool is_confirmed = entry.tick < confirmed_tick;
            if (is_new) entry.id = channel_.next_update_id++;
            if (is_new || is_confirmed)
                tell(entry, is_confirmed ? EventStatus::confirmed : EventStatus::predicted, is_new);
            if (!is_confirmed) predicted_.push_back(std::move(entry));
        }
        waiting_.clear();
    }

private:
    /// An event that lies further ahead than this was taken back by a jump in time, and not by a rollback.
    static constexpr std::uint64_t max_lead_ticks = 256;
    /// The most events in doubt that one new event is compared with, which bounds the work when thousands are.
    static constexpr int max_comparisons = 64;

    struct Entry {
        ValueArray event;
        std::uint64_t tick;
        /// A hash of the tick and the value.
        std::uint64_t key;
        /// Empty until presentation has heard of the event, and again once a recurrence has taken the id over.
        std::optional<std::uint64_t> id = {};
    };

    void on_sent(const void* event) override {
        Entry entry{{type_, event, 1}, tick_.value_or(0), 0};
        if (!tick_) {
            entry.id = channel_.next_update_id++;
            return tell(entry, EventStatus::confirmed, true);
        }
        Hasher hasher;
        if (type_.schema) hash_value(hasher, type_.schema(), event);
        entry.key = hasher.add(*tick_).value();
        waiting_.push_back(std::move(entry));
    }

    /// Gives each waiting event that is a recurrence the id of its first occurrence. Most recur exactly, and those are
    /// paired first, so that no event which is only alike takes their place.
    void match_recurrences() {
        std::multimap<std::uint64_t, Entry*> by_key;
        for (Entry& doubted : in_doubt_) by_key.emplace(doubted.key, &doubted);
        for (Entry& entry : waiting_) {
            const auto found = by_key.lower_bound(entry.key);
            if (found == by_key.end() || found->first != entry.key || !are_same(entry, *found->second)) continue;
            entry.id = std::exchange(found->second->id, std::nullopt);
            by_key.erase(found);
        }
        std::multimap<std::uint64_t, Entry*> by_tick;
        for (Entry& doubted : in_doubt_) {
            if (doubted.id) by_tick.emplace(doubted.tick, &doubted);
        }
        for (std::uint64_t distance = 0; distance <= slack_ticks && !by_tick.empty(); ++distance) {
            for (Entry& entry : waiting_) {
                if (!entry.id) match_at(entry, entry.tick - distance, by_tick);
                if (!entry.id && distance > 0) match_at(entry, entry.tick + distance, by_tick);
            }
        }
    }

    void match_at(Entry& entry, std::uint64_t tick, std::multimap<std::uint64_t, Entry*>& by_tick) const {
        auto each = by_tick.lower_bound(tick);
        for (int left = max_comparisons; left > 0 && each != by_tick.end() && each->first == tick; --left, ++each) {
            if (!are_same(entry, *each->second)) continue;
            entry.id = std::exchange(each->second->id, std::nullopt);
            by_tick.erase(each);
            return;
        }
    }

    bool are_same(const Entry& a, const Entry& b) const {
        if (const std::optional<bool> verdict = channel_.are_same(address_of(a), address_of(b))) return *verdict;
        return !type_.schema || are_alike(type_.schema(), address_of(a), address_of(b));
    }

    /// A tag has no storage, and any address will do for one.
    const void* address_of(const Entry& entry) const {
        return type_.size > 0 ? static_cast<const void*>(entry.event.at(0)) : &entry;
    }

    void tell(const Entry& entry, EventStatus status, bool is_new) {
        if (is_new) channel_.second_queue().add_copy(address_of(entry));
        if (channel_.updates)
            channel_.send_update(*channel_.updates, address_of(entry), entry.id.value_or(0), status, is_new);
    }

    detail::EventChannelBase& channel_;
    const TypeInfo& type_;
    /// The tick that is running, if any.
    std::optional<std::uint64_t> tick_;
    /// The events that have been sent since the last `publish`, and those that it has announced as predicted, both in
    /// the order of their ticks.
    std::vector<Entry> waiting_;
    std::vector<Entry> predicted_;
    /// The announced events that have been taken back, and have not recurred so far.
    std::vector<Entry> in_doubt_;
};

EventJournal::EventJournal(World& world) : world_(world) {
    for (const detail::EventChannelBase* channel : detail::WorldInternals::attachments(world).channels)
        SHOAL_REQUIRE(!channel->tap, "this world has an EventJournal already");
    tap_channels();
}

EventJournal::~EventJournal() = default;

void EventJournal::tap_channels() {
    const auto tap = [&](detail::EventChannelBase& channel) {
        const TypeInfo& type = channel.event_type();
        if (!channel.tap && !type.transient && type.operations.copyable)
            logs_.push_back(std::make_unique<Log>(channel));
        return channel.tap != nullptr;
    };
    const detail::WorldAttachments& attachments = detail::WorldInternals::attachments(world_);
    for (detail::EventChannelBase* channel : attachments.channels) {
        if (channel->updates) tap(*channel);
    }
    for (detail::ScheduleState* schedule : attachments.schedules) {
        if (!schedule->sort()) continue;
        for (const detail::ScheduleNode& node : schedule->nodes) {
            if (!node.system || node.system->reader_slots.empty() || node.is_simulation()) continue;
            for (const auto& [channel, slot] : node.system->reader_slots) {
                if (channel->readers.is_diverted(slot) || !tap(*channel)) continue;
                channel->second_queue().readers.open(slot);
                channel->readers.set_diverted(slot, true);
            }
        }
    }
}

void EventJournal::begin_tick(std::uint64_t tick) {
    tap_channels();
    for (const std::unique_ptr<Log>& log : logs_) log->set_tick(tick);
}

void EventJournal::end_tick() {
    for (const std::unique_ptr<Log>& log : logs_) log->set_tick(std::nullopt);
}

void EventJournal::take_back(std::uint64_t tick) {
    for (const std::unique_ptr<Log>& log : logs_) log->take_back(tick);
}

void EventJournal::discard() {
    for (const std::unique_ptr<Log>& log : logs_) log->discard();
}

void EventJournal::publish(std::uint64_t next_tick, std::uint64_t confirmed_tick) {
    for (const std::unique_ptr<Log>& log : logs_) log->publish(next_tick, confirmed_tick);
}

}  // namespace shoal
