#pragma once

#include "physics/broad_phase/collider_index.hpp"
#include "physics/solver/solver_body.hpp"

namespace shoal::detail {

/// The Role of every body, which lasts from tick to tick, and the solver's copy of those that take part in this tick.
///
/// A body that is awake, moves or has changed has a *slot*, its index here. Slot 0 stands for everything that holds
/// still. The order of the slots affects no result.
class SolverBodies {
public:
    /// Gives each entity that has a Body but no Position, Rotation or Velocity what it lacks.
    static void complete(World& world);

    explicit SolverBodies(const World& world);

    /// Adds the bodies whose Body, Velocity or Acceleration has changed.
    void find_changes(IndexSet& changed) { tracker_.update(changed); }
    /// Adds every body.
    void list_all(IndexSet& all) const;

    /// Starts a tick: gives a slot to each of the changed entities that is a body. The active bodies of the last tick
    /// must be among them. Those that have another role than before, or are another entity, are added to `altered`.
    void gather(std::span<const std::uint32_t> changed, const BodyPreparer& preparer, JobSystem& jobs,
                IndexSet& altered);

    /// The role of the entity that has this index now.
    Role role_of(std::uint32_t index) const { return index < records_.size() ? records_[index].role : Role::fixed; }
    /// The slot of an entity index if its body is active, and otherwise 0.
    std::uint32_t active_slot_of(std::uint32_t index) const {
        return is_active(role_of(index)) ? records_[index].slot : 0;
    }
    /// The role of a collider, which is that of its body. A concave part of a dynamic body is carried along as scenery.
    Role role_of(const Proxy& proxy) const {
        const Role role = role_of(proxy.owner.index);
        return is_dynamic(role) && !proxy.shape.is_convex() ? Role::fixed : role;
    }
    std::uint32_t active_slot_of(const Proxy& proxy) const {
        return is_active(role_of(proxy)) ? records_[proxy.owner.index].slot : 0;
    }
    /// The slot of an entity index, or 0 if it has none.
    std::uint32_t slot_of(std::uint32_t index) const { return index < records_.size() ? records_[index].slot : 0; }

    /// Gives a sleeping body a slot, if it has none, and returns that.
    std::uint32_t admit(std::uint32_t index, const BodyPreparer& preparer);
    void wake(std::uint32_t slot);
    void put_to_sleep(std::uint32_t slot, std::uint32_t sleep_hash);

    /// Writes the new poses and velocities of the active bodies to their components, advances their sleep timers, and
    /// clears all forces. An invalid force so stops its body for only one tick.
    void write_back(World& world, ColliderIndex& index, const StepContext& context);

    /// The number of slots.
    std::size_t size() const { return bodies_.size(); }
    SolverBody& operator[](std::size_t slot) const { return bodies_[slot]; }
    BodyState* states() const { return states_.data(); }
    VelocityUpdate& velocity_update(std::size_t slot) const { return velocity_updates_[slot]; }

    /// How many of the world's bodies have a role.
    std::size_t count(Role role) const { return counts_[static_cast<std::size_t>(role)]; }
    std::size_t body_count() const;
    const Faults& faults() const { return faults_; }

private:
    struct Record {
        std::uint32_t generation = 0;
        std::uint32_t slot = 0;
        Role role = Role::fixed;
    };

    std::uint32_t add_slot(Entity entity);
    void set_role(Record& record, Role role);
    void write_motion(World& world, std::size_t slot, Body& body, const StepContext& context) const;

    const World& world_;
    ChangeTracker tracker_;
    /// By entity index.
    std::vector<Record> records_;
    /// By Role. The count of `fixed` means nothing.
    std::array<std::size_t, 6> counts_{};
    Faults faults_;
    UninitializedVector<SolverBody> bodies_;
    UninitializedVector<BodyState> states_;
    UninitializedVector<VelocityUpdate> velocity_updates_;
    /// By slot: the entity index.
    std::vector<std::uint32_t> indices_;
};

}  // namespace shoal::detail
