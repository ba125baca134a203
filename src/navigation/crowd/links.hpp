#pragma once

#include <shoal/ecs/world.hpp>
#include <shoal/navigation/agent.hpp>
#include <shoal/transform/components.hpp>

#include <map>

#include "navigation/search/surface.hpp"

namespace shoal::detail::nav {

/// A point on the parabola of a link, `progress` of the way from `start` to `end`.
inline vec3 point_on_arc(vec3 start, vec3 end, float arc, float progress) {
    return glm::mix(start, end, progress) + vec3(0, 4 * arc * progress * (1 - progress), 0);
}

/// One tick of the agents on off-mesh links. Give it all that are on one before any that would get on.
class LinkTraffic {
public:
    LinkTraffic(const World& world, const Surface& surface, float dt) : world_(world), surface_(surface), dt_(dt) {}

    /// Moves an agent along its link, and takes it off at the end or if the link is gone.
    void carry(NavAgent& agent, Position& position, Velocity& velocity);
    /// Puts an agent on the link of an arc, if it is near enough and there is room. Returns whether it did.
    bool admit(NavAgent& agent, vec3 position, const Arc& arc);

private:
    const World& world_;
    const Surface& surface_;
    float dt_;
    /// How many agents are on each link.
    std::map<Entity, std::uint32_t> riders_;
};

}  // namespace shoal::detail::nav
