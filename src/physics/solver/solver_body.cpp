#include "physics/solver/solver_body.hpp"

#include <shoal/math/trig.hpp>

#include "physics/support/value_or_default.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// Applies the gyroscopic torque to a spin along the body's principal axes: Euler's equations, by one Newton step of
/// backward Euler. A forward step would gain energy.
vec3 apply_gyroscopic_torque(vec3 spin, vec3 inertia, float dt) {
    const vec3 k = vec3(inertia.z - inertia.y, inertia.x - inertia.z, inertia.y - inertia.x) / inertia * dt;
    const mat3 jacobian({1, k.y * spin.z, k.z * spin.y}, {k.x * spin.z, 1, k.z * spin.x},
                        {k.x * spin.y, k.y * spin.x, 1});
    if (glm::determinant(jacobian) < 0.1F) return spin;
    return spin - glm::inverse(jacobian) * (k * vec3(spin.y * spin.z, spin.x * spin.z, spin.x * spin.y));
}

}  // namespace

quat integrate_rotation(quat rotation, vec3 turn) {
    const float squared = length_squared(turn);
    if (squared > 0.25F) return math::angle_axis(std::sqrt(squared), math::normalize_or(turn, {1, 0, 0})) * rotation;
    // Taylor series for the cosine and the sine of half the angle.
    const float cosine = 1 - squared * (1.0F / 8 - squared * (1.0F / 384 - squared / 46080));
    return quat(cosine, turn * (0.5F - squared * (1.0F / 48 - squared / 3840))) * rotation;
}

SolverBody local_motion(const SolverBody& scenery, vec3 turn, const WorldShape& other) {
    SolverBody local = scenery;
    // It is the point that will have come to the other collider whose way counts.
    const vec3 offset = other.center - scenery.center;
    local.travel += offset - integrate_rotation(no_rotation, -turn) * offset;
    local.travel_length = glm::length(local.travel);
    const float angle = std::min(glm::length(turn), 1.0F);
    local.spin_travel = (other.core_radius() + other.radius + local.travel_length / 2) * angle;
    return local;
}

BodyPreparer::BodyPreparer(const World& world, const ColliderIndex& index, const PhysicsSettings& settings,
                           const StepContext& context)
    : world_(world),
      shapes_(world, index, context),
      settings_(settings),
      dt_(context.dt),
      substep_(dt_ / static_cast<float>(settings.substeps)),
      free_axes_(1, 1, settings.planar ? 0 : 1),
      spin_axes_(settings.planar ? vec3(0, 0, 1) : vec3(1)) {}

void BodyPreparer::prepare(Entity entity, SolverBody& solver_body, BodyState& state, VelocityUpdate& update) const {
    const Body& body = world_.get<Body>(entity);
    const Collider* const collider = world_.try_get<Collider>(entity);
    const EntityPose pose{world_.get<Position>(entity).value, world_.get<Rotation>(entity).value,
                          value_or_default(world_.try_get<Scale>(entity)).value};
    const vec3 velocity = world_.get<Velocity>(entity).value;
    const vec3 acceleration = value_or_default(world_.try_get<Acceleration>(entity)).value;
    const bool is_pushed = abs_of(body.force) + abs_of(body.torque) + abs_of(body.impulse) +
                               abs_of(body.angular_impulse) + abs_of(acceleration) !=
                           vec3(0);
    solver_body = {.role = Role::invalid,
                   .needs_write = is_pushed || body.memory.moved != vec3(0) || body.memory.turned != vec3(0),
                   .entity = entity,
                   .position = pose.position,
                   .rotation = pose.rotation,
                   .memory = body.memory};
    state = {};
    update = {};
    if (world_.has<Parent>(entity) || (collider && (!check_sizes(*collider) || !may_have(body, collider->shape))) ||
        !check_numbers(body) || !is_valid(pose) || !within_limit(velocity) || !within_limit(acceleration))
        return;
    const std::optional<BodyShape> shape = shapes_.read(entity, collider, pose.scale, body.kinematic);
    if (!shape || (body.mass == 0 && !body.kinematic && shape->solid.mass == 0)) return;

    solver_body.bounding_radius = shape->bounding_radius;
    solver_body.memory.center = glm::clamp(shape->solid.center, -physics_limit, physics_limit);
    solver_body.memory.mass =
        body.mass != 0 || body.kinematic
            ? 0
            : static_cast<float>(std::clamp<double>(shape->solid.mass, 1 / physics_limit, physics_limit));
    if (shape->solid.center != vec3(0))
        solver_body.center_offset = normalized_rotation(pose.rotation) * solver_body.memory.center;
    solver_body.center = (pose.position + solver_body.center_offset) * free_axes_;
    state.velocity = velocity * free_axes_;
    if (body.turns) state.spin = body.spin * spin_axes_;
    if (body.kinematic) {
        solver_body.role =
            state.velocity != vec3(0) || state.spin != vec3(0) ? Role::moving_kinematic : Role::still_kinematic;
        solver_body.needs_write |= body.memory.rested != 0 || body.asleep();
        solver_body.memory.rested = 0;
        solver_body.memory.slumber = 0;
    } else {
        // When parts come, go or move, the others keep their speed.
        if (body.memory.stamp != 0 && solver_body.memory.center != body.memory.center) {
            const vec3 shift = normalized_rotation(pose.rotation) * (solver_body.memory.center - body.memory.center);
            state.velocity += glm::cross(state.spin, shift) * free_axes_;
        }
        solver_body.role = body.asleep() ? Role::asleep : Role::awake;
        if (should_wake(body, solver_body, state, is_pushed)) solver_body.wake();
        apply_forces(body, shape->solid, acceleration, solver_body, state, update);
    }
    state.velocity = clamp_length(state.velocity, max_speed);
    state.spin = clamp_length(state.spin, math::pi / dt_);

    // A body that may fall asleep in this tick is taken to be at rest, so that its contacts suit it while it sleeps.
    solver_body.travel = update.gain * static_cast<float>(settings_.substeps) * dt_;
    const bool rests = solver_body.ready_to_sleep();
    if (!rests) solver_body.travel += state.velocity * dt_;
    solver_body.travel_length = glm::length(solver_body.travel);
    if (!rests) solver_body.spin_travel = shape->core_radius * std::min(glm::length(state.spin) * dt_, 1.0F);
    solver_body.shape_hash = static_cast<std::uint32_t>(shape->hash);
    solver_body.is_steady = solver_body.travel_length + solver_body.spin_travel <= contact_margin / 2 &&
                            body.memory.stamp == solver_body.stamp_at(pose.position, pose.rotation);
}

bool BodyPreparer::should_wake(const Body& body, const SolverBody& solver_body, const BodyState& state,
                               bool is_pushed) const {
    const float speed = solver_body.top_speed(state);
    if (body.asleep() && !solver_body.ready_to_sleep()) return true;  // No step leaves a body so: it was edited.
    return !settings_.sleep || !body.may_sleep || is_pushed || speed > (body.asleep() ? 0 : resting_speed);
}

void BodyPreparer::apply_forces(const Body& body, const MassProperties& solid, vec3 acceleration,
                                SolverBody& solver_body, BodyState& state, VelocityUpdate& update) const {
    const float mass = body.mass != 0 ? body.mass : solver_body.memory.mass;
    solver_body.inverse_mass = 1 / mass;
    state.velocity += body.impulse * solver_body.inverse_mass * free_axes_;
    acceleration += settings_.gravity * body.gravity + body.force * solver_body.inverse_mass;
    update.gain = clamp_length(acceleration * free_axes_ * substep_, max_speed);
    update.damping_factor = 1 / (1 + substep_ * body.damping);
    if (!body.turns) return;

    const vec3 inertia = body.inertia == vec3(0) ? solid.moments * mass : body.inertia;
    const bool even = inertia.x == inertia.y && inertia.y == inertia.z;
    mat3 axes = even ? mat3(1) : glm::mat3_cast(normalized_rotation(solver_body.rotation));
    if (!even && body.inertia == vec3(0) && solid.axes != mat3(1)) axes = axes * solid.axes;
    if (settings_.planar) {
        const vec3 z = vec3(0, 0, 1) * axes;
        solver_body.inverse_inertia[2][2] = 1 / glm::dot(z, inertia * z);
    } else if (even) {
        solver_body.inverse_inertia = mat3(1 / inertia.x);
    } else {
        const mat3 scaled(axes[0] / inertia.x, axes[1] / inertia.y, axes[2] / inertia.z);
        solver_body.inverse_inertia = scaled * glm::transpose(axes);
        state.spin = axes * apply_gyroscopic_torque(clamp_length(state.spin, math::pi / dt_) * axes, inertia, dt_);
    }
    state.spin += solver_body.inverse_inertia * body.angular_impulse;
    update.spin_gain = clamp_length(solver_body.inverse_inertia * body.torque * substep_, math::pi / dt_);
    update.spin_damping_factor = 1 / (1 + substep_ * body.spin_damping);
}

}  // namespace shoal::detail
