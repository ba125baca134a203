#include "navigation/crowd/links.hpp"

#include <shoal/navigation/link.hpp>

namespace shoal::detail::nav {

void LinkTraffic::carry(NavAgent& agent, Position& position, Velocity& velocity) {
    const auto* const link = world_.try_get<NavLink>(agent.link);
    if (!link || !link->shoal_validate()) {
        agent.leave_link();
        return;
    }
    agent.status = NavStatus::on_link;
    agent.knockback = vec3(0);
    ++riders_[agent.link];
    if (link->manual) return;

    const float length = std::max(glm::distance(agent.link_start, agent.link_end), 1e-3F);
    float& progress = agent.memory.progress;
    progress = std::min(progress + link->speed * dt_ / length, 1.0F);
    const vec3 next =
        point_on_arc(agent.link_start, agent.link_end, link->arc, progress) + vec3(0, agent.base_offset, 0);
    velocity.value = (next - position.value) / dt_;
    position.value = next;
    if (progress == 1) agent.leave_link();
}

bool LinkTraffic::admit(NavAgent& agent, vec3 position, const Arc& arc) {
    // A flow field is some ticks old, so the link may have been switched off or moved since.
    const auto is_same = [&](const Arc& other) { return other.link == arc.link && other.start == arc.start; };
    const auto present = std::ranges::equal_range(surface_.passages.arcs, arc.from, {}, &Arc::from);
    const auto now = std::ranges::find_if(present, is_same);
    if (now == present.end() || agent.memory.altitude > 0) return false;
    const auto& link = world_.get<NavLink>(arc.link);
    const vec2 offset = flat(position - arc.start);
    if (squared(offset) > link.radius * link.radius || riders_[arc.link] >= link.capacity) return false;

    ++riders_[arc.link];
    agent.status = NavStatus::on_link;
    agent.link = arc.link;
    agent.link_start = position - vec3(0, agent.base_offset, 0);
    agent.link_end = surface_.slide({now->end, now->to}, flat(now->end) + offset).point;
    agent.memory = {};
    return true;
}

}  // namespace shoal::detail::nav
