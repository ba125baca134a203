#pragma once

#include <shoal/core/result.hpp>
#include <shoal/navigation/detail/passages.hpp>

namespace shoal {
namespace detail::nav {

/// A goal of a flow field, and where it stood.
struct FlowGoal {
    Entity entity;
    vec3 position{0};

    friend bool operator==(const FlowGoal&, const FlowGoal&) = default;
};
SHOAL_DETAIL_DESCRIBE(FlowGoal, entity, position);

/// All that one version of a flow field follows from. The field itself is a cache.
struct FlowInputs {
    std::vector<FlowGoal> goals;
    Passages passages;
    float congestion = 0;
    /// For each polygon, how much of it agents have covered lately. Empty without congestion.
    std::vector<std::uint16_t> crowding;

    friend bool operator==(const FlowInputs&, const FlowInputs&) = default;
};
SHOAL_DETAIL_DESCRIBE(FlowInputs, goals, passages, congestion, crowding);

/// A flow field is double-buffered: agents follow one version while the next is worked out.
struct FlowMemory {
    FlowInputs followed;
    FlowInputs next;
    /// For how many ticks `next` has been worked on.
    std::uint32_t age = 0;
};
SHOAL_DETAIL_DESCRIBE(FlowMemory, followed, next, age);

}  // namespace detail::nav

/// A flow field, on any entity: the way to the nearest goal from every polygon, shared by all agents that name the
/// entity as their `flow`. It follows goals, obstacles and links as they change, a few ticks late.
struct FlowField {
    static constexpr std::size_t max_goals = 1024;

    /// The entities to go to. One that is dead or disabled, or has no Position, is ignored.
    std::vector<Entity> goals;
    /// A metre through a packed crowd counts as this many metres more, so that crowds spread out and take other routes.
    /// With 0 each agent takes the shortest way.
    float congestion = 2;

    detail::nav::FlowMemory memory = {};

    Status shoal_validate() const;
};
SHOAL_REFLECT(FlowField, goals, congestion, memory);

}  // namespace shoal
