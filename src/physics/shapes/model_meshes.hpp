#pragma once

#include <shoal/physics/collision_model.hpp>

#include <map>

namespace shoal::detail {

/// The triangles of each CollisionModel in use, as a CollisionMesh that lasts until the model is replaced. It is a part
/// of the ShapeCache, which guards it against other threads.
class ModelMeshes {
public:
    explicit ModelMeshes(const World& world) : world_(world) {}

    /// See `ModelSource::revision`. It needs no lock.
    std::uint64_t revision() const { return source_.revision ? source_.revision(world_) : 0; }
    /// The valid mesh for a shared CollisionModel component, or why there is none.
    Result<std::shared_ptr<const CollisionMesh>> find(const std::shared_ptr<const void>& component);
    /// Forgets the meshes whose components no longer exist.
    void drop_expired();

private:
    struct Entry {
        std::weak_ptr<const void> component;
        /// The model that `mesh` was made from, and the revision at which it was last looked up.
        std::weak_ptr<const void> model;
        std::uint64_t revision = 0;
        Result<std::shared_ptr<const CollisionMesh>> mesh = Error{};
    };

    void look_up(Entry& entry, const std::string& name) const;

    const World& world_;
    ModelSource source_ = ModelSource::linked();
    /// By the address of the component, which a new one may take over from one that is gone.
    std::map<const void*, Entry> entries_;
};

}  // namespace shoal::detail
