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
        /// Whether the proxy has come or gone, or its key has changed.
        bool has_new_key;
        /// If it has a new proxy, the `solid_entry` that the proxy had in the last step, or one with no layer.
        BvhEntry before;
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
    /// What has become of one changed entity's collider.
    struct Outcome {
        /// Whether the work is left to one thread, since it needs a cache of frames or meshes, or a new place.
        bool is_deferred = false;
        bool has_collider = false;
        bool listens = false;
        Fault fault = Fault::none;
        bool has_new_proxy = false;
        bool has_new_key = false;
        BvhEntry before{empty_bounds, 0};
    };
    /// What the counts and the log know of one entity index.
    struct Record {
        bool has_collider = false;
        bool listens = false;
        /// The entity's position in `log_`, if the entry there has its index.
        std::uint32_t logged_at = 0;
    };

    void update(const StepContext& context);
    /// Makes an entity's proxy anew. `alone` says that no other thread is doing so for another.
    Outcome refresh(std::uint32_t index, const StepContext& context, bool alone);
    void record(std::uint32_t index, const Outcome& outcome);

    const World& world_;
    PoseResolver poses_;
    MeshCache& meshes_;
    ChangeTracker tracker_;
    FrameCache frames_;
    ProxyStore proxies_;
    Faults faults_;
    std::vector<Record> records_;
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
