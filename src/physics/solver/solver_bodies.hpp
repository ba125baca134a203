#pragma once

#include <shoal/physics/body.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/shapes/collider_proxies.hpp"

namespace shoal::detail {

/// A body may sleep once it has hardly moved for this many seconds.
inline constexpr float time_to_sleep = 0.5F;

/// All that the solver changes of a body, in one cache line. Each vector is padded to four floats for SIMD loads.
struct alignas(64) BodyState {
    alignas(16) vec3 velocity;
    alignas(16) vec3 spin;
    /// How far the body has moved so far in this tick.
    alignas(16) vec3 delta_position;
    /// How far the body has turned so far in this tick, as a rotation vector (axis times angle).
    alignas(16) vec3 delta_rotation;
};

/// The solver's view of one Body: mass properties and pointers to its components, which hold for a whole tick.
struct SolverBody {
    /// `fixed` is the role of slot 0. An `invalid` body has a wrong value, and is left out of the step.
    enum class Role : std::uint8_t { fixed, kinematic, dynamic, invalid };

    /// The inverse inertia tensor, in world space.
    mat3 inverse_inertia{0};
    float inverse_mass = 0;
    /// How far the body is likely to go in this tick. Speculative contacts look this far ahead.
    vec3 travel{0};
    /// How far the body's spin may move a point of its surface in this tick.
    float spin_travel = 0;
    Role role = Role::fixed;
    /// Whether the body moves in this tick: it is dynamic and awake, or kinematic and in motion.
    bool active = false;

    /// The distance from the body's origin to its furthest point.
    float bounding_radius = 0;
    Body* body = nullptr;
    Position* position = nullptr;
    Rotation* rotation = nullptr;
    Velocity* velocity = nullptr;

    bool dynamic() const { return role == Role::dynamic; }
    /// Whether the body is dynamic and has rested for `time_to_sleep`. It may be asleep already.
    bool ready_to_sleep() const { return dynamic() && body->memory.rested >= time_to_sleep; }

    void wake() {
        if (!dynamic()) return;
        body->memory.rested = 0;
        body->memory.slumber = 0;
        active = true;
    }
};

/// What gravity, forces and damping do to a body in each substep: velocity = (velocity + gain) * damping_factor, and
/// likewise for the spin.
struct VelocityUpdate {
    vec3 gain;
    float damping_factor;
    vec3 spin_gain;
    float spin_damping_factor;
};

/// The solver's copy of all bodies for one tick. Each body has a *slot*, its index here; slot 0 stands for everything
/// that has no Body. The order of the slots affects no result.
class SolverBodies {
public:
    /// Reads the world's bodies, and consumes their forces and impulses. A body that lacks a Position, Rotation or
    /// Velocity gets one.
    void gather(World& world, const PhysicsSettings& settings, float dt);

    /// Applies one substep of gravity, forces and damping to the slots [begin, end).
    void integrate_velocities(std::size_t begin, std::size_t end);
    /// Moves the slots [begin, end) at their velocities: the second half of a semi-implicit Euler step.
    void integrate_positions(std::size_t begin, std::size_t end, float seconds);

    /// Writes the new poses and velocities of the active bodies to their components, and advances their sleep timers.
    void write_back(JobSystem& jobs, const PhysicsSettings& settings, float dt);

    /// Clears the forces and impulses of the bodies that the step skipped as `Role::invalid`, so that an invalid force
    /// stops its body for only one tick.
    void clear_invalid_forces(World& world) const;

    std::size_t size() const { return bodies_.size(); }
    /// The slot of an entity's body, or 0 if it has none.
    std::uint32_t slot_of(Entity entity) const;

    SolverBody& operator[](std::size_t slot) const { return bodies_[slot]; }
    BodyState* states() const { return states_.data(); }
    const VelocityUpdate& velocity_update(std::size_t slot) const { return velocity_updates_[slot]; }

    std::size_t invalid_count() const { return invalid_; }
    std::size_t ready_to_sleep_count() const { return ready_to_sleep_; }

private:
    UninitializedVector<SolverBody> bodies_;
    UninitializedVector<BodyState> states_;
    UninitializedVector<VelocityUpdate> velocity_updates_;
    /// The slot of each body, by entity index. An entry may be stale: it counts only if `entities_` agrees.
    std::vector<std::uint32_t> slots_;
    UninitializedVector<Entity> entities_;
    bool planar_ = false;
    std::atomic<std::size_t> invalid_ = 0;
    std::atomic<std::size_t> ready_to_sleep_ = 0;
};

/// Turns `rotation` further by a rotation vector (axis times angle in radians). The result is not normalised.
quat integrate_rotation(quat rotation, vec3 turn);

}  // namespace shoal::detail
