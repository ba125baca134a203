#pragma once

#include <shoal/physics/body.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/proxies.hpp"

namespace shoal::detail {

/// A body may sleep once it has hardly moved for this many seconds.
inline constexpr float time_to_sleep = 0.5F;

/// All that the solver changes of a body, in one cache line. The fourth numbers are padding.
struct alignas(64) Motion {
    alignas(16) vec3 velocity;
    alignas(16) vec3 spin;
    /// How far it has moved and turned in this tick.
    alignas(16) vec3 shift;
    alignas(16) vec3 turn;
};

/// What does not change of a body within a tick.
struct Mover {
    enum class Role : std::uint8_t { still, kinematic, dynamic, refused };

    mat3 inverse_inertia{0};
    float inverse_mass = 0;
    /// How far it is likely to go in this tick, and how far its spin may move its surface.
    vec3 travel{0};
    float sway = 0;
    Role role = Role::still;
    /// Dynamic and not asleep, or kinematic and in motion.
    bool active = false;

    /// From its origin to its furthest point.
    float extent = 0;
    Body* body = nullptr;
    Position* position = nullptr;
    Rotation* rotation = nullptr;
    Velocity* velocity = nullptr;

    bool dynamic() const { return role == Role::dynamic; }
    bool drowsy() const { return dynamic() && body->memory.rested >= time_to_sleep; }

    void wake() {
        if (!dynamic()) return;
        body->memory.rested = 0;
        body->memory.slumber = 0;
        active = true;
    }
};

/// What a substep does to a body's velocity and spin: it adds the gain, and then keeps a share.
struct Drive {
    vec3 gain;
    float keep;
    vec3 spin_gain;
    float spin_keep;
};

/// A tick's copy of the bodies, each in a *slot*. Slot 0 stands for all that has no Body. Their order decides nothing.
class Bodies {
public:
    /// Takes in the bodies, their forces and their impulses. It adds the components that they lack.
    void gather(World& world, const PhysicsSettings& settings, float dt);

    /// The two halves of a substep.
    void accelerate(std::size_t begin, std::size_t end);
    void advance(std::size_t begin, std::size_t end, float seconds);

    /// Writes the motion of the active ones to their components.
    void deliver(JobSystem& jobs, const PhysicsSettings& settings, float dt);

    /// Pushes last one tick also where they were not applied, so a wrong one costs its body no more than that.
    void drop_refused_pushes(World& world) const;

    std::size_t size() const { return movers_.size(); }
    std::uint32_t slot_of(Entity entity) const;

    Mover& operator[](std::size_t slot) const { return movers_[slot]; }
    Motion* motions() const { return motions_.data(); }
    const Drive& drive(std::size_t slot) const { return drives_[slot]; }

    std::size_t refused_count() const { return refused_; }
    std::size_t drowsy_count() const { return drowsy_; }

private:
    PlainVector<Mover> movers_;
    PlainVector<Motion> motions_;
    PlainVector<Drive> drives_;
    /// By entity index. An entry counts only if that slot has the entity.
    std::vector<std::uint32_t> slots_;
    PlainVector<Entity> entities_;
    bool planar_ = false;
    std::atomic<std::size_t> refused_ = 0;
    std::atomic<std::size_t> drowsy_ = 0;
};

/// `rotation`, turned further about a vector by its length in radians.
quat turned(quat rotation, vec3 turn);

}  // namespace shoal::detail
