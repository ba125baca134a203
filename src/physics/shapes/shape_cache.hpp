#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "physics/shapes/model_meshes.hpp"
#include "physics/shapes/world_shape.hpp"
#include "physics/step_context.hpp"

namespace shoal::detail {

/// Whether a collider of this shape needs a PreparedShape.
constexpr bool needs_preparing(Shape shape) { return shape == Shape::mesh || shape >= Shape::hull; }

/// The world's cache of prepared shapes: one for each CollisionMesh, CollisionModel and HeightField in use, for as long
/// as that exists, and one for the terrain. Any thread may use it.
class ShapeCache {
public:
    /// Keeps a set of prepared shapes alive.
    using Lease = std::shared_ptr<const std::vector<std::shared_ptr<const PreparedShape>>>;

    explicit ShapeCache(const World& world) : world_(world), models_(world) {}

    /// The prepared geometry of an entity's collider, whose shape needs preparing. It is null if the entity lacks that
    /// geometry, or has a wrong one.
    const PreparedShape* find(Entity entity, Shape shape, const StepContext& context);
    /// The triangles of an entity that has a CollisionMesh or a CollisionModel, or why its model gives none.
    Result<std::shared_ptr<const CollisionMesh>> mesh_of(Entity entity);
    /// See `ModelSource::revision`.
    std::uint64_t models_revision() const { return models_.revision(); }
    /// Forgets the shapes whose components no longer exist.
    void drop_expired();
    /// A lease on all that `find` has returned and that still exists, for one who may outlive the entities.
    Lease lease();

private:
    struct Entry {
        std::weak_ptr<const void> source;
        std::shared_ptr<const PreparedShape> prepared;
    };

    const World& world_;
    std::mutex mutex_;
    ModelMeshes models_;
    /// By the address of the mesh or the field, which a new one may take over from one that is gone.
    std::map<std::pair<std::uintptr_t, Shape>, Entry> entries_;
    std::unique_ptr<const PreparedShape> terrain_;
    /// Null if `entries_` has changed since the last lease.
    Lease lease_;
};

}  // namespace shoal::detail
