#pragma once

#include "physics/broad_phase/proxy_store.hpp"
#include "physics/tracking/faults.hpp"
#include "physics/tracking/frame_cache.hpp"

namespace shoal::detail {

/// The world's cache of all colliders that have a layer, which the step and every Space share. It is mended from what
/// has changed in the world, whoever changed it. It also follows the poses of bodies, and of entities given to `watch`.
///
/// `view` is for any thread. The rest is for the step, which has the world to itself.
class ColliderIndex {
public:
    /// An entity whose pose, collider or row may have changed since the last step.
    struct Change {
        std::uint32_t index;
        /// Whether the entity's proxy has come, gone or changed.
        bool has_new_proxy;
        /// Whether the proxy has come or gone, or has another key or another body to move with.
        bool has_new_key;
        /// If it has a new proxy, the `solid_entry` that the proxy had in the last step, or one with no layer.
        BvhEntry before;
    };

    /// A collider on a descendant of a body.
    struct Part {
        std::uint64_t key;
        std::uint32_t index;
    };

    explicit ColliderIndex(const World& world);

    /// Brings the index up to date, and returns the colliders as they are now.
    ColliderView view();

    /// Brings the index up to date, and replaces `changes` with those since the last call.
    void update_for_step(const StepContext& context, std::vector<Change>& changes);

    ProxyStore& proxies() { return proxies_; }
    const ProxyStore& proxies() const { return proxies_; }
    /// The proxy of this very entity, or null.
    const Proxy* find(Entity entity) const {
        const Proxy* const proxy = proxies_.find(entity.index);
        return proxy && proxy->entity == entity ? proxy : nullptr;
    }

    /// Calls `visit(proxy)` for each collider of a body, in the order of their keys: its own, and its parts.
    template <class F>
    void each_collider_of(std::uint32_t body, const F& visit) const {
        const Proxy* own = proxies_.find(body);
        for (const Part& part : parts_of(body)) {
            if (own && own->key < part.key) visit(*std::exchange(own, nullptr));
            visit(*proxies_.find(part.index));
        }
        if (own) visit(*own);
    }
    /// The parts of the body with this entity index, in the order of their keys.
    std::span<const Part> parts_of(std::uint32_t body) const {
        return body < records_.size() && records_[body].has_parts ? parts_.at(body) : std::span<const Part>();
    }
    bool has_compounds() const { return !parts_.empty(); }
    /// The entity index of the body that a collider is a part of. For any other entity it is its own.
    std::uint32_t body_of(std::uint32_t index) const {
        return index < records_.size() && records_[index].body != no_body ? records_[index].body : index;
    }
    /// One more than the highest entity index that has had a collider or a body.
    std::size_t index_limit() const { return records_.size(); }

    /// Makes the moves of a living entity count as changes, also those that it makes with an ancestor.
    void watch(Entity entity) { frames_.watch(entity); }

    /// Takes in the pose that the step has written to a body. Threads may do this for different bodies at once.
    void accept(Entity body) const { tracker_.accept(body); }
    /// Makes an entity count as changed in the next update.
    void note_change(std::uint32_t index) { changed_.insert(index); }
    /// Declares that the step has given each body that it wrote to `accept` and `note_change`.
    void finish_step() { tracker_.skip_accepted_writes(); }

    /// The number of colliders, with those that are left out for a wrong value.
    std::size_t collider_count() const { return collider_count_; }
    /// Whether any proxy wants events.
    bool has_listeners() const { return listener_count_ > 0; }
    const Faults& faults() const { return faults_; }

private:
    static constexpr std::uint32_t no_body = UINT32_MAX;

    /// What has become of one changed entity's collider.
    struct Outcome {
        /// Whether the work is left to one thread, since it needs a cache of frames or shapes, or a new place.
        bool is_deferred = false;
        bool has_collider = false;
        bool listens = false;
        bool is_terrain = false;
        bool names_model = false;
        /// The entity index of the body that the collider is a part of.
        std::uint32_t body = no_body;
        Fault fault = Fault::none;
        bool has_new_proxy = false;
        bool has_new_key = false;
        BvhEntry before{empty_bounds, 0};
    };
    /// What the counts and the log know of one entity index.
    struct Record {
        bool has_collider = false;
        bool listens = false;
        bool has_parts = false;
        /// Whether the collider takes its shape from a CollisionModel.
        bool names_model = false;
        std::uint32_t body = no_body;
        /// The entity's position in `log_`, if the entry there has its index.
        std::uint32_t logged_at = 0;
    };

    void update(const StepContext& context);
    /// Makes an entity's proxy anew. `alone` says that no other thread is doing so for another.
    Outcome refresh(std::uint32_t index, const StepContext& context, bool alone);
    /// The geometry of an entity's collider, if its old proxy has just that. It needs no lock.
    const PreparedShape* known_geometry(Entity entity, Shape shape, const Proxy* old) const;
    void record(std::uint32_t index, const Outcome& outcome);
    /// Moves a collider from the parts of one body to those of another, and makes both count as changed.
    void relist_part(std::uint32_t index, const Outcome& outcome);
    /// The entry of the log for an entity index, which is made if there is none.
    Change& log_entry(std::uint32_t index);

    const World& world_;
    PoseResolver poses_;
    ShapeCache& shapes_;
    ChangeTracker tracker_;
    FrameCache frames_;
    ProxyStore proxies_;
    Faults faults_;
    std::vector<Record> records_;
    /// By the entity index of each compound body.
    std::unordered_map<std::uint32_t, std::vector<Part>> parts_;
    /// The entity indices of the terrain's colliders, and the revision of the terrain that the step has been told of.
    std::set<std::uint32_t> terrains_;
    std::optional<std::uint64_t> terrain_revision_;
    bool terrain_has_changed_ = false;
    /// The revision of the models that the proxies have their shapes from, and whether this update has found another.
    std::uint64_t models_revision_ = 0;
    bool models_have_changed_ = false;
    std::size_t collider_count_ = 0;
    std::size_t listener_count_ = 0;
    std::uint64_t updates_ = 0;
    /// The entity indices to refresh in the next update.
    IndexSet changed_;
    UninitializedVector<Outcome> outcomes_;
    /// The changes that the step has yet to take, at most one for each entity index.
    std::vector<Change> log_;
    std::mutex view_mutex_;
    /// The latest view. Its `simd` and `planar` are also those of the proxies.
    ColliderView view_;
};

}  // namespace shoal::detail
