#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "physics/shapes/world_shape.hpp"
#include "physics/step_context.hpp"

namespace shoal::detail {

/// Whether a collider of this shape needs a PreparedShape.
constexpr bool needs_preparing(Shape shape) { return shape == Shape::mesh || shape >= Shape::hull; }

/// The world's cache of prepared shapes: one for each CollisionMesh and HeightField in use, for as long as that exists,
/// and one for the terrain. Any thread may use it.
class ShapeCache {
public:
    /// Keeps a set of prepared shapes alive.
    using Lease = std::shared_ptr<const std::vector<std::shared_ptr<const PreparedShape>>>;

    explicit ShapeCache(const World& world) : world_(world) {}

    /// The prepared geometry of an entity's collider, whose shape needs preparing. It is null if the entity lacks that
    /// geometry, or has a wrong one.
    const PreparedShape* find(Entity entity, Shape shape, const StepContext& context);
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
    /// By the address of the component, which a new one may take over from one that is gone.
    std::map<std::pair<std::uintptr_t, Shape>, Entry> entries_;
    std::unique_ptr<const PreparedShape> terrain_;
    /// Null if `entries_` has changed since the last lease.
    Lease lease_;
};

}  // namespace shoal::detail
