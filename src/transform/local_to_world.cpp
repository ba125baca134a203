#include <shoal/transform/local_to_world.hpp>

#include "transform/affine.hpp"
#include "transform/hierarchy.hpp"

namespace shoal {
namespace {

void update_matrix(World& world, Entity entity) {
    const auto* const parent = world.try_get<const Parent>(entity);
    if (!world.has<LocalToWorld>(entity) || (!parent && !has_local_transform(world, entity))) return;
    const mat4x3 local = detail::local_matrix(entity, world.lookup<const Position>(), world.lookup<const Rotation>(),
                                              world.lookup<const Scale>())
                             .value;
    const LocalToWorld* const outer = parent ? world.try_get<const LocalToWorld>(parent->entity) : nullptr;
    world.get<LocalToWorld>(entity).value =
        parent ? detail::multiply_affine(detail::matrix_or_identity(outer), local) : local;
}

}  // namespace

bool has_local_transform(const World& world, Entity entity) {
    return world.has<Position>(entity) || world.has<Rotation>(entity) || world.has<Scale>(entity);
}

void update_local_to_world(World& world, Entity top) {
    std::vector<Entity> waiting;
    for (Entity next = top;; waiting.pop_back()) {
        update_matrix(world, next);
        world.each_child(next, [&](Entity child) { waiting.push_back(child); });
        if (waiting.empty()) return;
        next = waiting.back();
    }
}

}  // namespace shoal
