#include "physics/solver/solver_bodies.hpp"

#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// A body counts as resting while no point of it is faster than this, in metres a second.
constexpr float resting_speed = 0.05F;
constexpr float max_speed = 1e6F;
constexpr std::size_t body_batch = 512;

vec3 clamp_length(vec3 v, float most) {
    if (length_squared(v) <= most * most) [[likely]] {
        return v;
    }
    return math::normalize_or(v, vec3(0)) * most;
}

/// The moments of inertia of an evenly filled convex shape, for each kilogram.
vec3 inertia_of(const WorldShape& shape) {
    if (shape.kind == WorldShape::Kind::box) {
        const vec3 squared = shape.half * shape.half;
        return vec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y) / 3.0F;
    }
    const float r = shape.radius;
    if (shape.kind != WorldShape::Kind::capsule) return vec3(0.4F * r * r);
    const float h = shape.half.y;
    const float tube = h / (h + r * 2 / 3);
    const float across = tube * (r * r / 4 + h * h / 3) + (1 - tube) * (0.4F * r * r + h * h + 0.75F * h * r);
    return {across, (tube * 0.5F + (1 - tube) * 0.4F) * r * r, across};
}

/// Applies the gyroscopic torque to a spin in the body's own space: Euler's equations, by one Newton step of backward
/// Euler. A forward step would gain energy.
vec3 apply_gyroscopic_torque(vec3 spin, vec3 inertia, float dt) {
    const vec3 k = vec3(inertia.z - inertia.y, inertia.x - inertia.z, inertia.y - inertia.x) / inertia * dt;
    const mat3 jacobian({1, k.y * spin.z, k.z * spin.y}, {k.x * spin.z, 1, k.z * spin.x},
                        {k.x * spin.y, k.y * spin.x, 1});
    if (glm::determinant(jacobian) < 0.1F) return spin;
    return spin - glm::inverse(jacobian) * (k * vec3(spin.y * spin.z, spin.x * spin.z, spin.x * spin.y));
}

/// Works out a body's mass properties, starting velocities and predicted travel for one tick.
class BodyPreparer {
public:
    BodyPreparer(const PhysicsSettings& settings, float dt)
        : settings_(settings),
          dt_(dt),
          substep_(dt / static_cast<float>(settings.substeps)),
          free_axes_(1, 1, settings.planar ? 0 : 1),
          spin_axes_(settings.planar ? vec3(0, 0, 1) : vec3(1)) {}

    void prepare(SolverBody& solver_body, const WorldShape& shape, vec3 acceleration, BodyState& state,
                 VelocityUpdate& update) const {
        Body& body = *solver_body.body;
        solver_body.bounding_radius = glm::length(shape.half) + shape.radius;
        state.velocity = solver_body.velocity->value * free_axes_;
        if (body.turns) state.spin = body.spin * spin_axes_;
        if (body.kinematic) {
            solver_body.role = SolverBody::Role::kinematic;
            solver_body.active = state.velocity != vec3(0) || state.spin != vec3(0);
            body.memory.rested = 0;
            body.memory.slumber = 0;
        } else {
            solver_body.role = SolverBody::Role::dynamic;
            solver_body.active = !body.asleep();
            if (should_wake(solver_body, state, acceleration)) solver_body.wake();
            apply_forces(solver_body, shape, acceleration, state, update);
        }
        body.force = body.torque = body.impulse = body.angular_impulse = vec3(0);
        state.velocity = clamp_length(state.velocity, max_speed);
        state.spin = clamp_length(state.spin, math::pi / dt_);

        // A body that may fall asleep in this tick must have the same pairs in the next, so its velocity does not widen
        // its bounds.
        solver_body.travel = update.gain * static_cast<float>(settings_.substeps) * dt_;
        if (solver_body.ready_to_sleep()) return;
        solver_body.travel += state.velocity * dt_;
        if (shape.is_convex())
            solver_body.spin_travel = glm::length(shape.half) * std::min(glm::length(state.spin) * dt_, 1.0F);
    }

private:
    bool should_wake(const SolverBody& solver_body, const BodyState& state, vec3 acceleration) const {
        const Body& body = *solver_body.body;
        const vec3 pushes = glm::abs(body.force) + glm::abs(body.torque) + glm::abs(body.impulse) +
                            glm::abs(body.angular_impulse) + glm::abs(acceleration);
        const float speed = glm::length(state.velocity) + glm::length(state.spin) * solver_body.bounding_radius;
        if (body.asleep() && !solver_body.ready_to_sleep()) return true;  // No step leaves a body so: it was edited.
        return !settings_.sleep || !body.may_sleep || pushes != vec3(0) || speed > (body.asleep() ? 0 : resting_speed);
    }

    /// Sets a dynamic body's inverse mass and inertia, applies its impulses, and turns its forces into a
    /// VelocityUpdate.
    void apply_forces(SolverBody& solver_body, const WorldShape& shape, vec3 acceleration, BodyState& state,
                      VelocityUpdate& update) const {
        const Body& body = *solver_body.body;
        solver_body.inverse_mass = 1 / body.mass;
        state.velocity += body.impulse * solver_body.inverse_mass * free_axes_;
        acceleration += settings_.gravity * body.gravity + body.force * solver_body.inverse_mass;
        update.gain = clamp_length(acceleration * free_axes_ * substep_, max_speed);
        update.damping_factor = 1 / (1 + substep_ * body.damping);
        if (!body.turns) return;

        const vec3 inertia = body.inertia == vec3(0) ? inertia_of(shape) * body.mass : body.inertia;
        const bool even = inertia.x == inertia.y && inertia.y == inertia.z;
        const mat3 axes = even ? mat3(1) : glm::mat3_cast(normalized_rotation(solver_body.rotation->value));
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

    PhysicsSettings settings_;
    float dt_;
    float substep_;
    vec3 free_axes_;
    vec3 spin_axes_;
};

template <class T>
void add_missing(World& world) {
    const auto lacking = world.query<With<Body>, Without<T>>();
    if (!lacking.empty()) world.add<T>(lacking);
}

}  // namespace

quat integrate_rotation(quat rotation, vec3 turn) {
    const float squared = length_squared(turn);
    if (squared > 0.25F) return math::angle_axis(std::sqrt(squared), math::normalize_or(turn, {1, 0, 0})) * rotation;
    // Taylor series for the cosine and the sine of half the angle.
    const float cosine = 1 - squared * (1.0F / 8 - squared * (1.0F / 384 - squared / 46080));
    return quat(cosine, turn * (0.5F - squared * (1.0F / 48 - squared / 3840))) * rotation;
}

void SolverBodies::gather(World& world, const PhysicsSettings& settings, float dt) {
    add_missing<Position>(world);
    add_missing<Rotation>(world);
    add_missing<Velocity>(world);
    const auto query = world.query<Body, Position, Rotation, Velocity, Optional<Acceleration>, Optional<const Collider>,
                                   Optional<const Scale>, Optional<const Parent>>();
    const std::size_t count = query.row_count() + 1;
    resize_uninitialized(bodies_, count)[0] = {};
    resize_uninitialized(states_, count)[0] = {};
    resize_uninitialized(velocity_updates_, count)[0] = {};
    resize_uninitialized(entities_, count)[0] = {};
    planar_ = settings.planar;
    invalid_ = ready_to_sleep_ = 0;

    const BodyPreparer preparer(settings, dt);
    const auto prepare_chunk = [&](Chunk chunk, std::span<Body> bodies, std::span<Position> positions,
                                   std::span<Rotation> rotations, std::span<Velocity> velocities,
                                   std::span<Acceleration> accelerations, const Collider* collider,
                                   std::span<const Scale> scales, std::span<const Parent> parents) {
        const bool has_volume = !collider || collider->shape < Shape::plane;
        const bool chunk_is_valid = parents.empty() && (!collider || check_sizes(*collider));
        std::size_t ready_to_sleep = 0;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const std::size_t slot = chunk.first + row + 1;
            entities_[slot] = chunk.entities[row];
            SolverBody& solver_body = bodies_[slot] = {.role = SolverBody::Role::invalid,
                                                       .body = &bodies[row],
                                                       .position = &positions[row],
                                                       .rotation = &rotations[row],
                                                       .velocity = &velocities[row]};
            states_[slot] = {};
            velocity_updates_[slot] = {vec3(0), 1, vec3(0), 1};
            const vec3 scale = scales.empty() ? vec3(1) : scales[row].value;
            const vec3 acceleration = accelerations.empty() ? vec3(0) : accelerations[row].value;
            if (!chunk_is_valid || !(has_volume || bodies[row].kinematic) || !check_numbers(bodies[row]) ||
                !is_valid(EntityPose{positions[row].value, rotations[row].value, scale}) ||
                !within_limit(velocities[row].value) || !within_limit(acceleration)) {
                ++invalid_;
                continue;
            }
            const WorldShape shape =
                WorldShape::of(collider ? *collider : Collider(), {.scale = scale}, nullptr, false);
            preparer.prepare(solver_body, shape, acceleration, states_[slot], velocity_updates_[slot]);
            if (!accelerations.empty()) accelerations[row] = {};
            ready_to_sleep += solver_body.ready_to_sleep() ? 1 : 0;
        }
        ready_to_sleep_ += ready_to_sleep;
    };
    query.par_each_chunk(prepare_chunk, body_batch);

    for (std::uint32_t slot = 1; slot < count; ++slot) {
        const std::size_t index = entities_[slot].index;
        if (index >= slots_.size()) slots_.resize(2 * index + 1);
        slots_[index] = slot;
    }
}

void SolverBodies::clear_invalid_forces(World& world) const {
    if (invalid_ == 0) return;
    world.query<Body, Optional<Acceleration>>().each([&](Entity entity, Body& body, Acceleration* acceleration) {
        if (bodies_[slot_of(entity)].role != SolverBody::Role::invalid) return;
        body.force = body.torque = body.impulse = body.angular_impulse = vec3(0);
        if (acceleration) *acceleration = {};
    });
}

std::uint32_t SolverBodies::slot_of(Entity entity) const {
    const std::uint32_t slot = entity.index < slots_.size() ? slots_[entity.index] : 0;
    return slot < entities_.size() && entities_[slot] == entity ? slot : 0;
}

void SolverBodies::integrate_velocities(std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot) {
        BodyState& state = states_[slot];
        const VelocityUpdate& update = velocity_updates_[slot];
        state.velocity = (state.velocity + update.gain) * update.damping_factor;
        state.spin = (state.spin + update.spin_gain) * update.spin_damping_factor;
    }
}

void SolverBodies::integrate_positions(std::size_t begin, std::size_t end, float seconds) {
    for (BodyState& state : std::span(states() + begin, end - begin)) {
        if (planar_) state.velocity.z = 0;
        state.delta_position += state.velocity * seconds;
        state.delta_rotation += state.spin * seconds;
    }
}

void SolverBodies::write_back(JobSystem& jobs, const PhysicsSettings& settings, float dt) {
    jobs.parallel_for(size(), body_batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const SolverBody& solver_body = bodies_[slot];
            if (!solver_body.active) {
                if (solver_body.body) solver_body.body->memory.moved = vec3(0);
                continue;
            }
            // Only absurd masses and forces overflow. The body then stops, and spreads no NaN.
            BodyState state = states_[slot];
            if (!within_limit(state.delta_position) || !within_limit(state.delta_rotation)) state = {};
            // A body that falls for hours stops at the limit, or its world could no longer be saved.
            solver_body.position->value =
                glm::clamp(solver_body.position->value + state.delta_position, -physics_limit, physics_limit);
            solver_body.body->memory.moved = state.delta_position;
            if (state.delta_rotation != vec3(0))
                solver_body.rotation->value =
                    normalized_rotation(integrate_rotation(solver_body.rotation->value, state.delta_rotation));
            if (!solver_body.dynamic()) continue;

            Body& body = *solver_body.body;
            if (settings.planar) state.velocity.z = 0;
            solver_body.velocity->value = clamp_length(state.velocity, max_speed);
            body.spin = clamp_length(state.spin, math::pi / dt);
            const float speed =
                std::max(glm::length(state.velocity) + glm::length(state.spin) * solver_body.bounding_radius,
                         glm::length(state.delta_position) / dt);
            body.memory.rested = speed <= resting_speed ? std::min(body.memory.rested + dt, time_to_sleep) : 0;
        }
    });
}

}  // namespace shoal::detail
