#pragma once

#include "physics/events/step_touches.hpp"
#include "physics/sleep/waker.hpp"
#include "physics/solver/constraint_solver.hpp"
#include "physics/solver/islands.hpp"

namespace shoal::detail {

/// One tick of physics, and the world's cache of all that it keeps for the next. Its work starts from what is awake or
/// has changed. With a new cache everything counts as changed, and the result is the same.
class PhysicsStep {
public:
    explicit PhysicsStep(const World& world);

    /// Steps the world, whose settings must be valid, and returns the touches for its events.
    std::span<Touch> run(World& world, const PhysicsSettings& settings, PhysicsStats& stats);

    /// The joints that the last step has broken, in the order of their keys.
    std::span<const JointBroken> broken_joints() const { return joints_.newly_broken(); }

    /// The worst fault that the last step has met, and the lowest entity index that has it.
    Faults::Entry worst_fault() const;

private:
    /// Reads what has changed into the bodies and the joints, and sorts it into the sets below.
    void take_in_changes(World& world, const PhysicsSettings& settings, const BodyPreparer& preparer,
                         const StepContext& context);
    /// Adds the parts of each compound body in a set.
    void add_parts(IndexSet& set) const;
    /// The role of an entity index, or for a part, that of its collider.
    Role role_of_collider(std::uint32_t index) const;
    /// Finds the sleepers near the scenery that has come, gone or changed.
    void find_sleepers_near_changes();
    /// Fills the stats. Call it before the write-back, which clears a wrong force.
    void count(const World& world, const Contacts& contacts, PhysicsStats& stats);

    ColliderIndex& index_;
    SolverBodies bodies_;
    JointTable joints_;
    VehicleTable vehicles_;

    // Sets of entity indices, for one tick.

    /// All that may have changed in any way.
    IndexSet changed_;
    /// Those with another role or a new proxy. A body that has only moved while awake is not among them.
    IndexSet altered_;
    /// Those whose pairs and overlaps must be found anew.
    IndexSet disturbed_;
    /// Those whose sleep hash must be checked if they sleep.
    IndexSet concerned_;

    std::vector<ColliderIndex::Change> index_changes_;
    std::vector<std::uint32_t> changed_ends_;
    /// The colliders with no body that are swept along their Velocity, and so are disturbed in every tick.
    std::vector<std::uint32_t> sweeping_;
    /// The settings and the length of the last tick. Any other changes every body.
    std::optional<std::tuple<vec3, bool, int, bool, float>> conditions_;

    BroadPhase broad_;
    SleepHasher hasher_;
    SleepingContacts sleeping_;
    Waker waker_;
    NarrowPhase narrow_;
    StepTouches touches_;
    Islands islands_;
    ConstraintSolver solver_;
};

}  // namespace shoal::detail
