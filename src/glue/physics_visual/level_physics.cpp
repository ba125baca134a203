#include <shoal/physics.hpp>

#include "glue/physics_visual/seams.hpp"

namespace shoal::detail {
namespace {

Status bake_collision_model(const CollisionModel& model, Baking& baking) {
    if (Status provided = provide_model(baking, model.name); !provided) return provided;
    baking.add(model);
    return check_collision_model(baking.world(), baking.entity());
}

void add_collision_models(App& app) {
    add_baker<CollisionModel>(app, bake_collision_model);
    app.run_hooks().add_assets([&world = app.world()] { return digest_collision_models(world); });
}

Status finish_physics_node(World& staging, Entity entity, std::string_view model) {
    if (staging.has<Body>(entity) || staging.has<CharacterController>(entity)) staging.add<DetachFromParent>(entity);
    const auto* const collider = staging.try_get<const Collider>(entity);
    const bool needs_triangles = collider && (collider->shape == Shape::mesh || collider->shape == Shape::hull);
    if (!needs_triangles || model.empty() || staging.has<CollisionMesh>(entity) || staging.has<CollisionModel>(entity))
        return {};
    staging.add(entity, CollisionModel{std::string(model)});
    const Status fits = check_collision_model(staging, entity);
    return fits ? fits : Error{"Collider: " + fits.error().message};
}

}  // namespace

void attach_level_physics(LevelSeam& seam) { seam = {add_collision_models, finish_physics_node}; }

}  // namespace shoal::detail
