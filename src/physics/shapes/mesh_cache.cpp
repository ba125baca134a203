#include "physics/shapes/mesh_cache.hpp"

#include <shoal/ecs/untyped.hpp>

namespace shoal::detail {

const TriangleMesh* MeshCache::find(Entity entity, const StepContext& context) {
    const std::shared_ptr<const void> source =
        untyped::archetype_of(world_, entity).shared_value(type_info<CollisionMesh>);
    if (!source) return nullptr;
    const std::lock_guard lock(mutex_);
    Prepared& prepared = meshes_[source.get()];
    if (prepared.source.expired()) {
        const auto& mesh = *static_cast<const CollisionMesh*>(source.get());
        prepared = {source,
                    mesh.shoal_validate() ? std::make_shared<TriangleMesh>(mesh, context.jobs, context.simd) : nullptr};
        lease_ = nullptr;
    }
    return prepared.triangles.get();
}

void MeshCache::drop_expired() {
    const std::lock_guard lock(mutex_);
    if (std::erase_if(meshes_, [](const auto& each) { return each.second.source.expired(); }) > 0) lease_ = nullptr;
}

MeshCache::Lease MeshCache::lease() {
    const std::lock_guard lock(mutex_);
    if (!lease_) {
        std::vector<std::shared_ptr<const TriangleMesh>> all;
        for (const auto& [address, prepared] : meshes_) all.push_back(prepared.triangles);
        lease_ = std::make_shared<const decltype(all)>(std::move(all));
    }
    return lease_;
}

}  // namespace shoal::detail
