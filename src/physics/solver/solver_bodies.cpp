#include "physics/solver/solver_bodies.hpp"

#include <shoal/math/trig.hpp>

#include <numeric>

#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t body_batch = 512;

ChangeTracker::Interest moving_components(const untyped::ArchetypeView& archetype) {
    return {is_in_play(archetype) && archetype.has(type_info<Body>),
            {&type_info<Body>, &type_info<Velocity>, &type_info<Acceleration>}};
}

template <class T>
void add_missing(World& world) {
    const auto lacking = world.query<With<Body>, Without<T>>();
    if (!lacking.empty()) world.add<T>(lacking);
}

bool is_written(const SolverBody& solver_body) { return is_active(solver_body.role) || solver_body.needs_write; }

}  // namespace

void SolverBodies::complete(World& world) {
    const auto by_matrix = world.query<With<Body, LocalToWorld>, Without<Position, Rotation, Scale, Parent>>();
    for (const Entity entity : by_matrix.entities()) {
        const EntityPose pose = PoseResolver(world).world_pose(entity);
        world.add(entity, Position{pose.position});
        world.add(entity, Rotation{pose.rotation});
        if (pose.scale != vec3(1)) world.add(entity, Scale{pose.scale});
    }
    add_missing<Position>(world);
    add_missing<Rotation>(world);
    add_missing<Velocity>(world);
}

SolverBodies::SolverBodies(const World& world) : world_(world), tracker_(world, moving_components) {}

void SolverBodies::list_all(IndexSet& all) const {
    for (std::uint32_t index = 0; index < records_.size(); ++index) {
        if (records_[index].role != Role::fixed) all.insert(index);
    }
}

std::size_t SolverBodies::body_count() const {
    return std::accumulate(counts_.begin() + 1, counts_.end(), std::size_t{0});
}

void SolverBodies::set_role(Record& record, Role role) {
    --counts_[static_cast<std::size_t>(record.role)];
    ++counts_[static_cast<std::size_t>(record.role = role)];
}

std::uint32_t SolverBodies::add_slot(Entity entity) {
    const auto slot = static_cast<std::uint32_t>(indices_.size());
    indices_.push_back(entity.index);
    return grow_to(records_, entity.index).slot = slot;
}

void SolverBodies::gather(std::span<const std::uint32_t> changed, const BodyPreparer& preparer, JobSystem& jobs,
                          IndexSet& altered) {
    for (std::size_t slot = 1; slot < indices_.size(); ++slot) records_[indices_[slot]].slot = 0;
    indices_.assign(1, 0);
    for (const std::uint32_t index : changed) {
        if (const Entity entity = untyped::entity_at(world_, index); try_get_in_play<Body>(world_, entity))
            add_slot(entity);
    }
    resize_uninitialized(bodies_, indices_.size())[0] = {};
    resize_uninitialized(states_, indices_.size())[0] = {};
    resize_uninitialized(velocity_updates_, indices_.size())[0] = {};
    jobs.parallel_for(size() - 1, body_batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin + 1; slot <= end; ++slot)
            preparer.prepare(untyped::entity_at(world_, indices_[slot]), bodies_[slot], states_[slot],
                             velocity_updates_[slot]);
    });

    for (const std::uint32_t index : changed) {
        if (index >= records_.size()) continue;
        Record& record = records_[index];
        const SolverBody& solver_body = bodies_[record.slot];
        if (record.role == solver_body.role && record.generation == solver_body.entity.generation) continue;
        altered.insert(index);
        record.generation = solver_body.entity.generation;
        set_role(record, solver_body.role);
        faults_.set(index, record.role == Role::invalid ? Fault::left_out : Fault::none);
    }
}

std::uint32_t SolverBodies::admit(std::uint32_t index, const BodyPreparer& preparer) {
    if (records_[index].slot != 0) return records_[index].slot;
    const Entity entity{index, records_[index].generation};
    preparer.prepare(entity, *bodies_.extend(1), *states_.extend(1), *velocity_updates_.extend(1));
    return add_slot(entity);
}

void SolverBodies::wake(std::uint32_t slot) {
    bodies_[slot].wake();
    set_role(records_[indices_[slot]], Role::awake);
}

void SolverBodies::put_to_sleep(std::uint32_t slot, std::uint32_t sleep_hash) {
    SolverBody& solver_body = bodies_[slot];
    solver_body.role = Role::asleep;
    solver_body.memory.slumber = sleep_hash;
    solver_body.needs_write = true;
    set_role(records_[indices_[slot]], Role::asleep);
}

void SolverBodies::write_back(World& world, ColliderIndex& index, const StepContext& context) {
    context.jobs.parallel_for(size(), body_batch, [&](std::size_t begin, std::size_t end) {
        for (std::size_t slot = begin; slot < end; ++slot) {
            const SolverBody& solver_body = bodies_[slot];
            if (!is_written(solver_body)) continue;
            const Entity entity = solver_body.entity;
            Body& body = world.get<Body>(entity);
            body.force = body.torque = body.impulse = body.angular_impulse = vec3(0);
            body.memory = {vec3(0), solver_body.memory.rested, solver_body.memory.slumber};
            body.memory.center = solver_body.memory.center;
            body.memory.mass = solver_body.memory.mass;
            if (auto* const acceleration = world.try_get<Acceleration>(entity)) *acceleration = {};
            if (solver_body.role == Role::asleep) {
                world.get<Velocity>(entity).value = body.spin = vec3(0);
                body.memory.stamp = solver_body.stamp_at(solver_body.position, solver_body.rotation);
            }
            if (is_active(solver_body.role)) write_motion(world, slot, body, context);
            tracker_.accept(entity);
            index.accept(entity);
        }
    });
    for (std::size_t slot = 1; slot < size(); ++slot) {
        if (is_written(bodies_[slot])) index.note_change(indices_[slot]);
    }
    tracker_.skip_accepted_writes();
    index.finish_step();
}

void SolverBodies::write_motion(World& world, std::size_t slot, Body& body, const StepContext& context) const {
    const SolverBody& solver_body = bodies_[slot];
    const Entity entity = solver_body.entity;
    // Only absurd masses and forces overflow. The body then stops, and spreads no NaN.
    BodyState state = states_[slot];
    if (!within_limit(state.delta_position) || !within_limit(state.delta_rotation)) state = {};
    vec3 position = solver_body.position + state.delta_position;
    quat rotation = solver_body.rotation;
    if (state.delta_rotation != vec3(0)) {
        world.get<Rotation>(entity).value = rotation =
            normalized_rotation(integrate_rotation(rotation, state.delta_rotation));
        // The origin swings about the centre of mass.
        if (solver_body.memory.center != vec3(0))
            position +=
                (solver_body.center_offset - rotation * solver_body.memory.center) * vec3(1, 1, !context.planar);
    }
    // A body that falls for hours stops at the limit, or its world could no longer be saved.
    world.get<Position>(entity).value = position = glm::clamp(position, -physics_limit, physics_limit);
    body.memory.moved = state.delta_position;
    if (solver_body.role != Role::awake) return;

    body.memory.turned = state.delta_rotation;
    body.memory.stamp = solver_body.stamp_at(position, rotation);
    if (context.planar) state.velocity.z = 0;
    world.get<Velocity>(entity).value = clamp_length(state.velocity, max_speed);
    body.spin = clamp_length(state.spin, math::pi / context.dt);
    const float speed = std::max(solver_body.top_speed(state), glm::length(state.delta_position) / context.dt);
    body.memory.rested = speed <= resting_speed ? std::min(body.memory.rested + context.dt, time_to_sleep) : 0;
}

}  // namespace shoal::detail
