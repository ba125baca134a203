#include "physics/sleep.hpp"

#include <shoal/core/hash.hpp>

namespace shoal::detail {
namespace {

/// Hashes values that consist of 32-bit words and nothing else.
template <class... T>
std::uint64_t stamp_of(const T&... values) {
    std::uint64_t state = 0;
    const auto add = [&]<class V>(const V& value) {
        for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(V) / 4>>(value)) {
            state = (std::rotl(state, 23) ^ word) * 0x9e3779b97f4a7c15;
        }
    };
    (add(values), ...);
    return mix_bits(state);
}

std::uint64_t proxy_stamp(const Proxy& proxy) {
    const Solid& solid = proxy.solid;
    const Collider& collider = *proxy.collider;
    const vec3 kind(solid.kind, solid.planar, collider.trigger);
    return stamp_of(solid.centre, solid.radius, solid.half, solid.axes, kind, collider.friction, collider.layers,
                    collider.mask) +
           (solid.mesh ? solid.mesh->digest() : 0);
}

std::uint64_t tether_stamp(const Tether& tether) {
    const Joint& joint = *tether.joint;
    return stamp_of(vec2(joint.kind, joint.collide), joint.anchor_a, joint.anchor_b, joint.axis, joint.low, joint.high,
                    joint.motor_torque, tether.a.position, tether.a.rotation, tether.b.position, tether.b.rotation);
}

/// The upper 24 bits of a sleep hash. They are never all zero, since 0 means awake.
std::uint32_t upper_bits(std::uint64_t stamp) { return (static_cast<std::uint32_t>(stamp >> 40) | 1) << 8; }

}  // namespace

// The parts of a body's hash are added up, so their order does not matter.
void Sleep::wake_disturbed(Bodies& bodies, const BroadPhase& broad, const Joints& joints, JobSystem& jobs) {
    if (bodies.drowsy_count() == 0) return;
    stamps_.resize(bodies.size());
    jobs.parallel_for(bodies.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const Mover& mover = bodies[slot];
            if (!mover.drowsy()) continue;
            stamps_[slot] = stamp_of(mover.position->value, mover.rotation->value, mover.inverse_mass,
                                     mover.inverse_inertia, bodies.drive(slot).gain);
        }
    });
    const ProxyList& proxies = broad.proxies();
    jobs.parallel_for(proxies.size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t number = begin; number < end; ++number) {
            const std::uint32_t slot = broad.slot_of(number);
            if (bodies[slot].drowsy()) stamps_[slot] += proxy_stamp(proxies[number]);
        }
    });
    for (const BoxPair pair : broad.pairs()) {
        std::uint32_t own = first_of(pair);
        std::uint32_t other = second_of(pair);
        if (bodies[broad.slot_of(other)].dynamic()) std::swap(own, other);
        if (bodies[broad.slot_of(other)].dynamic() || !bodies[broad.slot_of(own)].drowsy()) continue;
        if (proxies[other].collider->trigger || proxies[other].root == proxies[own].root) continue;
        stamps_[broad.slot_of(own)] += proxy_stamp(proxies[other]);
    }
    for (const Tether& tether : joints.all()) {
        for (const std::uint32_t slot : {tether.a.slot, tether.b.slot}) {
            if (tether.is_driven()) bodies[slot].wake();
            if (bodies[slot].drowsy()) stamps_[slot] += tether_stamp(tether);
        }
    }
    for (std::size_t slot = 1; slot < bodies.size(); ++slot) {
        Mover& mover = bodies[slot];
        if (mover.dynamic() && !mover.active && mover.body->memory.slumber >> 8 != upper_bits(stamps_[slot]) >> 8)
            mover.wake();
    }
}

// Path halving keeps the trees flat.
std::uint32_t Sleep::leader_of(std::uint32_t slot) {
    while (islanders_[slot].leader != slot) {
        islanders_[slot].leader = islanders_[islanders_[slot].leader].leader;
        slot = islanders_[slot].leader;
    }
    return slot;
}

void Sleep::settle_islands(Bodies& bodies, std::span<const ContactLink> links, const Joints& joints) {
    if (bodies.drowsy_count() == 0) return;
    islanders_.resize(bodies.size());
    for (std::uint32_t slot = 0; slot < bodies.size(); ++slot) islanders_[slot] = {slot, 0, false};
    const auto tie = [&](std::uint32_t a, std::uint32_t b) {
        if (bodies[a].dynamic() && bodies[b].dynamic()) {
            const std::uint32_t first = leader_of(a);
            const std::uint32_t second = leader_of(b);
            islanders_[std::max(first, second)].leader = std::min(first, second);
        } else if (bodies[bodies[a].dynamic() ? b : a].active) {
            bodies[bodies[a].dynamic() ? a : b].wake();
        }
    };
    for (const ContactLink& link : links) {
        ++islanders_[link.a].contacts;
        ++islanders_[link.b].contacts;
        tie(link.a, link.b);
    }
    for (const Tether& tether : joints.all()) tie(tether.a.slot, tether.b.slot);

    const auto slumber_of = [&](std::uint32_t slot) {
        return upper_bits(stamps_[slot]) | (islanders_[slot].contacts & 0xffU);
    };
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        Mover& mover = bodies[slot];
        if (!mover.dynamic()) continue;
        if (!mover.active && mover.body->memory.slumber != slumber_of(slot)) mover.wake();
        if (!mover.drowsy()) islanders_[leader_of(slot)].restless = true;
    }
    for (std::uint32_t slot = 1; slot < bodies.size(); ++slot) {
        Mover& mover = bodies[slot];
        if (!mover.dynamic()) continue;
        if (islanders_[leader_of(slot)].restless) {
            if (!mover.active) mover.wake();
        } else if (mover.active) {
            mover.active = false;
            mover.body->memory.slumber = slumber_of(slot);
            mover.velocity->value = mover.body->spin = vec3(0);
        }
    }
}

}  // namespace shoal::detail
