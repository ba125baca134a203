#include "ecs/snapshots/schedule_progress.hpp"

#include <set>

#include "ecs/scheduling/schedule_state.hpp"

namespace shoal::serialization {
namespace {

using namespace detail;

/// Visits the systems and groups of all of a world's schedules, each with a name that is unique in the world.
template <class F>
void each_node(const World& world, const F& visit) {
    const std::vector<ScheduleState*>& schedules = WorldInternals::attachments(world).schedules;
    for (std::size_t i = 0; i < schedules.size(); ++i) {
        for (ScheduleNode& node : schedules[i]->nodes) visit(node, i == 0 ? node.name : concat({i, ":", node.name}));
    }
}

struct NamedReader {
    std::size_t slot;
    /// The reader's stored name. Empty for a system outside the simulation, whose position is not restored.
    std::string name;
};

/// The readers of a channel, with names that are the same in another process. A reader that is no system's parameter is
/// named by its position among such readers.
std::vector<NamedReader> readers_of(const World& world, const EventChannelBase& channel) {
    std::vector<NamedReader> readers;
    each_node(world, [&](const ScheduleNode& node, const std::string& name) {
        if (!node.system) return;
        int count = 0;
        for (const SystemRequirements::ReaderSlot& slot : node.system->reader_slots) {
            if (slot.channel != &channel) continue;
            readers.push_back({slot.index, node.is_simulation() ? concat({name, "#", count++}) : ""});
        }
    });
    int others = 0;
    for (const std::size_t slot : channel.readers.used_slots()) {
        if (std::ranges::count(readers, slot, &NamedReader::slot) == 0)
            readers.push_back({slot, concat({"#", others++})});
    }
    return readers;
}

Status add_backlog(ScheduleProgress& progress, const World& world, const EventChannelBase& channel) {
    ScheduleProgress::UnreadEvents backlog;
    std::size_t needed = 0;
    for (NamedReader& each : readers_of(world, channel)) {
        const std::uint64_t unread = channel.readers.unread(each.slot);
        const std::uint64_t missed = channel.readers.missed(each.slot);
        if (each.name.empty() || unread + missed == 0) continue;
        backlog.readers.push_back({std::move(each.name), unread, missed});
        needed = std::max(needed, static_cast<std::size_t>(unread));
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

void restore_channel(const ScheduleProgress& progress, const World& world, EventChannelBase& channel) {
    const auto backlog = std::ranges::find_if(progress.unread_events, [&](const ScheduleProgress::UnreadEvents& each) {
        return each.events.type() == channel.event_type();
    });
    if (backlog == progress.unread_events.end()) return channel.reset(nullptr, 0);

    const ValueArray events = backlog->events.clone();
    channel.reset(events.at(0), events.size());
    for (const NamedReader& each : readers_of(world, channel)) {
        const auto reader = std::ranges::find(backlog->readers, each.name, &ScheduleProgress::Reader::name);
        if (reader != backlog->readers.end()) channel.readers.set_backlog(each.slot, reader->unread, reader->missed);
    }
}

}  // namespace

VersionRanks::VersionRanks(std::vector<Checkpoint> checkpoints) : checkpoints_(std::move(checkpoints)) {
    std::ranges::sort(checkpoints_);
    checkpoints_.erase(std::unique(checkpoints_.begin(), checkpoints_.end()), checkpoints_.end());
}

void prepare(World& world, const char* action) {
    WorldInternals::storage(world).require_unfrozen(action);
    // The loop goes by index, since a system's `create` may add a schedule to the list.
    for (std::size_t i = 0; i < WorldInternals::attachments(world).schedules.size(); ++i) {
        ScheduleState& schedule = *WorldInternals::attachments(world).schedules[i];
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
    for (const EventChannelBase* channel : WorldInternals::attachments(world).channels) {
        if (channel->event_type().transient) continue;
        if (const Status added = add_backlog(progress, world, *channel); !added) return added.error();
    }
    return progress;
}

void require_singletons(World& world, Function<bool(const TypeInfo&, const void*)> is_needed) {
    WorldInternals::attachments(world).relies_on = std::move(is_needed);
}

bool is_required(World& world, const TypeInfo& singleton) {
    WorldAttachments& attachments = WorldInternals::attachments(world);
    bool required = attachments.relies_on &&
                    attachments.relies_on(singleton, WorldInternals::singletons(world).memory_for(singleton));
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
        std::vector<NamedReader> readers;
        for (const EventChannelBase* channel : WorldInternals::attachments(world).channels) {
            if (channel->event_type() == backlog.events.type()) readers = readers_of(world, *channel);
        }
        for (const ScheduleProgress::Reader& reader : backlog.readers) {
            if (reader.unread == 0 || std::ranges::count(readers, reader.name, &NamedReader::name) > 0) continue;
            losses.push_back(concat({"unread events of the type ", backlog.events.type().name,
                                     " are left out, since this program lacks their reader '", reader.name, "'"}));
        }
    }
    return losses;
}

void skip_presentation_events(World& world) {
    for (EventChannelBase* channel : WorldInternals::attachments(world).channels) {
        for (const NamedReader& each : readers_of(world, *channel)) {
            if (!each.name.empty()) continue;
            (channel->readers.is_diverted(each.slot) ? channel->second_queue() : *channel)
                .readers.take_unread(each.slot);
        }
    }
}

}  // namespace shoal::serialization

void shoal::detail::require_no_event_is_being_read(const World& world, const char* action) {
    for (EventChannelBase* channel : WorldInternals::attachments(world).channels) {
        SHOAL_REQUIRE(!channel->readers.is_being_read(), "cannot ", action, " while events of the type ",
                      channel->event_type().name, " are being read. Do it after the loop");
    }
}

void shoal::detail::restore_progress(const ScheduleProgress& progress, Version base,
                                     ScheduleProgress::Rank settled_rank, World& world) {
    using namespace serialization;
    const std::span<const ScheduleProgress::System> known = progress.systems;
    auto expected = known.begin();
    each_node(world, [&](ScheduleNode& node, const std::string& name) {
        if (node.system && node.system->commands) node.system->commands->clear();
        // A filter that is not restored may have derived values in the world from what it saw, which are now gone.
        for (Version* checkpoint : node.system ? std::span(node.system->checkpoints) : std::span<Version*>())
            *checkpoint = 0;
        if (!node.is_simulation()) return;
        const bool in_step = expected != known.end() && expected->name == name;
        const auto found = in_step ? expected : std::ranges::find(known, name, &ScheduleProgress::System::name);
        if (found == known.end()) return;
        expected = found + 1;
        node.enabled = found->switched_on;
        if (!node.system || node.system->checkpoints.size() != found->checkpoints.size()) return;
        for (std::size_t i = 0; i < found->checkpoints.size(); ++i) {
            if (found->checkpoints[i] >= settled_rank) *node.system->checkpoints[i] = base + found->checkpoints[i];
        }
    });
    for (EventChannelBase* channel : WorldInternals::attachments(world).channels) {
        if (!channel->event_type().transient) restore_channel(progress, world, *channel);
    }
}
