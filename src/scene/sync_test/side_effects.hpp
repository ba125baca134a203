#pragma once

#include <shoal/ecs/untyped/events.hpp>
#include <shoal/ecs/world.hpp>
#include <shoal/scene/compare.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

// The part of the simulation's state that no state hash covers: events, and which systems are switched on.
namespace shoal::detail {

/// What one system has done beside changing the world.
struct SideEffects {
    /// The events of one type, in the encoding of saves. Those of an unreflected type are empty.
    struct Events {
        const TypeInfo* type;
        std::vector<std::string> values;
    };

    /// By the index of the channel, for the channels that have any.
    std::map<std::size_t, Events> events;
    /// The systems and groups that were switched, each with its new state.
    std::map<std::string, bool, std::less<>> switches;
};

/// The first way in which `a` differs from `b`.
std::optional<WorldDifference> side_effect_difference(const SideEffects& a, const SideEffects& b);

/// Collects side effects during one tick.
class SideEffectWatch {
public:
    /// Watches the world's first `channels` event channels.
    SideEffectWatch(World& world, std::size_t channels) : events_(world, channels) {}

    void note_switch(std::string_view name, bool enabled) { effects_.switches[std::string(name)] = enabled; }
    /// The side effects since the last call.
    SideEffects take();

private:
    untyped::EventWatch events_;
    SideEffects effects_;
};

/// What waits for the simulation between two ticks.
class PendingWork {
public:
    PendingWork() = default;
    /// Empty for a world that cannot be captured.
    explicit PendingWork(const World& world);

    /// The first change since `before`.
    std::optional<WorldDifference> difference_from(const PendingWork& before) const;

private:
    /// Whether each system and group is switched on.
    std::map<std::string, bool> switches_;
    /// The number of unread events, by their type's name and their reader's.
    std::map<std::pair<std::string, std::string>, std::uint64_t> unread_;
};

}  // namespace shoal::detail
