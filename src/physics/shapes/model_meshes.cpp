#include "physics/shapes/model_meshes.hpp"

#include <shoal/core/detail/glue.hpp>

namespace shoal::detail {

ModelSource ModelSource::linked() {
    ModelSource source;
    Glue::attach_all(source);
    return source;
}

Result<std::shared_ptr<const CollisionMesh>> ModelMeshes::find(const std::shared_ptr<const void>& component) {
    const std::uint64_t now = revision();
    if (now == 0) {
        return Error{source_.revision ? "the world has no Assets: add the VisualPlugin"
                                      : "the program has no models: link shoal::visual"};
    }
    Entry& entry = entries_[component.get()];
    if (entry.component.expired()) entry = {component};
    if (std::exchange(entry.revision, now) != now)
        look_up(entry, static_cast<const CollisionModel*>(component.get())->name);
    return entry.mesh;
}

void ModelMeshes::look_up(Entry& entry, const std::string& name) const {
    const Result<std::shared_ptr<const void>> model = source_.find(world_, name);
    if (!model) {
        entry.model.reset();
        entry.mesh = model.error();
        return;
    }
    if (entry.model.lock() == *model) return;
    entry.model = *model;
    const auto mesh = std::make_shared<const CollisionMesh>(source_.triangles(model->get()));
    if (const Status valid = mesh->shoal_validate(); !valid) {
        entry.mesh = Error{concat({"the model '", name, "' is no collision mesh: ", valid.error().message})};
        return;
    }
    entry.mesh = mesh;
}

void ModelMeshes::drop_expired() {
    std::erase_if(entries_, [](const auto& each) { return each.second.component.expired(); });
}

}  // namespace shoal::detail
