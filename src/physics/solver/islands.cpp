#include "physics/solver/islands.hpp"

#include <shoal/core/hash.hpp>

namespace shoal::detail {
namespace {

/// Hashes values that consist of 32-bit words and nothing else.
template <class... T>
std::uint64_t hash_words(const T&... values) {
    std::uint64_t state = 0;
    const auto add = [&]<class V>(const V& value) {
        for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(V) / 4>>(value)) {
            state = (std::rotl(state, 23) ^ word) * 0x9e3779b97f4a7c15;
        }
    };
    (add(values), ...);
    return mix_bits(state);
}

std::uint64_t proxy_hash(const Proxy& proxy) {
    const WorldShape& shape = proxy.shape;
    const Collider& collider = *proxy.collider;
    const vec3 kind(shape.kind, shape.planar, collider.trigger);
    return hash_words(shape.center, shape.radius, shape.half, shape.axes, kind, collider.friction, collider.layers,
                      collider.mask) +
           (shape.mesh ? shape.mesh->digest() : 0);
}

std::uint64_t joint_hash(const JointConstraint& constraint) {
    const Joint& joint = *constraint.joint;
    return hash_words(vec2(joint.kind, joint.collide), joint.anchor_a, joint.anchor_b, joint.axis, joint.low,
                      joint.high, joint.motor_torque, constraint.a.position, constraint.a.rotation,
                      constraint.b.position, constraint.b.rotation);
}

/// The upper 24 bits of a sleep hash. They are never all zero, since 0 means awake.
std::uint32_t upper_bits(std::uint64_t hash) { return (static_cast<std::uint32_t>(hash >> 40) | 1) << 8; }

}  // namespace

// The parts of a body's hash are added up, so their order does not matter.
void Islands::wake_disturbed(SolverBodies& bodies, const BroadPhase& broad, const JointConstraints& joints,
                             JobSystem& jobs) {
    if (bodies.ready_to_sleep_count() == 0) return;
    hashes_.resize(bodies.size());
    jobs.parallel_for(bodies.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const SolverBody& solver_body = bodies[slot];
            if (!solver_body.ready_to_sleep()) continue;
            hashes_[slot] =
                hash_words(solver_body.position->value, solver_body.rotation->value, solver_body.inverse_mass,
                           solver_body.inverse_inertia, bodies.velocity_update(slot).gain);
        }
    });
    const ProxyList& proxies = broad.proxies();
    jobs.parallel_for(proxies.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t id = begin; id < end; ++id) {
            const std::uint32_t slot = broad.slot_of(id);
            if (bodies[slot].ready_to_sleep()) hashes_[slot] += proxy_hash(proxies[id]);
        }
    });
    for (const IdPair pair : broad.pairs()) {
        std::uint32_t own = first_of(pair);
        std::uint32_t other = second_of(pair);
        if (bodies[broad.slot_of(other)].dynamic()) std::swap(own, other);
        if (bodies[broad.slot_of(other)].dynamic() || !bodies[broad.slot_of(own)].ready_to_sleep()) continue;
        if (proxies[other].collider->trigger || proxies[other].root == proxies[own].root) continue;
        hashes_[broad.slot_of(own)] += proxy_hash(proxies[other]);
    }
    for (const JointConstraint& constraint : joints.all()) {
        for (const std::uint32_t slot : {constraint.a.slot, constraint.b.slot}) {
            if (constraint.is_driven()) bodies[slot].wake();
            if (bodies[slot].ready_to_sleep()) hashes_[slot] += joint_hash(constraint);
        }
    }
    for (std::size_t slot = 1; slot < bodies.size(); ++slot) {
        SolverBody& solver_body = bodies[slot];
        if (solver_body.dynamic() && !solver_body.active &&
            solver_body.body->memory.slumber >> 8 != upper_bits(hashes_[slot]) >> 8)
            solver_body.wake();
    }
}

// Union-find with path halving, which keeps the trees flat.
std::uint32_t Islands::find_root(std::uint32_t slot) {
    while (nodes_[slot].parent != slot) {
        nodes_[slot].parent = nodes_[nodes_[slot].parent].parent;
        slot = nodes_[slot].parent;
    }
    return slot;
}

void Islands::update_sleep(SolverBodies& bodies, std::span<const ContactLink> links, const JointConstraints& joints) {
    if (bodies.ready_to_sleep_count() == 0) return;
    nodes_.resize(bodies.size());
    for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) nodes_[slot] = {slot, 0, false};
    const auto unite = [&](std::uint32_t a, std::uint32_t b) {
        if (bodies[a].dynamic() && bodies[b].dynamic()) {
            const std::uint32_t first = find_root(a);
            const std::uint32_t second = find_root(b);
            nodes_[std::max(first, second)].parent = std::min(first, second);
        } else if (bodies[bodies[a].dynamic() ? b : a].active) {
            bodies[bodies[a].dynamic() ? a : b].wake();
        }
    };
    for (const ContactLink& link : links) {
        ++nodes_[link.a].contacts;
        ++nodes_[link.b].contacts;
        unite(link.a, link.b);
    }
    for (const JointConstraint& constraint : joints.all()) unite(constraint.a.slot, constraint.b.slot);

    const auto sleep_hash_of = [&](std::uint32_t slot) {
        return upper_bits(hashes_[slot]) | (nodes_[slot].contacts & 0xffU);
    };
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        SolverBody& solver_body = bodies[slot];
        if (!solver_body.dynamic()) continue;
        if (!solver_body.active && solver_body.body->memory.slumber != sleep_hash_of(slot)) solver_body.wake();
        if (!solver_body.ready_to_sleep()) nodes_[find_root(slot)].stays_awake = true;
    }
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        SolverBody& solver_body = bodies[slot];
        if (!solver_body.dynamic()) continue;
        if (nodes_[find_root(slot)].stays_awake) {
            if (!solver_body.active) solver_body.wake();
        } else if (solver_body.active) {
            solver_body.active = false;
            solver_body.body->memory.slumber = sleep_hash_of(slot);
            solver_body.velocity->value = solver_body.body->spin = vec3(0);
        }
    }
}

}  // namespace shoal::detail
