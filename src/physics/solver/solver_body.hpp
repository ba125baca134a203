#pragma once

#include <shoal/math/rotation.hpp>
#include <shoal/physics/body.hpp>
#include <shoal/physics/plugin.hpp>

#include "physics/solver/body_shape.hpp"
#include "physics/support/hash_words.hpp"

namespace shoal::detail {

/// A body may sleep once it has hardly moved for this many seconds.
inline constexpr float time_to_sleep = 0.5F;
/// A body counts as resting while no point of it is faster than this, in metres a second.
inline constexpr float resting_speed = 0.05F;
inline constexpr float max_speed = 1e6F;

/// What an entity is to the step.
enum class Role : std::uint8_t {
    /// It has no Body.
    fixed,
    /// Its Body has a wrong value, so it is left out.
    invalid,
    still_kinematic,
    moving_kinematic,
    awake,
    asleep
};

constexpr bool is_dynamic(Role role) { return role >= Role::awake; }
/// Whether a body moves in this tick.
constexpr bool is_active(Role role) { return role == Role::awake || role == Role::moving_kinematic; }

/// All that the solver changes of a body, in one cache line. Each vector is padded to four floats for SIMD loads.
struct alignas(64) BodyState {
    alignas(16) vec3 velocity;
    alignas(16) vec3 spin;
    /// How far the body has moved so far in this tick.
    alignas(16) vec3 delta_position;
    /// How far the body has turned so far in this tick, as a rotation vector (axis times angle).
    alignas(16) vec3 delta_rotation;
};

/// What gravity, forces and damping do to a body in each substep: velocity = (velocity + gain) * damping_factor, and
/// likewise for the spin.
struct VelocityUpdate {
    vec3 gain{0};
    float damping_factor = 1;
    vec3 spin_gain{0};
    float spin_damping_factor = 1;
};

/// The solver's view of one Body, which holds for a whole tick.
struct SolverBody {
    /// The inverse inertia tensor, in world space.
    mat3 inverse_inertia{0};
    float inverse_mass = 0;
    /// How far the body is likely to go in this tick. Speculative contacts look this far ahead.
    vec3 travel{0};
    float travel_length = 0;
    /// How far the body's spin may move a point of its surface in this tick. It is 0 for a concave shape: see
    /// `local_motion`.
    float spin_travel = 0;
    Role role = Role::fixed;
    /// Whether the Body must be written even if it does not move, as when it has forces to clear.
    bool needs_write = false;
    /// Whether the body is slow, and as the last step left it, so that its contacts may be recycled.
    bool is_steady = false;
    /// How often the substeps of the body's island are halved.
    std::uint8_t refinement = 0;
    /// The distance from the centre of mass to the body's furthest point.
    float bounding_radius = 0;
    /// The centre of mass in world space, about which the body turns. In a 2D game its z is 0.
    vec3 center{0};

    Entity entity;
    /// The body's pose at the start of the tick, as its components have it.
    vec3 position{0};
    quat rotation = no_rotation;
    /// The offset from the body's origin to its centre of mass, in world space.
    vec3 center_offset{0};
    /// A hash of the body's shape, without its pose.
    std::uint32_t shape_hash = 0;
    /// The body's memory, with the sleep timer, the hash and the mass properties that it is to get.
    BodyMemory memory;

    /// The `BodyMemory::stamp` of this body in a pose.
    std::uint32_t stamp_at(vec3 place, quat turn) const {
        return static_cast<std::uint32_t>(hash_words(shape_hash, place, turn)) | 1;
    }

    /// How fast the body's fastest point may be.
    float top_speed(const BodyState& state) const {
        return glm::length(state.velocity) + glm::length(state.spin) * bounding_radius;
    }

    /// Whether the body is dynamic and has rested for `time_to_sleep`. It may be asleep already.
    bool ready_to_sleep() const { return is_dynamic(role) && memory.rested >= time_to_sleep; }

    void wake() {
        role = Role::awake;
        memory.rested = 0;
        memory.slumber = 0;
    }
};

/// Works out a body's role, mass properties, starting velocities and predicted travel for one tick.
class BodyPreparer {
public:
    BodyPreparer(const World& world, const ColliderIndex& index, const PhysicsSettings& settings,
                 const StepContext& context);

    /// Reads an entity that has a Body, a Position, a Rotation and a Velocity. It writes nothing to the world.
    void prepare(Entity entity, SolverBody& solver_body, BodyState& state, VelocityUpdate& update) const;

private:
    bool should_wake(const Body& body, const SolverBody& solver_body, const BodyState& state, bool is_pushed) const;
    /// Sets a dynamic body's inverse mass and inertia, applies its impulses, and turns its forces into a
    /// VelocityUpdate.
    void apply_forces(const Body& body, const MassProperties& solid, vec3 acceleration, SolverBody& solver_body,
                      BodyState& state, VelocityUpdate& update) const;

    const World& world_;
    BodyShapeReader shapes_;
    PhysicsSettings settings_;
    float dt_;
    float substep_;
    vec3 free_axes_;
    vec3 spin_axes_;
};

/// How a kinematic plane or concave shape moves where another collider is. It may be so large that the speed of its
/// furthest point says nothing.
SolverBody local_motion(const SolverBody& scenery, vec3 turn, const WorldShape& other);

inline vec3 clamp_length(vec3 v, float most) {
    if (length_squared(v) <= most * most) [[likely]] {
        return v;
    }
    return math::normalize_or(v, vec3(0)) * most;
}

/// Turns `rotation` further by a rotation vector (axis times angle in radians). The result is not normalised.
quat integrate_rotation(quat rotation, vec3 turn);

}  // namespace shoal::detail
