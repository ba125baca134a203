#include "ecs/schedule_progress.hpp"

#include <set>

#include "ecs/schedule_state.hpp"

namespace shoal::serialization {
namespace {

using namespace detail;

/// Visits the systems and groups of a world's schedules. A name is unique in the world.
template <class F>
void each_node(const World& world, const F& visit) {
    const std::vector<ScheduleState*>& schedules = Inside::followers(world).schedules;
    for (std::size_t i = 0; i < schedules.size(); ++i) {
        for (ScheduleNode& node : schedules[i]->nodes) visit(node, i == 0 ? node.name : concat({i, ":", node.name}));
    }
}

struct NamedSeat {
    std::size_t seat;
    /// Empty for a system that is not turned back.
    std::string name;
};

/// A reader that is no system's parameter is known by its place among those.
std::vector<NamedSeat> seats_of(const World& world, const AnyChannel& channel) {
    std::vector<NamedSeat> seats;
    each_node(world, [&](const ScheduleNode& node, const std::string& name) {
        if (!node.system) return;
        int count = 0;
        for (const Needs::Seat& seat : node.system->seats) {
            if (seat.channel != &channel) continue;
            seats.push_back({seat.index, node.is_simulation() ? concat({name, "#", count++}) : ""});
        }
    });
    int others = 0;
    for (const std::size_t seat : channel.readers.taken_seats()) {
        if (std::ranges::count(seats, seat, &NamedSeat::seat) == 0) seats.push_back({seat, concat({"#", others++})});
    }
    return seats;
}

Status add_backlog(ScheduleProgress& progress, const World& world, const AnyChannel& channel) {
    ScheduleProgress::UnreadEvents backlog;
    std::size_t needed = 0;
    for (NamedSeat& each : seats_of(world, channel)) {
        const std::uint64_t unread = channel.readers.unread(each.seat);
        const std::uint64_t missed = channel.readers.missed(each.seat);
        if (each.name.empty() || unread + missed == 0) continue;
        backlog.readers.push_back({std::move(each.name), unread, missed});
        needed = std::max<std::size_t>(needed, unread);
    }
    if (backlog.readers.empty()) return {};
    const TypeInfo& type = channel.event_type();
    if (needed > 0 && !type.operations.copyable) {
        return Error{concat({"events of the type ", type.name, " are waiting to be read, and cannot be copied"})};
    }
    backlog.events = ValueArray(type, channel.newest(needed), needed);
    progress.unread_events.push_back(std::move(backlog));
    return {};
}

void return_channel(const ScheduleProgress& progress, const World& world, AnyChannel& channel) {
    const auto backlog = std::ranges::find_if(progress.unread_events, [&](const ScheduleProgress::UnreadEvents& each) {
        return each.events.type() == channel.event_type();
    });
    if (backlog == progress.unread_events.end()) return channel.start_over(nullptr, 0);

    const ValueArray events = backlog->events.clone();
    channel.start_over(events.at(0), events.size());
    for (const NamedSeat& each : seats_of(world, channel)) {
        const auto reader = std::ranges::find(backlog->readers, each.name, &ScheduleProgress::Reader::name);
        if (reader != backlog->readers.end()) channel.readers.turn_back(each.seat, reader->unread, reader->missed);
    }
}

}  // namespace

VersionRanks::VersionRanks(std::vector<Checkpoint> checkpoints) : checkpoints_(std::move(checkpoints)) {
    std::ranges::sort(checkpoints_);
    checkpoints_.erase(std::unique(checkpoints_.begin(), checkpoints_.end()), checkpoints_.end());
}

void prepare(World& world, const char* action) {
    Inside::storage(world).require_unfrozen(action);
    // By index, since a system's `create` may make a schedule.
    for (std::size_t i = 0; i < Inside::followers(world).schedules.size(); ++i) {
        ScheduleState& schedule = *Inside::followers(world).schedules[i];
        schedule.sort().require();
        if (!schedule.running && schedule.plans.empty()) schedule.create_systems(world);
    }
}

Result<ScheduleProgress> capture_progress(const World& world, VersionRanks& ranks) {
    std::vector<Checkpoint> checkpoints;
    const ScheduleNode* waiting = nullptr;
    each_node(world, [&](const ScheduleNode& node, const std::string& /*name*/) {
        if (!node.system || !node.is_simulation()) return;
        if (!waiting && node.system->commands && !node.system->commands->empty()) waiting = &node;
        for (const Version* checkpoint : node.system->checkpoints) checkpoints.push_back(Checkpoint{*checkpoint});
    });
    if (waiting) {
        return Error{concat({"the commands of system '", waiting->name,
                             "' are still waiting to be applied. Apply them within the tick that records them, and "
                             "capture or save the world between ticks"})};
    }
    ranks = VersionRanks(std::move(checkpoints));

    ScheduleProgress progress{.top_rank = ranks(Checkpoint{UINT64_MAX})};
    each_node(world, [&](const ScheduleNode& node, const std::string& name) {
        if (!node.is_simulation()) return;
        ScheduleProgress::System& system = progress.systems.emplace_back(ScheduleProgress::System{name, node.enabled});
        if (!node.system) return;
        for (const Version* checkpoint : node.system->checkpoints)
            system.checkpoints.push_back(ranks(Checkpoint{*checkpoint}));
    });
    for (const AnyChannel* channel : Inside::followers(world).channels) {
        if (channel->event_type().transient) continue;
        if (const Status added = add_backlog(progress, world, *channel); !added) return added.error();
    }
    return progress;
}

void require_singletons(World& world, Function<bool(const TypeInfo&, const void*)> is_needed) {
    Inside::followers(world).relies_on = std::move(is_needed);
}

bool is_required(World& world, const TypeInfo& singleton) {
    Followers& followers = Inside::followers(world);
    bool required = followers.relies_on && followers.relies_on(singleton, Inside::singletons(world).home_of(singleton));
    each_node(world, [&](const ScheduleNode& node, const std::string& /*name*/) {
        if (!node.system || node.only_if_matched || !node.effectively_enabled()) return;
        for (const TypeInfo* type : node.system->singletons) required = required || *type == singleton;
    });
    return required;
}

std::vector<std::string> what_would_be_lost(const ScheduleProgress& progress, const World& world) {
    std::set<std::string> systems;
    each_node(world, [&](const ScheduleNode& node, const std::string& name) {
        if (node.is_simulation()) systems.insert(name);
    });
    std::vector<std::string> losses;
    for (const ScheduleProgress::System& system : progress.systems) {
        if (system.switched_on || systems.contains(system.name)) continue;
        losses.push_back(
            concat({"the system '", system.name, "' was switched off, but this program has none of that name"}));
    }
    for (const ScheduleProgress::UnreadEvents& backlog : progress.unread_events) {
        std::vector<NamedSeat> seats;
        for (const AnyChannel* channel : Inside::followers(world).channels) {
            if (channel->event_type() == backlog.events.type()) seats = seats_of(world, *channel);
        }
        for (const ScheduleProgress::Reader& reader : backlog.readers) {
            if (reader.unread == 0 || std::ranges::count(seats, reader.name, &NamedSeat::name) > 0) continue;
            losses.push_back(concat({"unread events of the type ", backlog.events.type().name,
                                     " are left out, since this program lacks their reader '", reader.name, "'"}));
        }
    }
    return losses;
}

void skip_presentation_events(World& world) {
    for (AnyChannel* channel : Inside::followers(world).channels) {
        for (const NamedSeat& each : seats_of(world, *channel)) {
            if (each.name.empty()) channel->readers.take_unread(each.seat);
        }
    }
}

}  // namespace shoal::serialization

void shoal::detail::restore_progress(const ScheduleProgress& progress, Version base, World& world) {
    using namespace serialization;
    const std::span<const ScheduleProgress::System> known = progress.systems;
    auto expected = known.begin();
    each_node(world, [&](ScheduleNode& node, const std::string& name) {
        if (node.system && node.system->commands) node.system->commands->clear();
        if (!node.is_simulation()) return;
        const bool in_step = expected != known.end() && expected->name == name;
        const auto found = in_step ? expected : std::ranges::find(known, name, &ScheduleProgress::System::name);
        if (found == known.end()) return;
        expected = found + 1;
        node.enabled = found->switched_on;
        // A system that has other queries now keeps its old checkpoints, and so sees everything as changed.
        if (!node.system || node.system->checkpoints.size() != found->checkpoints.size()) return;
        for (std::size_t i = 0; i < found->checkpoints.size(); ++i) {
            *node.system->checkpoints[i] = base + found->checkpoints[i];
        }
    });
    for (AnyChannel* channel : Inside::followers(world).channels) {
        if (!channel->event_type().transient) return_channel(progress, world, *channel);
    }
}
