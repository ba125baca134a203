#pragma once

#include <shoal/ecs/detail/parameters.hpp>
#include <shoal/physics/collider.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace shoal {

/// In place of a CollisionMesh: the name of a model in the Assets, whose triangles a `mesh` or a `hull` Collider takes,
/// at rest. Saves, snapshots and the state hash hold only the name, and the collider follows when the model is
/// replaced. The program must link `shoal::visual`.
struct CollisionModel {
    static constexpr auto shoal_kind = ComponentKind::shared;

    std::string name;

    friend bool operator==(const CollisionModel&, const CollisionModel&) = default;
};
SHOAL_REFLECT(CollisionModel, name);

/// Why an entity's collider cannot take its CollisionModel, which may be missing, or too flat for a hull. The step
/// leaves such a collider out, but unlike a wrong value it keeps no world from being saved or loaded.
Status check_collision_model(const World& world, Entity entity);

namespace detail {

/// The seam through which a CollisionModel finds its triangles. Its functions are null unless glue has filled it.
struct ModelSource {
    /// The access to the singleton that holds the models, which each system that searches must declare.
    std::optional<DataAccess> access;
    /// A number that is another one whenever a model has come, gone or been replaced. It is 0 in a world that holds no
    /// models.
    std::uint64_t (*revision)(const World& world) = nullptr;
    /// The model of a name, which never changes. Only for a world whose revision is not 0.
    Result<std::shared_ptr<const void>> (*find)(const World& world, std::string_view name) = nullptr;
    /// The triangles of a model that `find` has returned.
    CollisionMesh (*triangles)(const void* model) = nullptr;

    /// The source of the modules that the program links.
    static ModelSource linked();
};

}  // namespace detail
}  // namespace shoal
