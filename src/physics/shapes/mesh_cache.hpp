#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "physics/shapes/triangle_mesh.hpp"
#include "physics/step_context.hpp"

namespace shoal::detail {

/// The world's cache of prepared meshes: one TriangleMesh for each CollisionMesh, for as long as that exists. Any
/// thread may use it.
class MeshCache {
public:
    /// Keeps a set of prepared meshes alive.
    using Lease = std::shared_ptr<const std::vector<std::shared_ptr<const TriangleMesh>>>;

    explicit MeshCache(const World& world) : world_(world) {}

    /// The prepared form of an entity's CollisionMesh, or null if it has none that is valid.
    const TriangleMesh* find(Entity entity, const StepContext& context);
    /// Forgets the meshes that no longer exist.
    void drop_expired();
    /// A lease on all that `find` has returned and that still exists, for one who may outlive the entities.
    Lease lease();

private:
    struct Prepared {
        std::weak_ptr<const void> source;
        std::shared_ptr<const TriangleMesh> triangles;
    };

    const World& world_;
    std::mutex mutex_;
    /// By the address of the CollisionMesh, which a new one may take over from one that is gone.
    std::map<const void*, Prepared> meshes_;
    /// Null if `meshes_` has changed since the last lease.
    Lease lease_;
};

}  // namespace shoal::detail
