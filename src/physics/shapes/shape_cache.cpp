#include "physics/shapes/shape_cache.hpp"

#include <shoal/ecs/untyped.hpp>

#include "physics/shapes/height_grid.hpp"
#include "physics/shapes/terrain_shape.hpp"
#include "physics/shapes/triangle_mesh.hpp"

namespace shoal::detail {
namespace {

/// Prepares a CollisionMesh or a HeightField as a shape. The result is null if it is not fit for that.
std::shared_ptr<PreparedShape> prepare_shape(const void* source, Shape shape, const StepContext& context) {
    if (shape == Shape::height_field) {
        const auto& field = *static_cast<const HeightField*>(source);
        return field.shoal_validate() ? std::make_shared<HeightGrid>(field, context.jobs, context.simd) : nullptr;
    }
    const auto& mesh = *static_cast<const CollisionMesh*>(source);
    if (!mesh.shoal_validate()) return nullptr;
    if (shape == Shape::mesh)
        return mesh.indices.empty() ? nullptr : std::make_shared<TriangleMesh>(mesh, context.jobs, context.simd);
    const Result<std::shared_ptr<Hull>> hull = Hull::of(mesh.vertices);
    return hull ? *hull : nullptr;
}

}  // namespace

const PreparedShape* ShapeCache::find(Entity entity, Shape shape, const StepContext& context) {
    const std::lock_guard lock(mutex_);
    if (shape == Shape::terrain) {
        const auto* const slot = world_.try_singleton<const TerrainSlot>();
        if (!terrain_ && slot && slot->pieces) terrain_ = std::make_unique<TerrainShape>(world_, *slot);
        return terrain_.get();
    }
    const untyped::ArchetypeView archetype = untyped::archetype_of(world_, entity);
    std::shared_ptr<const void> component =
        archetype.shared_value(shape == Shape::height_field ? type_info<HeightField> : type_info<CollisionMesh>);
    std::shared_ptr<const void> source = component;
    if (!source && shape != Shape::height_field && archetype.has(type_info<CollisionModel>)) {
        component = archetype.shared_value(type_info<CollisionModel>);
        if (const Result<std::shared_ptr<const CollisionMesh>> mesh = models_.find(component)) source = *mesh;
    }
    if (!source) return nullptr;
    Entry& entry = entries_[{reinterpret_cast<std::uintptr_t>(source.get()), shape}];
    if (entry.source.expired()) {
        const std::shared_ptr<PreparedShape> prepared = prepare_shape(source.get(), shape, context);
        if (prepared) prepared->set_source(component);
        entry = {source, prepared};
        lease_ = nullptr;
    }
    return entry.prepared.get();
}

Result<std::shared_ptr<const CollisionMesh>> ShapeCache::mesh_of(Entity entity) {
    const untyped::ArchetypeView archetype = untyped::archetype_of(world_, entity);
    if (const std::shared_ptr<const void> own = archetype.shared_value(type_info<CollisionMesh>))
        return std::static_pointer_cast<const CollisionMesh>(own);
    const std::lock_guard lock(mutex_);
    return models_.find(archetype.shared_value(type_info<CollisionModel>));
}

void ShapeCache::drop_expired() {
    const std::lock_guard lock(mutex_);
    models_.drop_expired();
    if (std::erase_if(entries_, [](const auto& each) { return each.second.source.expired(); }) > 0) lease_ = nullptr;
}

ShapeCache::Lease ShapeCache::lease() {
    const std::lock_guard lock(mutex_);
    if (!lease_) {
        std::vector<std::shared_ptr<const PreparedShape>> all;
        for (const auto& [key, entry] : entries_) all.push_back(entry.prepared);
        lease_ = std::make_shared<const decltype(all)>(std::move(all));
    }
    return lease_;
}

}  // namespace shoal::detail
