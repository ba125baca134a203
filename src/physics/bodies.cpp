#include "physics/bodies.hpp"

#include <shoal/math/rotation.hpp>
#include <shoal/math/trig.hpp>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

/// A body counts as resting while no point of it is faster than this, in metres a second.
constexpr float resting_speed = 0.05F;
constexpr float top_speed = 1e6F;
constexpr std::size_t body_batch = 512;

vec3 capped(vec3 v, float most) {
    if (length_squared(v) <= most * most) [[likely]] {
        return v;
    }
    return math::normalize_or(v, vec3(0)) * most;
}

/// The moments of inertia of an evenly filled convex shape, for each kilogram.
vec3 inertia_of(const Solid& solid) {
    if (solid.kind == Solid::Kind::box) {
        const vec3 squared = solid.half * solid.half;
        return vec3(squared.y + squared.z, squared.x + squared.z, squared.x + squared.y) / 3.0F;
    }
    const float r = solid.radius;
    if (solid.kind != Solid::Kind::capsule) return vec3(0.4F * r * r);
    const float h = solid.half.y;
    const float tube = h / (h + r * 2 / 3);
    const float across = tube * (r * r / 4 + h * h / 3) + (1 - tube) * (0.4F * r * r + h * h + 0.75F * h * r);
    return {across, (tube * 0.5F + (1 - tube) * 0.4F) * r * r, across};
}

/// Applies the gyroscopic torque to a spin in the body's own space: Euler's equations, by one Newton step of backward
/// Euler. A forward step would gain energy.
vec3 precessed(vec3 spin, vec3 inertia, float dt) {
    const vec3 k = vec3(inertia.z - inertia.y, inertia.x - inertia.z, inertia.y - inertia.x) / inertia * dt;
    const mat3 slope({1, k.y * spin.z, k.z * spin.y}, {k.x * spin.z, 1, k.z * spin.x}, {k.x * spin.y, k.y * spin.x, 1});
    if (glm::determinant(slope) < 0.1F) return spin;
    return spin - glm::inverse(slope) * (k * vec3(spin.y * spin.z, spin.x * spin.z, spin.x * spin.y));
}

/// Works out a body's mass properties, starting velocities and predicted travel for one tick.
class BodyIntake {
public:
    BodyIntake(const PhysicsSettings& settings, float dt)
        : settings_(settings),
          dt_(dt),
          substep_(dt / static_cast<float>(settings.substeps)),
          free_axes_(1, 1, settings.planar ? 0 : 1),
          spin_axes_(settings.planar ? vec3(0, 0, 1) : vec3(1)) {}

    void take(Mover& mover, const Solid& solid, vec3 acceleration, Motion& motion, Drive& drive) const {
        Body& body = *mover.body;
        mover.extent = glm::length(solid.half) + solid.radius;
        motion.velocity = mover.velocity->value * free_axes_;
        if (body.turns) motion.spin = body.spin * spin_axes_;
        if (body.kinematic) {
            mover.role = Mover::Role::kinematic;
            mover.active = motion.velocity != vec3(0) || motion.spin != vec3(0);
            body.memory.rested = 0;
            body.memory.slumber = 0;
        } else {
            mover.role = Mover::Role::dynamic;
            mover.active = !body.asleep();
            if (is_stirred(mover, motion, acceleration)) mover.wake();
            push(mover, solid, acceleration, motion, drive);
        }
        body.force = body.torque = body.impulse = body.angular_impulse = vec3(0);
        motion.velocity = capped(motion.velocity, top_speed);
        motion.spin = capped(motion.spin, math::pi / dt_);

        // A body that may fall asleep in this tick must have the same pairs in the next, so its velocity does not widen
        // its bounds.
        mover.travel = drive.gain * static_cast<float>(settings_.substeps) * dt_;
        if (mover.drowsy()) return;
        mover.travel += motion.velocity * dt_;
        if (solid.is_convex()) mover.sway = glm::length(solid.half) * std::min(glm::length(motion.spin) * dt_, 1.0F);
    }

private:
    bool is_stirred(const Mover& mover, const Motion& motion, vec3 acceleration) const {
        const Body& body = *mover.body;
        const vec3 pushes = glm::abs(body.force) + glm::abs(body.torque) + glm::abs(body.impulse) +
                            glm::abs(body.angular_impulse) + glm::abs(acceleration);
        const float speed = glm::length(motion.velocity) + glm::length(motion.spin) * mover.extent;
        if (body.asleep() && !mover.drowsy()) return true;  // No step has left it so.
        return !settings_.sleep || !body.may_sleep || pushes != vec3(0) || speed > (body.asleep() ? 0 : resting_speed);
    }

    /// Sets a dynamic body's inverse mass and inertia, applies its impulses, and turns its forces into a
    /// VelocityUpdate.
    void push(Mover& mover, const Solid& solid, vec3 acceleration, Motion& motion, Drive& drive) const {
        const Body& body = *mover.body;
        mover.inverse_mass = 1 / body.mass;
        motion.velocity += body.impulse * mover.inverse_mass * free_axes_;
        acceleration += settings_.gravity * body.gravity + body.force * mover.inverse_mass;
        drive.gain = capped(acceleration * free_axes_ * substep_, top_speed);
        drive.keep = 1 / (1 + substep_ * body.damping);
        if (!body.turns) return;

        const vec3 inertia = body.inertia == vec3(0) ? inertia_of(solid) * body.mass : body.inertia;
        const bool even = inertia.x == inertia.y && inertia.y == inertia.z;
        const mat3 axes = even ? mat3(1) : glm::mat3_cast(unit(mover.rotation->value));
        if (settings_.planar) {
            const vec3 z = vec3(0, 0, 1) * axes;
            mover.inverse_inertia[2][2] = 1 / glm::dot(z, inertia * z);
        } else if (even) {
            mover.inverse_inertia = mat3(1 / inertia.x);
        } else {
            const mat3 scaled(axes[0] / inertia.x, axes[1] / inertia.y, axes[2] / inertia.z);
            mover.inverse_inertia = scaled * glm::transpose(axes);
            motion.spin = axes * precessed(capped(motion.spin, math::pi / dt_) * axes, inertia, dt_);
        }
        motion.spin += mover.inverse_inertia * body.angular_impulse;
        drive.spin_gain = capped(mover.inverse_inertia * body.torque * substep_, math::pi / dt_);
        drive.spin_keep = 1 / (1 + substep_ * body.spin_damping);
    }

    PhysicsSettings settings_;
    float dt_;
    float substep_;
    vec3 free_axes_;
    vec3 spin_axes_;
};

template <class T>
void supply(World& world) {
    const auto lacking = world.query<With<Body>, Without<T>>();
    if (!lacking.empty()) world.add<T>(lacking);
}

}  // namespace

quat turned(quat rotation, vec3 turn) {
    const float squared = length_squared(turn);
    if (squared > 0.25F) return math::angle_axis(std::sqrt(squared), math::normalize_or(turn, {1, 0, 0})) * rotation;
    // Taylor series for the cosine and the sine of half the angle.
    const float cosine = 1 - squared * (1.0F / 8 - squared * (1.0F / 384 - squared / 46080));
    return quat(cosine, turn * (0.5F - squared * (1.0F / 48 - squared / 3840))) * rotation;
}

void Bodies::gather(World& world, const PhysicsSettings& settings, float dt) {
    supply<Position>(world);
    supply<Rotation>(world);
    supply<Velocity>(world);
    const auto query = world.query<Body, Position, Rotation, Velocity, Optional<Acceleration>, Optional<const Collider>,
                                   Optional<const Scale>, Optional<const Parent>>();
    const std::size_t count = query.row_count() + 1;
    sized(movers_, count)[0] = {};
    sized(motions_, count)[0] = {};
    sized(drives_, count)[0] = {};
    sized(entities_, count)[0] = {};
    planar_ = settings.planar;
    refused_ = drowsy_ = 0;

    const BodyIntake intake(settings, dt);
    const auto take_chunk = [&](Chunk chunk, std::span<Body> bodies, std::span<Position> positions,
                                std::span<Rotation> rotations, std::span<Velocity> velocities,
                                std::span<Acceleration> accelerations, const Collider* collider,
                                std::span<const Scale> scales, std::span<const Parent> parents) {
        const bool has_volume = !collider || collider->shape < Shape::plane;
        const bool chunk_is_sound = parents.empty() && (!collider || check_sizes(*collider));
        std::size_t drowsy = 0;
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            const std::size_t slot = chunk.first + row + 1;
            entities_[slot] = chunk.entities[row];
            Mover& mover = movers_[slot] = {.role = Mover::Role::refused,
                                            .body = &bodies[row],
                                            .position = &positions[row],
                                            .rotation = &rotations[row],
                                            .velocity = &velocities[row]};
            motions_[slot] = {};
            drives_[slot] = {vec3(0), 1, vec3(0), 1};
            const vec3 scale = scales.empty() ? vec3(1) : scales[row].value;
            const vec3 acceleration = accelerations.empty() ? vec3(0) : accelerations[row].value;
            if (!chunk_is_sound || !(has_volume || bodies[row].kinematic) || !check_numbers(bodies[row]) ||
                !is_sound(Stance{positions[row].value, rotations[row].value, scale}) ||
                !within_limit(velocities[row].value) || !within_limit(acceleration)) {
                ++refused_;
                continue;
            }
            const Solid solid = Solid::of(collider ? *collider : Collider(), {.scale = scale}, nullptr, false);
            intake.take(mover, solid, acceleration, motions_[slot], drives_[slot]);
            if (!accelerations.empty()) accelerations[row] = {};
            drowsy += mover.drowsy() ? 1 : 0;
        }
        drowsy_ += drowsy;
    };
    query.par_each_chunk(take_chunk, body_batch);

    for (std::uint32_t slot = 1; slot < count; ++slot) {
        const std::size_t index = entities_[slot].index;
        if (index >= slots_.size()) slots_.resize(2 * index + 1);
        slots_[index] = slot;
    }
}

void Bodies::drop_refused_pushes(World& world) const {
    if (refused_ == 0) return;
    world.query<Body, Optional<Acceleration>>().each([&](Entity entity, Body& body, Acceleration* acceleration) {
        if (movers_[slot_of(entity)].role != Mover::Role::refused) return;
        body.force = body.torque = body.impulse = body.angular_impulse = vec3(0);
        if (acceleration) *acceleration = {};
    });
}

std::uint32_t Bodies::slot_of(Entity entity) const {
    const std::uint32_t slot = entity.index < slots_.size() ? slots_[entity.index] : 0;
    return slot < entities_.size() && entities_[slot] == entity ? slot : 0;
}

void Bodies::accelerate(std::size_t begin, std::size_t end) {
    for (std::size_t slot = begin; slot < end; ++slot) {
        Motion& motion = motions_[slot];
        const Drive& drive = drives_[slot];
        motion.velocity = (motion.velocity + drive.gain) * drive.keep;
        motion.spin = (motion.spin + drive.spin_gain) * drive.spin_keep;
    }
}

void Bodies::advance(std::size_t begin, std::size_t end, float seconds) {
    for (Motion& motion : std::span(motions() + begin, end - begin)) {
        if (planar_) motion.velocity.z = 0;
        motion.shift += motion.velocity * seconds;
        motion.turn += motion.spin * seconds;
    }
}

void Bodies::deliver(JobSystem& jobs, const PhysicsSettings& settings, float dt) {
    jobs.parallel_for(size(), body_batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const Mover& mover = movers_[slot];
            if (!mover.active) {
                if (mover.body) mover.body->memory.moved = vec3(0);
                continue;
            }
            // Only absurd masses and forces overflow. The body then stops, and spreads no NaN.
            Motion motion = motions_[slot];
            if (!within_limit(motion.shift) || !within_limit(motion.turn)) motion = {};
            // A body that falls for hours stops at the limit, or its world could no longer be saved.
            mover.position->value = glm::clamp(mover.position->value + motion.shift, -physics_limit, physics_limit);
            mover.body->memory.moved = motion.shift;
            if (motion.turn != vec3(0)) mover.rotation->value = unit(turned(mover.rotation->value, motion.turn));
            if (!mover.dynamic()) continue;

            Body& body = *mover.body;
            if (settings.planar) motion.velocity.z = 0;
            mover.velocity->value = capped(motion.velocity, top_speed);
            body.spin = capped(motion.spin, math::pi / dt);
            const float speed = std::max(glm::length(motion.velocity) + glm::length(motion.spin) * mover.extent,
                                         glm::length(motion.shift) / dt);
            body.memory.rested = speed <= resting_speed ? std::min(body.memory.rested + dt, time_to_sleep) : 0;
        }
    });
}

}  // namespace shoal::detail
