#include "physics/joints.hpp"

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// Starts a joint: records its ends' present relative rotation and anchor distance as its rest state, with no impulses.
void start(const Tether& tether, bool planar) {
    Joint& joint = *tether.joint;
    vec3 apart =
        tether.b.position + tether.b.rotation * joint.anchor_b - tether.a.position - tether.a.rotation * joint.anchor_a;
    if (planar) apart.z = 0;
    joint.memory = {joint.a, joint.b, glm::conjugate(tether.a.rotation) * tether.b.rotation,
                    std::min(glm::length(apart), physics_limit)};
}

}  // namespace

void Joints::gather(World& world, const Bodies& bodies, bool planar) {
    tethers_.clear();
    exempt_.clear();
    refused_ = 0;
    const Ancestry ancestry(world);
    const auto end_at = [&](Entity entity) -> std::optional<Tether::End> {
        if (!entity) return Tether::End{0, vec3(0), no_rotation};
        const std::uint32_t slot = bodies.slot_of(entity);
        if (bodies[slot].role == Mover::Role::refused || (slot == 0 && !world.enabled(entity))) return std::nullopt;
        const Stance stance = ancestry.world_stance(entity);
        if (!is_sound(stance)) return std::nullopt;
        return Tether::End{slot, stance.position, unit(stance.rotation)};
    };
    world.query<Joint, Optional<const SortKey>>().each([&](Entity entity, Joint& joint, const SortKey* key) {
        if (!check_numbers(joint)) {
            ++refused_;
            return;
        }
        const auto a = end_at(joint.a);
        const auto b = end_at(joint.b);
        if (!a || !b) return;
        tethers_.push_back({key_of(entity, key), &joint, *a, *b});
        const JointMemory& memory = joint.memory;
        if (!is_sound(memory.rest) || memory.a != joint.a || memory.b != joint.b) start(tethers_.back(), planar);
        if (!joint.collide && joint.a && joint.b) exempt_.push_back(pair_of(joint.a.index, joint.b.index));
    });
    std::ranges::sort(tethers_, {}, &Tether::key);
    std::ranges::sort(exempt_);
}

void Joints::forget_overflows() const {
    for (const Tether& tether : tethers_) {
        JointMemory& memory = tether.joint->memory;
        if (!(strain_of(memory) <= endless)) memory = {memory.a, memory.b, memory.rest, memory.length};
    }
}

}  // namespace shoal::detail
