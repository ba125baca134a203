#pragma once

#include "physics/joints/joint_parts.hpp"
#include "physics/solver/solver_bodies.hpp"
#include "physics/solver/wheel_constraint.hpp"
#include "physics/support/entity_graph.hpp"

namespace shoal::detail {

/// To the solver, a vehicle's wheel is one more kind of joint.
inline constexpr auto wheel_kind = static_cast<JointKind>(static_cast<int>(JointKind::slider) + 1);

/// A Joint, or a wheel, that the solver works on in this tick.
struct JointConstraint {
    /// The sort key of the entity that has the Joint.
    std::uint64_t key;
    Joint* joint;
    /// The slots of the two ends in SolverBodies.
    std::uint32_t a;
    std::uint32_t b;
    Entity entity;
    JointKind kind = {};
    JointParts parts = {};
    /// Whether a motor is moving the joint, which keeps its bodies awake.
    bool is_driven = false;
    /// For a joint that can break, the solver's result: the sizes of its linear and angular impulses over the tick.
    vec2 load{0};
    /// For the `wheel_kind`, this takes the place of `joint`.
    WheelConstraint* wheel = nullptr;

    /// Whether the joint can give its bodies energy.
    bool does_work() const { return is_driven || parts.spring || parts.servo; }
};

/// Starts the sleep timer of the body in a slot anew, if that is awake.
inline void keep_awake(const SolverBodies& bodies, std::uint32_t slot) {
    if (bodies[slot].role == Role::awake) bodies[slot].memory.rested = 0;
}

/// The world pose of a joint's end, with a rotation of length 1. A default handle stands for the world.
EntityPose pose_of_end(const World& world, Entity end);

/// The world's joints as a graph between their ends, which is mended where a joint or an end has changed. A joint is
/// known by the index of the entity that has it.
class JointTable {
public:
    explicit JointTable(const World& world);

    /// Takes in the joints that have changed, and those of the `changed_ends`. It starts those that are new or have a
    /// new end. The ends of all these are added to `concerned`, and to `relinked` if the joint has come or gone, or has
    /// changed its `collide`.
    void update(World& world, std::span<const std::uint32_t> changed_ends, const SolverBodies& bodies,
                ColliderIndex& index, bool planar, IndexSet& concerned, IndexSet& relinked);

    /// Calls `visit(joint, other_end)` for each joint of an entity index that has both its ends.
    template <class F>
    void each_joint(std::uint32_t index, const F& visit) const {
        graph_.each_edge(index, [&](std::uint32_t edge, Entity other) {
            if (entries_[edge].holds) visit(entries_[edge].entity, other);
        });
    }

    /// Whether a joint between two entities turns off their collisions with each other.
    bool disables_collision(Entity a, Entity b) const {
        return graph_.degree(a.index) != 0 && graph_.degree(b.index) != 0 && has_joint_without_collision(a, b);
    }

    /// Lists the joints that have an awake end, in the order of their keys, and after them the `wheels`.
    void gather(World& world, const SolverBodies& bodies, std::span<const JointConstraint> wheels, JobSystem& jobs);
    std::span<JointConstraint> constraints() const { return {constraints_.data(), constraints_.size()}; }
    /// Breaks the `constraints` whose load is too great, and keeps their bodies awake. Call it before the write-back.
    void break_overloaded(const SolverBodies& bodies, float dt);
    /// What `break_overloaded` has broken, until the next `update`.
    std::span<const JointBroken> newly_broken() const { return newly_broken_; }
    /// Ends a tick in which the solver has written the memories of `constraints`.
    void finish_step(JobSystem& jobs);

    const Faults& faults() const { return faults_; }

private:
    struct Entry {
        Entity entity;
        std::uint64_t key = 0;
        /// Whether the joint is valid and unbroken, and both its ends are in play.
        bool holds = false;
        bool collide = false;
        JointParts parts = {};
    };

    void refresh(World& world, std::uint32_t edge, const SolverBodies& bodies, ColliderIndex& index, bool planar,
                 IndexSet& concerned, IndexSet& relinked);
    bool has_joint_without_collision(Entity a, Entity b) const;

    const World& world_;
    ChangeTracker tracker_;
    /// An end that is a descendant of a body is listed as that body, and as itself in `carried_ends_`.
    EntityGraph graph_;
    EntityGraph carried_ends_;
    std::vector<Entry> entries_;
    Faults faults_;
    /// The joints with an end that is dead. A restore may bring it back, and nothing watches for that.
    std::set<std::uint32_t> dangling_;
    IndexSet due_;
    std::vector<JointBroken> newly_broken_;
    UninitializedVector<JointConstraint> constraints_;
    UninitializedVector<JointConstraint> spare_;
};

}  // namespace shoal::detail
