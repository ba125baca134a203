#pragma once

#include <shoal/physics/detail/collider_rows.hpp>

#include "physics/triangle_mesh.hpp"

namespace shoal::detail {

/// The jobs and singletons that a physics step or a search reads from its world, or defaults where the world has none.
struct Ambience {
    explicit Ambience(const World& world);

    JobSystem& jobs;
    SimdTarget simd;
    float dt;
    bool planar;
};

/// A collider placed in world space, as the broad phase, the narrow phase and searches see it.
struct Proxy {
    Solid solid;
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
    Aabb bounds() const { return solid.bounds().swept(-travel).padded(1e-6F * (1 + largest(glm::abs(solid.centre)))); }
};

/// The key that orders colliders and joints: by SortKey, and after those that have one, by entity index.
inline std::uint64_t key_of(Entity entity, const SortKey* key) {
    return std::uint64_t{key ? key->value : UINT32_MAX} << 32 | entity.index;
}

/// Works out the world poses of entities from their own and their ancestors' components. It does not read LocalToWorld,
/// which is a tick behind.
class Ancestry {
public:
    explicit Ancestry(const World& world);

    Stance world_stance(Entity entity) const;
    /// Takes an entity's `pose` from its parent's space to the world's, and returns the root of its hierarchy.
    Entity lift(Entity entity, Stance& stance) const;

private:
    Stance own_stance(Entity entity) const;

    Lookup<const Parent> parents_;
    Lookup<const Position> positions_;
    Lookup<const Rotation> rotations_;
    Lookup<const Scale> scales_;
};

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
        : world_(world), ancestry_(world), lister_(std::move(lister)) {}

    /// Lists the chunks anew. With `layered`, it leaves out the colliders that have no layer.
    void update(const Ambience& ambience, bool layered);

    std::span<const Entry> entries() const { return entries_.all(); }
    /// The number of rows in all entries. An entry's `chunk.first` is the number in those before it.
    std::size_t row_count() const { return row_count_; }

    /// Places one row's collider in world space. For a wrong value, the proxy has no `collider`.
    Proxy place(const Entry& entry, std::size_t row, const Ambience& ambience) const;

    /// Calls `visit(entry)` for each chunk, on all threads, in jobs of about `rows_a_batch` rows.
    void in_parallel(JobSystem& jobs, std::size_t rows_a_batch, FunctionRef<void(const Entry&)> visit) const;

private:
    const World& world_;
    Ancestry ancestry_;
    ColliderLister lister_;
    MeshCache meshes_;
    /// Keeps the shared Collider values alive: proxies point at them, and a Space may be searched after their entities
    /// are gone.
    std::vector<SharedValue> colliders_;
    PlainVector<Entry> entries_;
    std::size_t row_count_ = 0;
};

/// The proxies of some colliders, in the order of their keys. A proxy's index here is its *id* in trees and pairs.
class ProxyList {
public:
    /// Makes the proxies anew. `placed(id, proxy)` is called for each, on all threads, and may amend it.
    void update(const ColliderChunks& chunks, const Ambience& ambience,
                FunctionRef<void(std::size_t number, Proxy& proxy)> placed);

    std::size_t size() const { return proxies_.size(); }
    const Proxy& operator[](std::size_t number) const { return proxies_[number]; }

private:
    /// Where in the ColliderChunks a proxy comes from. Sorting these is cheaper than sorting proxies.
    struct Source {
        std::uint64_t key;
        std::uint32_t entry;
        std::uint32_t row;
    };

    PlainVector<Source> sources_;
    PlainVector<Source> spare_;
    PlainVector<Proxy> proxies_;
};

}  // namespace shoal::detail
