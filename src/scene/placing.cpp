#include "scene/placing.hpp"

#include <shoal/math.hpp>
#include <shoal/transform/components.hpp>

#include "transform/combine.hpp"

namespace shoal::detail {
namespace {

template <class T>
decltype(T::value) own_or_default(const World& world, Entity entity) {
    const T* const component = world.try_get<const T>(entity);
    return component ? component->value : T().value;
}

void update_matrix(World& world, Entity entity) {
    const auto* const parent = world.try_get<const Parent>(entity);
    if (!world.has<LocalToWorld>(entity) || (!parent && !has_a_place(world, entity))) return;
    const mat4x3 local =
        LocalToWorld::from(own_or_default<Position>(world, entity), own_or_default<Rotation>(world, entity),
                           own_or_default<Scale>(world, entity))
            .value;
    world.get<LocalToWorld>(entity).value =
        parent ? combine(own_or_default<LocalToWorld>(world, parent->entity), local) : local;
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
