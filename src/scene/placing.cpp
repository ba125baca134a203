#include "scene/placing.hpp"

#include <shoal/math.hpp>
#include <shoal/transform/components.hpp>

#include "transform/combine.hpp"
#include "transform/hierarchy.hpp"

namespace shoal::detail {
namespace {

void update_matrix(World& world, Entity entity) {
    const auto* const parent = world.try_get<const Parent>(entity);
    if (!world.has<LocalToWorld>(entity) || (!parent && !has_a_place(world, entity))) return;
    const mat4x3 local = local_matrix(entity, world.lookup<const Position>(), world.lookup<const Rotation>(),
                                      world.lookup<const Scale>())
                             .value;
    const LocalToWorld* const outer = parent ? world.try_get<const LocalToWorld>(parent->entity) : nullptr;
    world.get<LocalToWorld>(entity).value = parent ? combine(outer ? outer->value : mat4x3(1), local) : local;
}

}  // namespace

quat rotation_of(const Angles& angles) {
    const auto turn = [](float degrees, vec3 axis) { return math::angle_axis(math::radians(degrees), axis); };
    return turn(angles.yaw, {0, 1, 0}) * turn(angles.pitch, {1, 0, 0}) * turn(angles.roll, {0, 0, 1});
}

bool has_a_place(const World& world, Entity entity) {
    return world.has<Position>(entity) || world.has<Rotation>(entity) || world.has<Scale>(entity);
}

void update_matrices(World& world, Entity top) {
    std::vector<Entity> waiting;
    for (Entity next = top;; waiting.pop_back()) {
        update_matrix(world, next);
        world.each_child(next, [&](Entity child) { waiting.push_back(child); });
        if (waiting.empty()) return;
        next = waiting.back();
    }
}

}  // namespace shoal::detail
