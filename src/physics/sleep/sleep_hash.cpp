#include "physics/sleep/sleep_hash.hpp"

#include "physics/support/hash_words.hpp"

namespace shoal::detail {
namespace {

std::uint64_t joint_hash(const World& world, const Joint& joint) {
    const EntityPose a = pose_of_end(world, joint.a);
    const EntityPose b = pose_of_end(world, joint.b);
    return hash_words(vec2(joint.kind, joint.collide), joint.anchor_a, joint.anchor_b, joint.axis, joint.low,
                      joint.high, joint.motor_torque, a.position, a.rotation, b.position, b.rotation) +
           (std::uint64_t{joint.memory.digest} << 32);
}

}  // namespace

// The parts of the hash are added up, so their order does not matter.
std::uint32_t SleepHasher::hash_of(std::uint32_t slot, std::uint32_t contact_count) const {
    const SolverBody& body = bodies[slot];
    std::uint64_t sum = hash_words(body.position, body.rotation, body.inverse_mass, body.inverse_inertia,
                                   bodies.velocity_update(slot).gain);
    if (body.memory.center != vec3(0)) sum += hash_words(body.memory.center);
    index.each_collider_of(body.entity.index, [&](const Proxy& own) {
        sum += own.digest();
        if (!own.shape.is_convex()) return;
        const Bounds near = own.bounds().padded(contact_margin);
        broad.each_bystander(own.entry(near), [&](const Proxy& other) {
            if (!is_dynamic(bodies.role_of(other)) && !other.trigger && other.owner != own.owner &&
                near.overlaps(other.bounds()))
                sum += other.digest_near(own);
        });
    });
    joints.each_joint(body.entity.index,
                      [&](Entity joint, Entity /*other*/) { sum += joint_hash(world, world.get<Joint>(joint)); });
    if (const std::size_t wheels = vehicles.wheels_at(body.entity.index); wheels > 0) sum += mix_bits(wheels);
    return (static_cast<std::uint32_t>(sum >> 40) | 1) << 8 | (contact_count & 0xffU);
}

}  // namespace shoal::detail
