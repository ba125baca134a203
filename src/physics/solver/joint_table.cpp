#include "physics/solver/joint_table.hpp"

#include "physics/joints/joint_validation.hpp"
#include "physics/validation.hpp"

namespace shoal::detail {
namespace {

constexpr std::size_t joint_batch = 1024;

ChangeTracker::Interest joint_components(const untyped::ArchetypeView& archetype) {
    return {is_in_play(archetype) && archetype.has(type_info<Joint>), {&type_info<Joint>, &type_info<SortKey>}};
}

/// Starts a joint: records its ends' present relative rotation and anchor distance as its rest state, with no impulses.
void start(const World& world, Joint& joint, bool planar) {
    const EntityPose a = pose_of_end(world, joint.a);
    const EntityPose b = pose_of_end(world, joint.b);
    vec3 apart = b.position + b.rotation * joint.anchor_b - a.position - a.rotation * joint.anchor_a;
    if (planar) apart.z = 0;
    joint.memory = {joint.a, joint.b, glm::conjugate(a.rotation) * b.rotation,
                    std::min(glm::length(apart), physics_limit)};
}

/// What a joint's `JointMemory::digest` is to be.
std::uint32_t digest_of(const Joint& joint) {
    const auto hash = [](const Joint& of) {
        return hash_words(of.cone, of.cone_axis, of.twist_low, of.twist_high, of.motor_force, of.frequency,
                          of.damping_ratio, of.target, of.target_rotation, of.break_force, of.break_torque,
                          vec3(of.servo, of.broken, of.servo ? of.motor_speed : 0));
    };
    return static_cast<std::uint32_t>(hash(joint) - hash(Joint()));
}

}  // namespace

EntityPose pose_of_end(const World& world, Entity end) {
    EntityPose pose = PoseResolver(world).world_pose(end);
    pose.rotation = normalized_rotation(pose.rotation);
    return pose;
}

JointTable::JointTable(const World& world) : world_(world), tracker_(world, joint_components) {}

void JointTable::update(World& world, std::span<const std::uint32_t> changed_ends, const SolverBodies& bodies,
                        ColliderIndex& index, bool planar, IndexSet& concerned, IndexSet& relinked) {
    due_.clear();
    const bool restructured = tracker_.update(due_);
    for (const JointBroken& broken : newly_broken_) due_.insert(broken.joint.index);
    newly_broken_.clear();
    for (const std::uint32_t end : changed_ends) {
        for (const EntityGraph* graph : {&graph_, &carried_ends_})
            graph->each_edge(end, [&](std::uint32_t edge, Entity) { due_.insert(edge); });
    }
    if (restructured) {
        for (const std::uint32_t edge : dangling_) {
            const Joint* const joint = world_.try_get<Joint>(entries_[edge].entity);
            if (joint && (!joint->a || world_.alive(joint->a)) && (!joint->b || world_.alive(joint->b)))
                due_.insert(edge);
        }
    }
    for (const std::uint32_t edge : due_.items()) refresh(world, edge, bodies, index, planar, concerned, relinked);
}

void JointTable::refresh(World& world, std::uint32_t edge, const SolverBodies& bodies, ColliderIndex& index,
                         bool planar, IndexSet& concerned, IndexSet& relinked) {
    const Entity entity = untyped::entity_at(world_, edge);
    const Joint* joint = try_get_in_play<Joint>(world_, entity);
    const bool is_refused = joint && !check_numbers(*joint);
    faults_.set(edge, is_refused ? Fault::left_out : joint && doubt_about(*joint) ? Fault::doubtful : Fault::none);
    if (is_refused) joint = nullptr;

    Entry entry{entity, key_of(entity, world_.try_get<SortKey>(entity)), joint && !joint->broken,
                joint && joint->collide, joint ? JointParts::of(*joint) : JointParts()};
    EntityGraph::Ends ends = joint ? EntityGraph::Ends{joint->a, joint->b} : EntityGraph::Ends{};
    if (std::ranges::any_of(ends, [&](Entity end) { return end && !world_.alive(end); })) {
        dangling_.insert(edge);
        entry.holds = false;
        ends = {};
    } else {
        dangling_.erase(edge);
    }
    const auto is_usable = [&](Entity end) {
        const Role role = bodies.role_of(end.index);
        if (role != Role::fixed) return role != Role::invalid;
        index.watch(end);
        return world_.enabled(end) && is_valid(PoseResolver(world_).world_pose(end));
    };
    EntityGraph::Ends carried{};
    for (std::size_t side = 0; side < ends.size(); ++side) {
        if (!ends[side]) continue;
        entry.holds &= is_usable(ends[side]);
        const Entity body =
            world_.has<Parent>(ends[side]) ? PoseResolver(world_).world_frame(ends[side]).body : Entity();
        if (!body || body == ends[side]) continue;
        carried[side] = std::exchange(ends[side], body);
        entry.holds &= is_usable(body);
    }
    entry.holds &= ends[0] != ends[1];
    if (carried != carried_ends_.ends(edge)) carried_ends_.set(edge, carried);

    const EntityGraph::Ends old_ends = graph_.ends(edge);
    const Entry old = std::exchange(grow_to(entries_, edge), entry);
    const bool is_relinked = ends != old_ends || entry.holds != old.holds || entry.collide != old.collide;
    if (ends != old_ends) graph_.set(edge, ends);
    for (const Entity end : {ends[0], ends[1], old_ends[0], old_ends[1]}) {
        if (end) concerned.insert(end.index);
        if (end && is_relinked) relinked.insert(end.index);
    }
    if (!joint) return;
    if (entry.holds && (!is_valid(joint->memory.rest) || joint->memory.a != joint->a || joint->memory.b != joint->b)) {
        start(world_, world.get<Joint>(entity), planar);
        tracker_.accept(entity);
    }
    // A sleeper finds the new digest in its sleep hash. An end that is awake might fall asleep in this very tick.
    if (const std::uint32_t digest = digest_of(*joint); digest != joint->memory.digest) {
        world.get<Joint>(entity).memory.digest = digest;
        tracker_.accept(entity);
        for (const Entity end : ends) keep_awake(bodies, end ? bodies.active_slot_of(end.index) : 0);
    }
}

bool JointTable::has_joint_without_collision(Entity a, Entity b) const {
    if (graph_.degree(a.index) > graph_.degree(b.index)) std::swap(a, b);
    bool found = false;
    graph_.each_edge(a.index, [&](std::uint32_t edge, Entity other) {
        found |= other == b && entries_[edge].holds && !entries_[edge].collide;
    });
    return found;
}

void JointTable::gather(World& world, const SolverBodies& bodies, std::span<const JointConstraint> wheels,
                        JobSystem& jobs) {
    resize_uninitialized(constraints_, 0);
    for (std::uint32_t slot = 1; slot < bodies.size() && !entries_.empty(); ++slot) {
        const Entity own = bodies[slot].entity;
        if (bodies[slot].role != Role::awake) continue;
        graph_.each_edge(own.index, [&](std::uint32_t edge, Entity other) {
            const Entry& entry = entries_[edge];
            const bool is_first = graph_.ends(edge)[0] == own;
            // Of two awake ends, the first lists the joint.
            if (!entry.holds || (!is_first && other && bodies.role_of(other.index) == Role::awake)) return;
            const std::uint32_t far = other ? bodies.active_slot_of(other.index) : 0;
            *constraints_.extend(1) = {
                entry.key, nullptr, is_first ? slot : far, is_first ? far : slot, entry.entity, {}, entry.parts};
        });
    }
    radix_sort(constraints(), spare_, jobs, [](const JointConstraint& constraint) { return constraint.key; });
    jobs.parallel_for(constraints_.size(), joint_batch, [&](std::size_t begin, std::size_t end) {
        for (JointConstraint& constraint : constraints().subspan(begin, end - begin)) {
            constraint.joint = &world.get<Joint>(constraint.entity);
            constraint.kind = constraint.joint->kind;
            constraint.is_driven = constraint.parts.motor && is_driven(*constraint.joint);
        }
    });
    std::ranges::copy(wheels, constraints_.extend(wheels.size()));
}

void JointTable::break_overloaded(const SolverBodies& bodies, float dt) {
    for (const JointConstraint& constraint : constraints()) {
        if (!constraint.parts.breaks) continue;
        Joint& joint = *constraint.joint;
        const vec2 load = constraint.load / dt;
        const auto exceeds = [](float value, float most) { return most > 0 && value > most; };
        if (!exceeds(load.x, joint.break_force) && !exceeds(load.y, joint.break_torque)) continue;
        joint.broken = true;
        // A joint that is mended keeps its rest state, but not the impulses that broke it.
        joint.memory = {joint.a, joint.b, joint.memory.rest, joint.memory.length};
        for (const std::uint32_t slot : {constraint.a, constraint.b}) keep_awake(bodies, slot);
        newly_broken_.push_back({constraint.entity, joint.a, joint.b, load.x, load.y});
    }
}

void JointTable::finish_step(JobSystem& jobs) {
    jobs.parallel_for(constraints_.size(), joint_batch, [&](std::size_t begin, std::size_t end) {
        for (const JointConstraint& constraint : constraints().subspan(begin, end - begin)) {
            if (constraint.joint) tracker_.accept(constraint.entity);
        }
    });
    tracker_.skip_accepted_writes();
}

}  // namespace shoal::detail
