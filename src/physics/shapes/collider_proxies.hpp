#pragma once

#include <shoal/physics/detail/collider_rows.hpp>

#include "physics/shapes/entity_pose.hpp"
#include "physics/shapes/triangle_mesh.hpp"
#include "physics/step_context.hpp"

namespace shoal::detail {

/// A collider placed in world space, as the broad phase, the narrow phase and searches see it.
struct Proxy {
    WorldShape shape;
    /// The entity's Collider, or null if a wrong value keeps it out.
    const Collider* collider;
    /// The key by which the collider's contacts and events are sorted: see `key_of`.
    std::uint64_t key;
    Entity entity;
    /// The entity at the top of the collider's hierarchy. Colliders under one body do not meet each other.
    Entity root;
    /// How far the collider has come in this tick if it is `swept`, and otherwise zero.
    vec3 travel;

    /// The bounds of all that the collider touches in this tick, padded for rounding.
    Bounds bounds() const {
        return shape.bounds().swept(-travel).padded(1e-6F * (1 + max_component(glm::abs(shape.center))));
    }
};

/// The key that orders colliders and joints: by SortKey, and after those that have one, by entity index.
inline std::uint64_t key_of(Entity entity, const SortKey* key) {
    return std::uint64_t{key ? key->value : UINT32_MAX} << 32 | entity.index;
}

/// A list of the chunks that a collider query matches, for random access. It is valid until the next structural change.
class ColliderChunks {
public:
    /// One chunk of colliders, with what they all share.
    struct Entry : ColliderRows {
        /// The prepared CollisionMesh, or null for any other shape.
        const TriangleMesh* triangles;
        /// Whether the chunk's Collider and CollisionMesh have no wrong value.
        bool valid;
        /// A copy of the bits that say which rows match the query. `chunk.mask` points here.
        std::array<std::uint64_t, words_for(max_chunk_rows)> mask;
    };

    ColliderChunks(const World& world, ColliderLister lister)
        : world_(world), poses_(world), lister_(std::move(lister)) {}

    /// Lists the chunks anew. With `layered`, it leaves out the colliders that have no layer.
    void update(const StepContext& context, bool layered);

    std::span<const Entry> entries() const { return entries_.all(); }
    /// The number of collider rows in all listed chunks. An entry's `chunk.first` counts the rows of those before it.
    std::size_t row_count() const { return row_count_; }

    /// Places one row's collider in world space. For a wrong value, the proxy has no `collider`.
    Proxy make_proxy(const Entry& entry, std::size_t row, const StepContext& context) const;

    /// Calls `visit(entry)` for each chunk, on all threads, in jobs of about `rows_a_batch` rows.
    void in_parallel(JobSystem& jobs, std::size_t rows_a_batch, FunctionRef<void(const Entry&)> visit) const;

private:
    const World& world_;
    PoseResolver poses_;
    ColliderLister lister_;
    MeshCache meshes_;
    /// Keeps the shared Collider values alive: proxies point at them, and a Space may be searched after their entities
    /// are gone.
    std::vector<std::shared_ptr<const void>> colliders_;
    UninitializedVector<Entry> entries_;
    std::size_t row_count_ = 0;
};

/// The proxies of some colliders, in the order of their keys. A proxy's index here is its *id* in trees and pairs.
class ProxyList {
public:
    /// Makes the proxies anew. `placed(id, proxy)` is called for each, on all threads, and may amend it.
    void update(const ColliderChunks& chunks, const StepContext& context,
                FunctionRef<void(std::size_t id, Proxy& proxy)> placed);

    std::size_t size() const { return proxies_.size(); }
    const Proxy& operator[](std::size_t id) const { return proxies_[id]; }

private:
    /// Where in the ColliderChunks a proxy comes from. Sorting these is cheaper than sorting proxies.
    struct Source {
        std::uint64_t key;
        std::uint32_t entry;
        std::uint32_t row;
    };

    UninitializedVector<Source> sources_;
    UninitializedVector<Source> spare_;
    UninitializedVector<Proxy> proxies_;
};

}  // namespace shoal::detail
