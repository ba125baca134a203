#pragma once

#include <shoal/physics/space.hpp>

#include "physics/solver/joint_table.hpp"

namespace shoal::detail {

class Waker;

/// The world's vehicles during one step. It casts their wheels' rays, hands the wheels that are on the ground to the
/// solver as joints, and writes the results back. Call its functions in their order here.
class VehicleTable {
public:
    explicit VehicleTable(const World& world) : world_(world) {}

    /// Finds the vehicles, and the ground under each wheel. Those of sleeping vehicles too, since nothing else would
    /// tell that it has risen or gone.
    void cast_wheels(const ColliderIndex& index, const StepContext& context);

    /// Wakes, or keeps awake, the vehicles that are driven or edited or whose ground changes, and the bodies that awake
    /// vehicles stand on. A body that has gained or lost a wheel is added to `concerned`.
    void disturb(const SolverBodies& bodies, Waker& waker, IndexSet& concerned);
    /// How many wheels carry, or stand on, the dynamic body that has this entity index.
    std::size_t wheels_at(std::uint32_t index) const;

    /// Steers the awake vehicles, and lists their wheels that are on the ground, in the order of their keys.
    std::span<const JointConstraint> gather(World& world, const SolverBodies& bodies, const StepContext& context);

    /// Writes what the solver has found to the vehicles that it has moved, and places their wheels' models. Call it
    /// once the bodies have their new poses and the step is done with its change trackers.
    void write_back(World& world, const SolverBodies& bodies, float substep, const StepContext& context);

    /// The lowest entity index of a vehicle that is left out.
    Faults::Entry worst_fault() const { return worst_fault_; }

private:
    /// A vehicle on a dynamic body.
    struct Entry {
        std::uint64_t key;
        Entity entity;
        /// Its wheels' place in `grounds_` and `wheels_`.
        std::size_t first;
        std::size_t count;
        bool is_valid = false;
        /// Whether anything about it differs from the last step in which it moved, or its controls are moving it.
        bool is_disturbed = false;
        std::uint32_t digest = 0;
    };
    /// What a wheel's ray has found. The handles are default ones if the wheel is in the air.
    struct Ground {
        Entity collider;
        /// The entity whose Body moves that collider, if any does.
        Entity owner;
    };

    void cast_wheels_of(Entry& entry, const Space& space, const ColliderIndex& index);
    void prepare(const Entry& entry, Vehicle& vehicle, const SolverBody& body, const StepContext& context);
    void write_state(const Entry& entry, Vehicle& vehicle, float substep, float dt) const;

    const World& world_;
    /// Made for the first vehicle, so that a world without any pays nothing.
    std::optional<Space> space_;
    /// In the order of their keys.
    std::vector<Entry> entries_;
    std::vector<Ground> grounds_;
    std::vector<WheelConstraint> wheels_;
    std::vector<JointConstraint> constraints_;
    /// The entity indices of the dynamic bodies above and below each wheel on the ground, sorted: in this tick and in
    /// the last.
    std::vector<std::uint32_t> wheel_ends_;
    std::vector<std::uint32_t> old_wheel_ends_;
    Faults::Entry worst_fault_{Fault::none, 0};
};

}  // namespace shoal::detail
