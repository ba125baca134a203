#include "physics/vehicles/vehicle_table.hpp"

#include <shoal/math/trig.hpp>

#include "physics/sleep/waker.hpp"
#include "physics/support/value_or_default.hpp"
#include "physics/validation.hpp"
#include "physics/vehicles/drivetrain.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t vehicle_batch = 32;
/// A surface carries a wheel only if its normal is this near to the vehicle's y axis: about 75 degrees.
constexpr float least_ground_cosine = 0.25F;
/// A wheel's ground counts as having moved once it is this far from where the last step left it.
constexpr float ground_tolerance = 1e-3F;

std::uint64_t settings_hash(const Vehicle& vehicle) {
    std::uint64_t hash = hash_words(vec4(vehicle.throttle, vehicle.steer, vehicle.brake, vehicle.handbrake),
                                    vehicle.acceleration, vehicle.top_speed, vehicle.braking, vehicle.coasting,
                                    vehicle.max_steer, vehicle.cornering, vehicle.steer_time, vehicle.travel,
                                    vehicle.frequency, vehicle.damping_ratio, vehicle.weight_transfer);
    for (const Wheel& wheel : vehicle.wheels) {
        hash = hash_words(hash, wheel.position, wheel.radius, vec3(wheel.steers, wheel.drives, wheel.handbrake),
                          wheel.model.index);
    }
    return hash;
}

EntityPose pose_of_body(const World& world, Entity body) {
    return {world.get<Position>(body).value, normalized_rotation(world.get<Rotation>(body).value)};
}

template <class T>
void write_or_add(World& world, Entity entity, const T& value) {
    if (T* const present = world.try_get<T>(entity)) {
        *present = value;
    } else {
        world.add(entity, value);
    }
}

/// Gives the models of a vehicle's wheels their poses. One that is dead or is a body is left alone.
void place_models(World& world, Entity owner, std::size_t wheel_count) {
    constexpr float root_half = 0.70710678F;
    const quat y_along_axle(root_half, 0, 0, -root_half);
    const World& reader = world;
    for (std::size_t i = 0; i < wheel_count; ++i) {
        const Wheel& wheel = reader.get<Vehicle>(owner).wheels[i];
        const Entity model = wheel.model;
        if (!model || !reader.alive(model) || reader.has<Body>(model)) continue;
        EntityPose pose{wheel.center(), wheel.rotation() * y_along_axle};
        if (reader.has<Parent>(model)) {
            pose.position /= value_or_default(reader.try_get<Scale>(owner)).value;
        } else {
            const EntityPose body = pose_of_body(world, owner);
            pose = {body.position + body.rotation * pose.position, body.rotation * pose.rotation};
        }
        write_or_add(world, model, Position{pose.position});
        write_or_add(world, model, Rotation{pose.rotation});
    }
}

}  // namespace

void VehicleTable::cast_wheels(const ColliderIndex& index, const StepContext& context) {
    entries_.clear();
    worst_fault_ = {Fault::none, 0};
    world_.query<const Vehicle, Optional<const SortKey>>().each(
        [&](Entity entity, const Vehicle& vehicle, const SortKey* key) {
            entries_.push_back({key_of(entity, key), entity, 0, std::min(vehicle.wheels.size(), Vehicle::max_wheels)});
        });
    if (entries_.empty()) return space_.reset();
    if (!std::ranges::is_sorted(entries_, {}, &Entry::key)) std::ranges::sort(entries_, {}, &Entry::key);
    std::size_t total = 0;
    for (Entry& entry : entries_) entry.first = std::exchange(total, total + entry.count);
    grounds_.assign(total, {});
    wheels_.resize(total);

    Space& space = space_ ? *space_ : space_.emplace(world_);
    space.update();
    context.jobs.parallel_for(entries_.size(), vehicle_batch, [&](std::size_t begin, std::size_t end) {
        for (Entry& entry : std::span(entries_).subspan(begin, end - begin)) cast_wheels_of(entry, space, index);
    });
    for (const Entry& entry : entries_) {
        if (!entry.is_valid) worst_fault_ = std::min(worst_fault_, {Fault::left_out, entry.entity.index});
    }
}

void VehicleTable::cast_wheels_of(Entry& entry, const Space& space, const ColliderIndex& index) {
    const Vehicle& vehicle = world_.get<Vehicle>(entry.entity);
    entry.is_valid = static_cast<bool>(vehicle.shoal_validate(world_, entry.entity));
    if (!entry.is_valid) return;
    const EntityPose pose = pose_of_body(world_, entry.entity);
    const vec3 up = pose.rotation * vec3(0, 1, 0);
    const std::uint32_t mask = value_or_default(world_.try_get<Collider>(entry.entity)).mask;
    std::uint64_t hash = settings_hash(vehicle);
    for (std::size_t i = 0; i < entry.count; ++i) {
        const Wheel& wheel = vehicle.wheels[i];
        const Hit hit = space.cast_ray({pose.position + pose.rotation * wheel.position, -up},
                                       {.reach = vehicle.travel + wheel.radius, .mask = mask, .except = entry.entity});
        WheelConstraint& contact = wheels_[entry.first + i] = {.extension = vehicle.travel};
        // A ray that starts inside a collider is beside a wall, which the wheel must not climb.
        const bool is_ground = hit && hit.distance > 0 && glm::dot(hit.normal, up) > least_ground_cosine;
        const Proxy* const ground = is_ground ? index.find(hit.entity) : nullptr;
        if (ground) {
            grounds_[entry.first + i] = {hit.entity, ground->owner};
            contact = {.point = hit.point, .normal = hit.normal, .extension = hit.distance - wheel.radius};
            contact.friction = std::sqrt(wheel.friction * ground->friction);
        }
        hash = hash_words(hash, contact.friction);
        entry.is_disturbed |= grounds_[entry.first + i].collider != wheel.state.ground ||
                              std::abs(std::max(contact.extension, 0.0F) - wheel.state.extension) > ground_tolerance;
    }
    entry.digest = static_cast<std::uint32_t>(hash);
    entry.is_disturbed |= entry.digest != vehicle.memory.digest || vehicle.throttle != 0 ||
                          vehicle.memory.steering != std::clamp(vehicle.steer, -1.0F, 1.0F);
}

void VehicleTable::disturb(const SolverBodies& bodies, Waker& waker, IndexSet& concerned) {
    old_wheel_ends_.swap(wheel_ends_);
    wheel_ends_.clear();
    std::erase_if(entries_, [&](const Entry& entry) {
        return !entry.is_valid || !is_dynamic(bodies.role_of(entry.entity.index));
    });
    for (const Entry& entry : entries_) {
        const std::uint32_t own = entry.entity.index;
        bool moves = entry.is_disturbed;
        for (const Ground& ground : std::span(grounds_).subspan(entry.first, entry.count)) {
            const Role role = ground.owner ? bodies.role_of(ground.owner.index) : Role::fixed;
            moves |= is_active(role) && bodies.role_of(own) == Role::asleep;
            if (ground.owner) wheel_ends_.push_back(own);
            if (is_dynamic(role)) wheel_ends_.push_back(ground.owner.index);
        }
        if (moves) keep_awake(bodies, bodies.active_slot_of(own));
        if (!moves && bodies.role_of(own) == Role::asleep) continue;
        waker.rouse(own);
        for (const Ground& ground : std::span(grounds_).subspan(entry.first, entry.count)) {
            if (ground.owner) waker.rouse(ground.owner.index);
        }
    }
    std::ranges::sort(wheel_ends_);
    if (wheel_ends_ == old_wheel_ends_) return;
    for (const auto* indices : {&wheel_ends_, &old_wheel_ends_}) {
        for (const std::uint32_t index : *indices) concerned.insert(index);
    }
}

std::size_t VehicleTable::wheels_at(std::uint32_t index) const {
    return std::ranges::equal_range(wheel_ends_, index).size();
}

std::span<const JointConstraint> VehicleTable::gather(World& world, const SolverBodies& bodies,
                                                      const StepContext& context) {
    std::erase_if(entries_, [&](const Entry& entry) { return bodies.role_of(entry.entity.index) != Role::awake; });
    context.jobs.parallel_for(entries_.size(), vehicle_batch, [&](std::size_t begin, std::size_t end) {
        for (const Entry& entry : std::span(entries_).subspan(begin, end - begin))
            prepare(entry, world.get<Vehicle>(entry.entity), bodies[bodies.slot_of(entry.entity.index)], context);
    });
    constraints_.clear();
    for (const Entry& entry : entries_) {
        for (std::size_t i = entry.first; i < entry.first + entry.count; ++i) {
            if (!grounds_[i].owner) continue;
            constraints_.push_back({.a = bodies.slot_of(entry.entity.index),
                                    .b = bodies.active_slot_of(grounds_[i].owner.index),
                                    .kind = wheel_kind,
                                    .parts = {.spring = true},
                                    .wheel = &wheels_[i]});
        }
    }
    return constraints_;
}

void VehicleTable::prepare(const Entry& entry, Vehicle& vehicle, const SolverBody& body, const StepContext& context) {
    vehicle.memory.digest = entry.digest;
    steer_wheels(vehicle, context.dt, context.planar);
    const quat rotation = normalized_rotation(body.rotation);
    const float mass = 1 / body.inverse_mass;
    for (std::size_t i = 0; i < entry.count; ++i) {
        Wheel& wheel = vehicle.wheels[i];
        WheelConstraint& contact = wheels_[entry.first + i];
        wheel.state.ground = grounds_[entry.first + i].collider;
        if (!wheel.state.ground) continue;
        const vec3 ahead = rotation * math::direction_of(wheel.state.steer_angle, 0);
        contact.left = glm::normalize(glm::cross(contact.normal, ahead));
        contact.travel = vehicle.travel;
        contact.frequency = vehicle.frequency;
        contact.damping_ratio = vehicle.damping_ratio;
        contact.mobility = static_cast<float>(entry.count) / mass;
        contact.weight_transfer = vehicle.weight_transfer;
        contact.impulses = wheel.memory;
    }
    share_forces(vehicle, mass, std::span(wheels_).subspan(entry.first, entry.count));
}

void VehicleTable::write_back(World& world, const SolverBodies& bodies, float substep, const StepContext& context) {
    std::erase_if(entries_, [&](const Entry& entry) { return bodies.role_of(entry.entity.index) != Role::awake; });
    context.jobs.parallel_for(entries_.size(), vehicle_batch, [&](std::size_t begin, std::size_t end) {
        for (const Entry& entry : std::span(entries_).subspan(begin, end - begin))
            write_state(entry, world.get<Vehicle>(entry.entity), substep, context.dt);
    });
    for (const Entry& entry : entries_) place_models(world, entry.entity, entry.count);
}

void VehicleTable::write_state(const Entry& entry, Vehicle& vehicle, float substep, float dt) const {
    const vec3 ahead = pose_of_body(world_, entry.entity).rotation * vec3(0, 0, 1);
    float speeds = 0, grounded = 0;
    for (std::size_t i = 0; i < entry.count; ++i) {
        Wheel& wheel = vehicle.wheels[i];
        WheelState& state = wheel.state;
        const WheelConstraint& contact = wheels_[entry.first + i];
        wheel.memory = contact.impulses;
        state.extension = std::clamp(contact.extension, 0.0F, vehicle.travel);
        state.load = std::clamp((contact.impulses.spring + contact.impulses.bump_stop) / substep, 0.0F, large_float);
        const bool is_locked = vehicle.handbrake && wheel.handbrake;
        const float rolling = glm::dot(contact.velocity, glm::cross(contact.left, contact.normal));
        state.slip = glm::length(vec2(glm::dot(contact.velocity, contact.left), is_locked ? rolling : 0));
        if (state.ground) {
            state.spin = std::clamp(rolling / wheel.radius, -physics_limit, physics_limit);
            speeds += glm::dot(contact.velocity, ahead);
            ++grounded;
        }
        if (is_locked || (!state.ground && vehicle.brake > 0)) state.spin = 0;
        state.roll_angle = std::fmod(state.roll_angle + state.spin * dt, 2 * math::pi);
    }
    vehicle.speed = grounded > 0 ? speeds / grounded : glm::dot(world_.get<Velocity>(entry.entity).value, ahead);
}

}  // namespace shoal::detail
