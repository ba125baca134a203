#pragma once

#include "physics/events/collision_events.hpp"
#include "physics/solver/joint_table.hpp"

namespace shoal::detail {

/// The broad phase of one tick: finds the colliders whose bounds may overlap, starting only from those that are awake
/// or disturbed. Those get trees for this tick alone, and all others are found where the ColliderIndex has settled
/// them.
///
/// A *mover* is a collider of an awake body. A *bystander* is any other collider: static, kinematic or asleep.
class BroadPhase {
public:
    /// A collider of an awake body.
    struct Mover {
        std::uint64_t key;
        const Proxy* proxy;
        std::uint32_t slot;
        /// Whether no mover of the same body has a lower key.
        bool leads_body;
    };

    /// `disturbed` has the entity indices whose pairs may differ from the last tick's, among them all loose proxies.
    BroadPhase(const World& world, const ColliderIndex& index, const SolverBodies& bodies, const JointTable& joints,
               const IndexSet& disturbed)
        : world_(world), index_(index), bodies_(bodies), joints_(joints), disturbed_(disturbed) {}

    /// Builds the trees of the disturbed colliders that are not awake. Call it before any search.
    void index_bystanders(const StepContext& context);
    /// Finds the bystanders of some active bodies. Call it for each awake body, once a tick.
    void find_bystanders(std::span<const std::uint32_t> slots, JobSystem& jobs);
    /// What `find_bystanders` has found for one of a body's colliders. Some may have woken since.
    std::span<const Proxy* const> bystanders_of(const Proxy& own) const { return bystanders_[own.entity.index]; }
    /// Lists the movers and pairs them with each other. Call it once no more bodies wake.
    void pair_movers(const StepContext& context);

    /// Visits the colliders that overlap `probe` and pass its filter, but for those of awake and invalid bodies. Those
    /// that move or are swept count with all their way.
    template <class F>
    void each_bystander(const BvhEntry& probe, const F& visit) const {
        each_in(listeners_, probe, visit);
        each_in(others_, probe, visit);
        each_undisturbed(probe, visit);
    }

    /// The movers, in the order of their keys.
    std::span<const Mover> movers() const { return movers_.all(); }
    /// Calls `visit(index)` for each mover of the body that the mover with this index leads, in order.
    template <class F>
    void each_mover_of_body(std::size_t leader, const F& visit) const {
        const std::uint32_t body = movers_[leader].proxy->owner.index;
        if (index_.parts_of(body).empty()) return visit(leader);
        index_.each_collider_of(body, [&](const Proxy& proxy) {
            const auto found = std::ranges::lower_bound(movers(), proxy.key, {}, &Mover::key);
            if (found != movers().end() && found->key == proxy.key)
                visit(static_cast<std::size_t>(found - movers().begin()));
        });
    }
    /// The pairs of movers whose boxes overlap, as indices into `movers`, sorted by the first.
    std::span<const IdPair> pairs() const { return pairs_; }
    /// Finds the touches of colliders that are not awake, of which one is disturbed and one wants events. The solid
    /// partners of a sleeping body are left out, since its contacts tell of those.
    std::span<const Touch> find_touches(JobSystem& jobs);

    /// The entry around all that a collider may touch in this tick.
    BvhEntry entry_of(const Proxy& proxy) const;
    /// The motion of a collider with this slot, where `other` is. `room` holds the result if that needs working out.
    const SolverBody& motion_near(const Proxy& proxy, std::uint32_t slot, const Proxy& other,
                                  std::optional<SolverBody>& room) const {
        if (slot == 0 || proxy.shape.is_convex()) return bodies_[slot];
        return room.emplace(local_motion(bodies_[slot], bodies_.states()[slot].spin * dt_, other.shape));
    }
    /// A collider, with the way that it has come if it is `swept`.
    SweptProxy swept(const Proxy& proxy) const;
    /// The touch of two colliders, with the lower key first, if they overlap or a swept one has passed the other.
    std::optional<Touch> touch_of(const Proxy& a, const Proxy& b) const {
        return a.key < b.key ? touch_between(swept(a), swept(b)) : touch_between(swept(b), swept(a));
    }
    /// Whether two colliders whose entries overlap may meet: they have different owners, and no joint forbids it.
    bool may_meet(const Proxy& a, const Proxy& b) const {
        if (a.owner == b.owner || joints_.disables_collision(a.owner, b.owner)) return false;
        return !(a.is_part() || b.is_part()) || !joints_.disables_collision(a.entity, b.entity);
    }

private:
    /// Some proxies with a tree of their entries.
    struct Group {
        std::vector<const Proxy*> proxies;
        UninitializedVector<BvhEntry> entries;
        Bvh tree;
    };

    /// Adds the pairs of the movers that are triggers. They never part, so the limit for crowds must not hold for them.
    void pair_triggers(JobSystem& jobs);

    bool is_bystander(const Proxy& proxy) const {
        const Role role = bodies_.role_of(proxy);
        return role != Role::awake && role != Role::invalid;
    }

    template <class F>
    void each_in(const Group& group, const BvhEntry& probe, const F& visit) const {
        if (group.proxies.empty()) return;
        group.tree.each_overlap(probe, [&](std::uint32_t id) {
            if (is_bystander(*group.proxies[id])) visit(*group.proxies[id]);
        });
    }
    template <class F>
    void each_undisturbed(const BvhEntry& probe, const F& visit) const {
        index_.proxies().each_settled(probe, [&](const Proxy& proxy) {
            if (!disturbed_.contains(proxy.entity.index) && is_bystander(proxy)) visit(proxy);
        });
    }

    const World& world_;
    const ColliderIndex& index_;
    const SolverBodies& bodies_;
    const JointTable& joints_;
    const IndexSet& disturbed_;
    float dt_ = 0;
    /// The disturbed colliders that were not awake at the start of the tick: those that want events, and the others.
    Group listeners_;
    Group others_;
    /// By a collider's entity index: its bystanders, which lie in the list of one job. The first `lists_used_` lists
    /// are this tick's.
    std::vector<std::span<const Proxy* const>> bystanders_;
    std::vector<std::vector<const Proxy*>> lists_;
    std::size_t lists_used_ = 0;
    UninitializedVector<Mover> movers_;
    UninitializedVector<Mover> spare_movers_;
    UninitializedVector<BvhEntry> mover_entries_;
    Bvh mover_tree_;
    /// The entries of the movers that are triggers, which `mover_entries_` leaves out. It is empty if there are none.
    UninitializedVector<BvhEntry> trigger_entries_;
    Bvh trigger_tree_;
    ParallelCollector<IdPair> mover_pairs_;
    ParallelCollector<IdPair> listener_pairs_;
    ParallelCollector<Touch> touches_;
    UninitializedVector<IdPair> spare_pairs_;
    std::span<IdPair> pairs_;
};

}  // namespace shoal::detail
