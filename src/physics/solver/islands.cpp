#include "physics/solver/islands.hpp"

#include "physics/solver/soft_constraint.hpp"

namespace shoal::detail {
namespace {

/// An island is refined only as far as its constraints, times the factor, stay below this. That bounds what one pebble
/// can add to the cost of a large pile.
constexpr std::uint32_t refinement_budget = 4096;

/// How many times stiffer than usual a body's constraints must be, in an island whose heaviest body has this inverse
/// mass. A constraint gives way in proportion to the ratio of the load to the body's own mass, and that shows in
/// proportion to how small the body is. At the usual stiffness a cube of 1 m bears 32 times its mass, and one of 12 cm
/// a small stack of its like.
float demand_of(const SolverBody& body, float least_inverse_mass) {
    constexpr float radius_of_a_cube = 0.87F;
    return std::max(body.inverse_mass / least_inverse_mass, 4.0F) / 32 * radius_of_a_cube /
           std::min(body.bounding_radius, radius_of_a_cube);
}

}  // namespace

void Islands::update(SolverBodies& bodies, std::span<const ContactLink> links, std::span<const JointConstraint> joints,
                     const SleepHasher& hasher, const PhysicsSettings& settings, JobSystem& jobs) {
    sleepers_.clear();
    bool any_has_rested = false;
    float least_inverse_mass = large_float;
    SolverBody neediest{.bounding_radius = large_float};
    for (std::size_t slot = 1; slot < bodies.size(); ++slot) {
        const SolverBody& body = bodies[slot];
        if (body.role != Role::awake) continue;
        any_has_rested |= body.ready_to_sleep();
        least_inverse_mass = std::min(least_inverse_mass, body.inverse_mass);
        neediest.inverse_mass = std::max(neediest.inverse_mass, body.inverse_mass);
        neediest.bounding_radius = std::min(neediest.bounding_radius, body.bounding_radius);
    }
    const bool may_refine = demand_of(neediest, least_inverse_mass) > 1;
    if (!any_has_rested && !may_refine) return;
    connect(bodies, links, joints);
    if (any_has_rested) find_sleepers(bodies, hasher, settings.substeps, jobs);
    if (may_refine) refine(bodies, settings.substeps);
}

void Islands::connect(SolverBodies& bodies, std::span<const ContactLink> links,
                      std::span<const JointConstraint> joints) {
    sets_.reset(bodies.size());
    islands_.assign(bodies.size(), {});
    contact_counts_.assign(bodies.size(), 0);
    // Each body first gathers its own share in its own element of `islands_`.
    const auto add = [&](std::uint32_t a, std::uint32_t b, bool is_driven) {
        if (bodies[a].role != Role::awake) std::swap(a, b);
        ++islands_[a].constraints;
        if (bodies[b].role == Role::awake) sets_.unite(a, b);
        if (is_driven || bodies[b].role == Role::moving_kinematic) bodies[a].memory.rested = 0;
    };
    for (const ContactLink& link : links) {
        ++contact_counts_[link.a];
        ++contact_counts_[link.b];
        add(link.a, link.b, false);
    }
    for (const JointConstraint& constraint : joints) add(constraint.a, constraint.b, constraint.is_driven);

    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        if (bodies[slot].role != Role::awake) continue;
        const std::uint32_t root = sets_.root_of(slot);
        Island& island = islands_[root];
        island.stays_awake |= !bodies[slot].ready_to_sleep();
        ++island.bodies;
        if (root != slot) island.constraints += islands_[slot].constraints;
        island.least_inverse_mass = std::min(island.least_inverse_mass, bodies[slot].inverse_mass);
    }
}

void Islands::find_sleepers(const SolverBodies& bodies, const SleepHasher& hasher, int substeps, JobSystem& jobs) {
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        if (bodies[slot].role != Role::awake || islands_[sets_.root_of(slot)].stays_awake) continue;
        const vec3 fall = bodies.velocity_update(slot).gain * static_cast<float>(substeps);
        sleepers_.push_back({slot, 0, bodies.states()[slot].velocity, fall});
    }
    jobs.parallel_for(sleepers_.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (Sleeper& sleeper : std::span(sleepers_).subspan(begin, end - begin))
            sleeper.hash = hasher.hash_of(sleeper.slot, contact_counts_[sleeper.slot]);
    });
}

void Islands::put_to_sleep(SolverBodies& bodies) {
    for (const Sleeper& sleeper : sleepers_) {
        SolverBody& body = bodies[sleeper.slot];
        const BodyState& state = bodies.states()[sleeper.slot];
        // Under weak gravity, a body that has begun to fall is still slow.
        const bool falls = glm::dot(state.velocity - sleeper.velocity, sleeper.fall) > length_squared(sleeper.fall) / 2;
        if (falls || body.top_speed(state) > resting_speed) body.memory.rested = 0;
        islands_[sets_.root_of(sleeper.slot)].stays_awake |= !body.ready_to_sleep();
    }
    for (const Sleeper& sleeper : sleepers_) {
        if (!islands_[sets_.root_of(sleeper.slot)].stays_awake) bodies.put_to_sleep(sleeper.slot, sleeper.hash);
    }
}

void Islands::refine(SolverBodies& bodies, int substeps) {
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        if (bodies[slot].role != Role::awake) continue;
        Island& island = islands_[sets_.root_of(slot)];
        island.demand = std::max(island.demand, demand_of(bodies[slot], island.least_inverse_mass));
    }
    // Twice the substeps make a constraint four times as stiff. Those who ask for fewer than usual have chosen
    // softness.
    const float ratio = std::max(static_cast<float>(substeps) / static_cast<float>(PhysicsSettings().substeps), 1.0F);
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        const Island& island = islands_[sets_.root_of(slot)];
        if (bodies[slot].role != Role::awake || island.bodies < 2) continue;
        std::uint8_t& level = bodies[slot].refinement;
        while (level < max_refinement && ratio * ratio * static_cast<float>(1 << 2 * level) < island.demand) {
            if (substeps << (level + 1) > PhysicsSettings::max_substeps ||
                island.constraints > refinement_budget >> (level + 1))
                break;
            ++level;
        }
    }
}

}  // namespace shoal::detail
