#pragma once

#include <shoal/physics/detail/collider_rows.hpp>

#include "physics/triangle_mesh.hpp"

namespace shoal::detail {

/// What physics reads of a world's singletons, or their defaults.
struct Ambience {
    explicit Ambience(const World& world);

    JobSystem& jobs;
    SimdTarget simd;
    float dt;
    bool planar;
};

/// A collider in its place.
struct Proxy {
    Solid solid;
    /// Null if a wrong value keeps it out.
    const Collider* collider;
    /// What its contacts and events are sorted by.
    std::uint64_t key;
    Entity entity;
    /// The top of its hierarchy.
    Entity root;
    /// How far it has come in this tick, if it is `swept`.
    vec3 travel;

    /// Around all that it touches in this tick, rounding included.
    Aabb bounds() const { return solid.bounds().swept(-travel).padded(1e-6F * (1 + largest(glm::abs(solid.centre)))); }
};

inline std::uint64_t key_of(Entity entity, const SortKey* key) {
    return std::uint64_t{key ? key->value : UINT32_MAX} << 32 | entity.index;
}

/// Finds where entities are in the world. It goes by their ancestors' components, since LocalToWorld is a tick behind.
class Ancestry {
public:
    explicit Ancestry(const World& world);

    Stance world_stance(Entity entity) const;
    /// Takes the stance of an entity from its parent's space to the world's, and returns the root.
    Entity lift(Entity entity, Stance& stance) const;

private:
    Stance own_stance(Entity entity) const;

    Lookup<const Parent> parents_;
    Lookup<const Position> positions_;
    Lookup<const Rotation> rotations_;
    Lookup<const Scale> scales_;
};

/// The chunks of a query of colliders. It is valid until the next structural change.
class ColliderChunks {
public:
    struct Entry : ColliderRows {
        const TriangleMesh* triangles;
        bool valid;
        std::array<std::uint64_t, words_for(max_chunk_rows)> mask;
    };

    ColliderChunks(const World& world, ColliderLister lister)
        : world_(world), ancestry_(world), lister_(std::move(lister)) {}

    /// With `layered`, it leaves out those that have no layer.
    void update(const Ambience& ambience, bool layered);

    std::span<const Entry> entries() const { return entries_.all(); }
    /// `Chunk::first` counts these.
    std::size_t row_count() const { return row_count_; }

    Proxy place(const Entry& entry, std::size_t row, const Ambience& ambience) const;

    /// Calls `visit(entry)` on all threads.
    void in_parallel(JobSystem& jobs, std::size_t rows_a_batch, FunctionRef<void(const Entry&)> visit) const;

private:
    const World& world_;
    Ancestry ancestry_;
    ColliderLister lister_;
    MeshCache meshes_;
    /// Proxies point at these, and a Space may be searched after their entities are gone.
    std::vector<SharedValue> colliders_;
    PlainVector<Entry> entries_;
    std::size_t row_count_ = 0;
};

/// Colliders in the order of their keys. The place in that order is what trees and pairs call a proxy's number.
class ProxyList {
public:
    /// `placed(number, proxy)` is called for each, on all threads, and may amend it.
    void update(const ColliderChunks& chunks, const Ambience& ambience,
                FunctionRef<void(std::size_t number, Proxy& proxy)> placed);

    std::size_t size() const { return proxies_.size(); }
    const Proxy& operator[](std::size_t number) const { return proxies_[number]; }

private:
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
