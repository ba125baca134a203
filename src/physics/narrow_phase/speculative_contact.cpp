#include "physics/narrow_phase/speculative_contact.hpp"

#include "physics/narrow_phase/time_of_impact.hpp"

namespace shoal::detail {

std::optional<Approach> Approach::of(const WorldShape& a, const SolverBody& body_a, const WorldShape& b,
                                     const SolverBody& body_b) {
    const float slack = contact_slack(body_a, body_b);
    const DistanceResult gap = shape_separation(a, b, slack + body_a.travel_length + body_b.travel_length);
    // Either body may be stopped by a third, so the retreat of one does not shrink the margin.
    const float margin = slack + std::max(glm::dot(body_a.travel, gap.normal), 0.0F) +
                         std::max(-glm::dot(body_b.travel, gap.normal), 0.0F);
    if (!(gap.distance <= margin)) return std::nullopt;

    // A contact plane between the shapes as they are now would also stop a body that is only passing by (a ghost
    // collision). So for a body that also moves sideways, the contact is made at the time of impact.
    const vec3 travel = body_a.travel - body_b.travel;
    const float closing = glm::dot(travel, gap.normal);
    const bool passing = length_squared(travel) - closing * closing > contact_margin * contact_margin;
    if (gap.distance <= slack || closing <= gap.distance || !passing)
        return Approach{gap.distance, vec3(0), gap, margin};
    const std::optional<TimeOfImpact> impact = time_of_impact(a, travel, 1, b);
    if (!impact) return std::nullopt;
    return Approach{gap.distance, travel * impact->time, impact->gap, margin};
}

void Approach::fill(Contact& contact, const Manifold& manifold, vec3 origin_a, vec3 origin_b) const {
    contact.count = static_cast<std::uint32_t>(manifold.count);
    contact.origin = origin_a + lead;
    contact.apart = origin_b - contact.origin;
    contact.normal = manifold.normal;
    contact.drift = lead == vec3(0) ? 0 : large_float;
    for (std::size_t i = 0; i < manifold.count; ++i) {
        const Manifold::Point& point = manifold.points[i];
        contact.points[i] = {point.position - contact.origin, point.distance + glm::dot(lead, manifold.normal)};
    }
}

}  // namespace shoal::detail
